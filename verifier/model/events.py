"""The log's entries, as they are served. `seq` is an entry's place in commit order."""

from enum import StrEnum

from msgspec import Struct

from verifier.model.decision import Decision, Outcome


class ItemChange(Struct, frozen=True, tag="item"):
    """An item arrived, changed, or came into or went out of sight. It quotes nothing."""

    seq: int
    item: str


class StoryMove(Struct, frozen=True, tag="move"):
    """A seed entered `story`, left `previous`, or both."""

    seq: int
    item: str
    story: str | None
    previous: str | None


class StoryMerge(Struct, frozen=True, tag="merge"):
    """All of `merged` is now part of `story`."""

    seq: int
    story: str
    merged: str


class Verdict(Struct, frozen=True, tag="verdict"):
    """An editor's word on a pair; a null `verdict` takes it back."""

    seq: int
    seed: str
    candidate: str
    verdict: Outcome | None
    editor: str
    at: float


class ReviewDue(Struct, frozen=True, tag="review"):
    """`item` was corrected after an editor had confirmed this pair. The verdict still holds."""

    seq: int
    seed: str
    candidate: str
    item: str


class Action(StrEnum):
    PIN = "pin"
    EXCLUDE = "exclude"
    MERGE = "merge"
    SPLIT = "split"
    UNDO = "undo"


class Ruling(Struct, frozen=True, tag="ruling"):
    """An editor's word on more than a pair. The moves and decisions that it causes follow it.

    A pin or an exclusion holds in `story` for `item` and for all copies of `original`; an
    exclusion without a story holds everywhere. A merge or a split took the seeds `moved` from
    `previous` to `story`. An undo repeats the ruling whose `seq` it names in `undoes`.
    """

    seq: int
    action: Action
    editor: str
    at: float
    story: str | None = None
    item: str | None = None
    original: str | None = None
    previous: str | None = None
    moved: tuple[str, ...] = ()
    undoes: int | None = None


class Activation(Struct, frozen=True, tag="activation"):
    """A version of the weights or of some knowledge came into force; null is the shipped one."""

    seq: int
    asset: str
    version: int | None
    author: str


Change = ItemChange | StoryMove | StoryMerge | Verdict | ReviewDue | Ruling | Activation
Event = Change | Decision
