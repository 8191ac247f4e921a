"""What becomes of a record. `origin` tells a person where it is, as in `items.csv:12`."""

import reprlib
from dataclasses import dataclass, field

from verifier.errors import VerifierError
from verifier.model.item import Item


@dataclass(frozen=True, slots=True)
class Record:
    """A record that was understood.

    `receipt` names this very delivery, where it can be read again: it tells a replay from news.
    In a format that nests, `holds` are the ids of all that came inside the item, and `inside` is
    the item that this one came in. A flat record has neither, and says nothing of its children.
    """

    origin: str
    item: Item
    receipt: str | None = field(default=None, compare=False)
    holds: tuple[str, ...] | None = field(default=None, compare=False)
    inside: Item | None = field(default=None, compare=False)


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
