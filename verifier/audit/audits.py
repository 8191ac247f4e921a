"""Draws decisions for editors to judge blind, and takes their answers."""

import random
import time
from collections import defaultdict

from verifier.audit.opinions import weights_name
from verifier.audit.settings import QualitySettings
from verifier.audit.versions import name_in_force
from verifier.errors import VerifierError
from verifier.model.decision import Outcome
from verifier.model.item import Kind
from verifier.model.profile import LANGUAGE_GATES, Gate
from verifier.store import Session, Store
from verifier.store.audits import Answer, Audits, Question
from verifier.store.cursors import Cursor
from verifier.store.decisions import Opinion
from verifier.store.frame import ACROSS, SamplingFrame, Stratum, Unit

_CURSOR = "quality frame"
_EVENTS_A_TRANSACTION = 5000
_HELD_SECONDS = 15 * 60
# The false-positive rate matters more, but the outcome must stay hard to guess.
_PASSES_TO_A_FAIL = 2

_chance = random.Random()


def update_frame(store: Store) -> None:
    """Give a ticket to each decision that has been logged since the last call."""
    with store.reading() as session:
        head = session.log.head()
    while True:
        with store.reading() as session:
            if (after := _position(session)) >= head:
                return
            until = session.of(SamplingFrame).page_end(after, _EVENTS_A_TRANSACTION) or head
            old, new = _enter(session, session.of(SamplingFrame).logged(after, until))
        with store.writing() as session:
            if _position(session) == after:
                session.of(SamplingFrame).replace(old, new)
                session.cursors.set(_CURSOR, Cursor(until, 0))


def draw(store: Store, editor: str, settings: QualitySettings) -> Question | None:
    """The editor's next pair, of those that the weights in force judged.

    It stays the same until it is answered, so nobody can pick.
    """
    update_frame(store)
    now = time.time()
    with store.writing() as session:
        audits, weights = session.of(Audits), name_in_force(session, settings)
        after = session.of(SamplingFrame).place_before(now - settings.window_seconds)
        if question := audits.unanswered(editor, now - _HELD_SECONDS, after, weights):
            audits.assign(question.id, editor, now)
            return question
        for kind in _chance.sample(list(Kind), len(Kind)):
            first = _chance.randrange(_PASSES_TO_A_FAIL + 1) > 0
            for passed in (first, not first):
                if question := audits.undrawn(Stratum(kind, passed, after, weights)):
                    audits.add(question.id, _position(session), editor, now)
                    return question
    return None


def answer(store: Store, audit: int, editor: str, given: Answer) -> None:
    """Only the editor who gave an answer can change it. No decision changes."""
    with store.writing() as session:
        if not session.of(Audits).assign(audit, editor, time.time(), given):
            raise VerifierError("That audit was never drawn, or another editor has answered it.")


def _position(session: Session) -> int:
    cursor = session.cursors.get(_CURSOR)
    return cursor.seq if cursor else 0


def _enter(session: Session, logged: list[tuple[Opinion, float]]) -> tuple[set[Unit], set[Unit]]:
    """The units of these pairs, as they were and as they are now.

    A pair counts once for each version of the weights that judged it, and only corrected text
    renews its unit. So an overrule neither adds a pair to the frame nor takes it out.
    """
    logged = [(decision, at) for decision, at in logged if decision.gate not in LANGUAGE_GATES]
    states = session.items.get(key for d, _ in logged for key in (d.seed, d.candidate))
    before = session.of(SamplingFrame).of_pairs(decision.id for decision, _ in logged)
    units: dict[str, dict[str, Unit]] = defaultdict(dict)
    for unit in before:
        units[unit.pair][unit.weights] = unit
    for decision, at in logged:
        seq, weights, ours = decision.seq, weights_name(decision), units[decision.id]
        revised = max(states[decision.seed].revised, states[decision.candidate].revised)
        known, is_chains = ours.get(weights), bool(ours) or decision.gate is not Gate.EDITOR
        if known.seq < revised < seq if known else is_chains:
            passed, ticket = decision.decision is Outcome.PASSED, _chance.random()
            ends = {states[key].language or "en" for key in (decision.seed, decision.candidate)}
            language = ends.pop() if len(ends) == 1 else ACROSS
            ours[weights] = Unit(
                seq,
                at,
                decision.id,
                weights,
                decision.kind,
                passed,
                decision.score,
                ticket,
                True,
                language,
            )
        for name, unit in ours.items():
            if unit.stands != (name == weights):
                ours[name] = unit._replace(stands=not unit.stands)
    return set(before), {unit for ours in units.values() for unit in ours.values()}
