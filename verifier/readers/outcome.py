"""What becomes of a record. `origin` tells a person where it is, as in `items.csv:12`."""

import reprlib
from dataclasses import dataclass, field

from verifier.errors import VerifierError
from verifier.model.item import Item
from verifier.model.look import Look


@dataclass(frozen=True, slots=True)
class Marks:
    """What a feed's entry may be known by again. One that other entries share is left empty.

    `guid` and `link` are spelled as the ids that they would make. `hints` outlive a new slug, but
    prove nothing alone. A guid that `is_local` means something only within its `feed`, and one
    that `is_permanent` was issued by a database.
    """

    feed: str = ""
    guid: str = ""
    link: str = ""
    hints: tuple[str, ...] = ()
    is_local: bool = False
    is_permanent: bool = False


@dataclass(frozen=True, slots=True)
class Feed:
    """`name` tells it from a site's other feeds. `host` serves it, whichever site it links to."""

    name: str
    host: str


@dataclass(frozen=True, slots=True)
class Record:
    """A record that was understood.

    `receipt` names this very delivery, where it can be read again: it tells a replay from news.
    In a format that nests, `holds` are the ids of all that came inside the item, and `inside` is
    the item that this one came in. A flat record has neither, and says nothing of its children.
    `feed` and `marks` are those of a feed's entry, also on the media inside it. `packages` are
    those that it came in, each with only its id and its revision. A photo that came as a file has a
    `look`. One that `is_subtitles` only adds its text to the video of that id.
    """

    origin: str
    item: Item
    receipt: str | None = field(default=None, compare=False)
    holds: tuple[str, ...] | None = field(default=None, compare=False)
    inside: Item | None = field(default=None, compare=False)
    marks: Marks | None = field(default=None, compare=False)
    feed: Feed | None = field(default=None, compare=False)
    packages: tuple[Item, ...] = field(default=(), compare=False)
    look: Look | None = field(default=None, compare=False, repr=False)
    is_subtitles: bool = False


@dataclass(frozen=True, slots=True)
class Refusal:
    """A bad record."""

    origin: str
    cause: str


@dataclass(frozen=True, slots=True)
class Skip:
    """A valid record that is not ours, such as an event or a piece of audio."""

    origin: str
    reason: str


Outcome = Record | Refusal | Skip


class ItemError(VerifierError):
    """The fields make no item. The message is one line that names the cause."""


_brief = reprlib.Repr()
_brief.maxstring = 60
_brief.maxlevel = 1


def quoted(value: object) -> str:
    """An untrusted value as a message may show it: short, printable and on one line."""
    return _brief.repr(value)
