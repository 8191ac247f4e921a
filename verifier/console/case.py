"""All that is known about one pair."""

from dataclasses import dataclass

from verifier.console import explanation, lookup
from verifier.console.outline import restraints_on
from verifier.console.services import Services
from verifier.errors import VerifierError
from verifier.model.decision import Decision, pair_id
from verifier.model.events import Ruling, Verdict
from verifier.model.item import Item
from verifier.model.profile import Gate
from verifier.pipeline.queries import UnknownItemError
from verifier.store.items import Standing
from verifier.store.review import ReviewQueue
from verifier.store.verdicts import Verdicts


@dataclass(frozen=True)
class Case:
    """`decision` is in force, or fresh if the pair has no `history`.

    `explained` is that decision or, where it quotes nothing, a fresh one. Lists are newest first.
    """

    decision: Decision
    explained: Decision
    seed: Item
    candidate: Item
    standings: dict[str, Standing]
    history: list[Decision]
    verdicts: list[Verdict]
    restraint: Ruling | None
    corrected: str | None

    @property
    def verdict(self) -> Verdict | None:
        return self.verdicts[0] if self.verdicts and self.verdicts[0].verdict else None

    @property
    def sentence(self) -> str:
        is_explained = self.explained.passed == self.decision.passed
        return explanation.sentence(self.explained if is_explained else self.decision)

    @property
    def waterfall(self) -> explanation.Waterfall:
        return explanation.waterfall(self.explained)

    def marked(self, side: str) -> dict[str, list[explanation.Stretch]]:
        item = self.seed if side == "seed" else self.candidate
        return explanation.marked_fields(item, side, self.explained.breakdown)


def case_of(services: Services, one: str, other: str) -> Case:
    if one == other:
        raise VerifierError("Name two different items.")
    with services.store.reading() as session:
        standings = {key: lookup.shown(session, key) for key in (one, other)}
        history = session.decisions.history(pair_id(one, other))[::-1]
        verdicts = session.of(Verdicts).on_pair(one, other)
        corrected = session.of(ReviewQueue).corrected(pair_id(one, other))
        restraint = restraints_on(session, list(standings.values())).between(
            *standings.values(), has_verdict=bool(verdicts and verdicts[0].verdict)
        )
    if history and _says_why(history[0]):
        explained = history[0]
    else:
        with services.pipeline() as pipeline:
            explained = pipeline.judge(one, other)
    items = services.live_items(standings)
    if len(items) < len(standings):
        raise UnknownItemError("One of the items may no longer be shown.")
    return Case(
        decision=history[0] if history else explained,
        explained=explained,
        seed=items[explained.seed],
        candidate=items[explained.candidate],
        standings=standings,
        history=history,
        verdicts=verdicts,
        restraint=restraint,
        corrected=corrected,
    )


def _says_why(decision: Decision) -> bool:
    measured = (row for row in decision.breakdown if row.rule not in ("prior", "gate"))
    return decision.gate is not Gate.WITHDRAWN and any(row.reason for row in measured)
