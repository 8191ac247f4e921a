"""All that is known about one pair."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from verifier.console import explanation
from verifier.console.services import Services
from verifier.errors import VerifierError
from verifier.model.decision import Decision, Outcome, pair_id
from verifier.model.events import Ruling, Verdict
from verifier.model.item import Item
from verifier.model.profile import Gate
from verifier.scoring.sentence import sentence
from verifier.scoring.summary import naming_reports
from verifier.serving.box import Wanted, related_box
from verifier.serving.items import UnknownItemError, live_items, shown
from verifier.serving.outline import Entry, linked
from verifier.serving.truths import Truths
from verifier.store import Session
from verifier.store.items import ItemState
from verifier.store.verdicts import Verdicts


@dataclass(frozen=True)
class Case:
    """`decision` is in force, or fresh if the pair has no `history`.

    `explained` is that decision or, where it quotes nothing, a fresh one. Lists are newest first.
    `verdict` is the one in force, which may have been given on copies of the two.
    A pair that `is_folded` has passed, but boxes leave it out as a repeat.
    `reports` are the third items that `explained` cites.
    """

    decision: Decision
    explained: Decision
    seed: Item
    candidate: Item
    states: dict[str, ItemState]
    history: list[Decision]
    verdicts: list[Verdict]
    verdict: Verdict | None
    restraint: Ruling | None
    corrected: str | None
    holders: int
    is_folded: bool
    reports: dict[str, Item]

    @property
    def sentence(self) -> str:
        is_explained = self.explained.passed == self.decision.passed
        decision = self.explained if is_explained else self.decision
        return sentence(naming_reports(decision, self.reports))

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
        states = {key: shown(session, key) for key in (one, other)}
        history = session.decisions.history(pair_id(one, other))[::-1]
        verdicts = session.of(Verdicts).on_pair(one, other)
        truths, (a, b) = Truths(session, states.values()), states.values()
        link = truths.verdict_between(a, b)
        verdict = session.of(Verdicts).get(link.verdict_seq or 0) if link else None
        restraint = truths.exclusion_between(a, b)
        is_attached = bool(history) and history[0].passed
        restraint = restraint or (None if verdict or is_attached else truths.parting_of(a, b))
        is_folded = is_attached and not _is_in_a_box(session, a, b)
        holders = other_holders(session, a, b)
    since = verdict.seq if verdict and verdict.verdict is Outcome.PASSED else math.inf
    corrected = next((key for key, item in states.items() if item.revised > since), None)
    if history and _says_why(history[0]):
        explained = history[0]
    else:
        with services.ingest() as ingest:
            explained = ingest.judge(
                *((history[0].seed, history[0].candidate) if history else (one, other))
            )
    items = services.live_items(states)
    if len(items) < len(states):
        raise UnknownItemError("One of the items may no longer be shown.")
    return Case(
        decision=history[0] if history else explained,
        explained=explained,
        seed=items[explained.seed],
        candidate=items[explained.candidate],
        states=states,
        history=history,
        verdicts=verdicts,
        verdict=verdict,
        restraint=restraint,
        corrected=corrected,
        holders=holders,
        is_folded=is_folded,
        reports=services.live_items(explained.reports),
    )


def other_holders(session: Session, one: ItemState, other: ItemState) -> int:
    """For an article and a photo or the like: how many more of its story's articles have that."""
    guest, article = sorted((one, other), key=lambda item: item.kind.is_seed)
    if guest.kind.is_seed or not article.story:
        return 0
    holders = (entry.state for entry in linked(session, guest))
    return sum(h.story == article.story and h.original != article.original for h in holders)


def _is_in_a_box(session: Session, one: ItemState, other: ItemState) -> bool:
    guest, article = sorted((one, other), key=lambda item: item.kind.is_seed)
    return any(
        entry.id == guest.original for entry in related_box(session, article, Wanted([guest.kind]))
    )


def reasons_for(session: Session, entries: Iterable[Entry]) -> dict[int, str]:
    """A sentence for each entry's link, by its `seq`."""
    decisions = session.decisions.served(entry.link.seq for entry in entries if entry.link)
    reports = live_items(session, {key for d in decisions.values() for key in d.reports})
    return {seq: sentence(naming_reports(d, reports)) for seq, d in decisions.items()}


def why(entry: Entry, reasons: Mapping[int, str]) -> str:
    """Why a related box has it."""
    if entry.pin:
        return "An editor pinned it."
    if entry.came_inside:
        return "It came with this article."
    return (
        reasons[entry.link.seq] if entry.link else "More on this, from another story of the thread."
    )


def _says_why(decision: Decision) -> bool:
    measured = (row for row in decision.breakdown if row.rule not in ("prior", "gate"))
    return decision.gate is not Gate.WITHDRAWN and any(row.reason for row in measured)
