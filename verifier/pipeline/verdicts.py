"""Takes editors' verdicts on pairs, and puts those that a correction has outdated up for review."""

from collections.abc import Collection, Iterator, Sequence

from verifier.model.decision import Decision, Outcome, pair_id
from verifier.model.events import Event, ReviewDue, Verdict
from verifier.pipeline.batch import VerdictRequest
from verifier.pipeline.docket import Docket
from verifier.pipeline.placing import Placer
from verifier.store import Session
from verifier.store.decisions import Link
from verifier.store.review import ReviewQueue
from verifier.store.verdicts import Verdicts


class VerdictDesk:
    def __init__(self, docket: Docket, placer: Placer) -> None:
        self._docket = docket
        self._placer = placer
        self._given: dict[str, VerdictRequest] = {}
        self._corrected: dict[str, str] = {}

    def take(self, request: VerdictRequest) -> str | None:
        """Returns the cause of a refusal."""
        docket, pair = self._docket, (request.seed, request.candidate)
        if fault := docket.fault(pair):
            return fault
        key, (link,) = pair_id(*pair), docket.links([pair])
        latest = self._given[key].at if key in self._given else link.verdict_at if link else None
        if latest is not None and request.at <= latest:
            return None
        if request.verdict is Outcome.PASSED and (
            ruling := docket.restraint_on(*pair, has_verdict=True)
        ):
            return f"{ruling.editor} keeps {ruling.item!r} out; undo that first"
        self._given[key] = request
        docket.give_verdict(pair, request.verdict)
        if key in docket.decisions:
            self._placer.place_after_verdict(docket.decisions[key])
        return None

    def reopen(self, links: Sequence[Link], corrected: Collection[str]) -> None:
        for link in links:
            for item in (link.seed, link.candidate):
                if link.verdict is Outcome.PASSED and item in corrected:
                    self._corrected[link.id] = item

    def events_before(self, decision: Decision) -> Iterator[Verdict | ReviewDue]:
        """Not yet numbered."""
        pair = decision.seed, decision.candidate
        if request := self._given.get(decision.id):
            yield Verdict(0, *pair, request.verdict, request.editor, request.at)
        elif decision.id in self._corrected and decision.passed:
            yield ReviewDue(0, *pair, self._corrected[decision.id])

    def write(self, session: Session, events: Sequence[Event]) -> None:
        verdicts = [event for event in events if isinstance(event, Verdict)]
        session.of(Verdicts).save(verdicts)
        queue = session.of(ReviewQueue)
        queue.reopen([event for event in events if isinstance(event, ReviewDue)])
        queue.close(pair_id(verdict.seed, verdict.candidate) for verdict in verdicts)
