"""What ingest is asked to do, and what came of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from verifier.model.decision import Decision, Outcome
from verifier.model.events import Event
from verifier.model.profile import Gate
from verifier.readers import Record, Refusal, Skip
from verifier.store.items import ItemState, Visibility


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
    """An editor's word on a pair, given `at` some earlier time; None takes it back."""

    origin: str
    seed: str
    candidate: str
    verdict: Outcome | None
    editor: str
    at: float


@dataclass(frozen=True)
class Revisit:
    """Look again at the stored item whose id is `origin`: its time has come, or it is unjudged.

    `reread` has it analysed and judged afresh, if it is gated for its language.
    """

    origin: str
    reread: bool = False


Request = Record | PairRequest | VerdictRequest | Revisit


@dataclass
class Result:
    """`changed` are the items that were new or revised; `events` is all that was logged.

    `skips` are sound records that did not do what their sender will have expected.
    """

    changed: list[ItemState] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    refusals: list[Refusal] = field(default_factory=list)
    skips: list[Skip] = field(default_factory=list)

    @property
    def decisions(self) -> list[Decision]:
        return [event for event in self.events if isinstance(event, Decision)]

    @property
    def waiting(self) -> list[str]:
        """The changed items that are hidden until the item that they came in arrives."""
        latest = {item.id: item.visibility for item in self.changed}
        return [key for key, visibility in latest.items() if visibility is Visibility.WAITING]

    @property
    def awaiting_model(self) -> list[str]:
        """The changed items that are shown alone until the multilingual model can be had."""
        latest = {item.id: item.gate for item in self.changed}
        return [key for key, gate in latest.items() if gate is Gate.AWAITING_MODEL]

    def extend(self, other: "Result") -> None:
        self.changed += other.changed
        self.events += other.events
        self.refusals += other.refusals
        self.skips += other.skips
