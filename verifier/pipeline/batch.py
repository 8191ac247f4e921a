"""What the pipeline is asked to do, and what came of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from verifier.model.decision import Decision, Outcome
from verifier.model.events import Action, Event
from verifier.readers import Record, Refusal
from verifier.store.items import Standing


@dataclass(frozen=True)
class PairRequest:
    """Judge a seed against candidates that someone else proposed.

    `inline` are items that came with the request. They are stored, but search does not find them.
    """

    origin: str
    seed: str
    candidates: Sequence[str]
    inline: Sequence[Record] = ()


@dataclass(frozen=True)
class VerdictRequest:
    """An editor's word on a pair; None takes it back.

    `at` is when it was given: a verdict older than the one in force is a replay, and is ignored.
    """

    origin: str
    seed: str
    candidate: str
    verdict: Outcome | None
    editor: str
    at: float


@dataclass(frozen=True)
class RulingRequest:
    """An editor's word on an item or a story.

    A pin takes an `item` and a `story`, and so does an exclusion, unless it is from everything.
    A merge brings the story `other` and `story` together. A split takes `items` out of `story`.
    An undo names a ruling's `seq` in `undoes`.
    """

    origin: str
    action: Action
    editor: str
    at: float
    story: str | None = None
    item: str | None = None
    other: str | None = None
    items: Sequence[str] = ()
    undoes: int | None = None


@dataclass(frozen=True)
class Release:
    """Look again at a stored item whose embargo has run out."""

    origin: str
    id: str


Request = Record | PairRequest | VerdictRequest | RulingRequest | Release


@dataclass
class Result:
    """`changed` are the items that were new or revised; `events` is all that was logged."""

    changed: list[Standing] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    refusals: list[Refusal] = field(default_factory=list)

    @property
    def decisions(self) -> list[Decision]:
        return [event for event in self.events if isinstance(event, Decision)]

    def extend(self, other: "Result") -> None:
        self.changed += other.changed
        self.events += other.events
        self.refusals += other.refusals
