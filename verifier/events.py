"""The log's entries, as they are served. `seq` is an entry's place in commit order."""

from msgspec import Struct

from verifier.decision import Decision, Outcome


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


class Activation(Struct, frozen=True, tag="activation"):
    """A version of the weights or of some knowledge came into force; null is the shipped one."""

    seq: int
    asset: str
    version: int | None
    author: str


Change = ItemChange | StoryMove | StoryMerge | Verdict | Activation
Event = Change | Decision
