"""Draws decisions for editors to judge blind, and takes their answers."""

import math
import random
import time
from collections import defaultdict
from collections.abc import Sequence
from typing import TypeVar

from verifier.audit.bands import BANDS, band_of, interest_of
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
from verifier.store.frame import ACROSS, SamplingFrame, Stratum, Tally, Unit

_CURSOR = "quality frame"
_EVENTS_A_TRANSACTION = 5000
_HELD_SECONDS = 15 * 60
# The false-positive rate matters more, but the outcome must stay hard to guess.
PASSES_TO_A_FAIL = 3

_chance = random.Random()

Key = TypeVar("Key")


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
        tallies = session.of(SamplingFrame).tallies(now - settings.window_seconds, now)
        for stratum in _in_order_of_trial(tallies):
            if question := audits.undrawn(stratum._replace(after=after, weights=weights)):
                audits.add(question.id, _position(session), editor, now)
                return question
    return None


def _in_order_of_trial(tallies: Sequence[Tally]) -> list[Stratum]:
    """At random: an outcome, a kind by how much of it readers see, and a band by its interest."""

    def shuffled(weights: dict[Key, float]) -> list[Key]:
        return sorted(weights, key=lambda key: _chance.expovariate(weights[key] or 1e-9))

    kinds = {k: 1 + sum(t.decisions for t in tallies if t.kind is k and t.passed) for k in Kind}
    strata = []
    for passed in shuffled({True: PASSES_TO_A_FAIL, False: 1}):
        for kind in shuffled({kind: math.sqrt(passes) for kind, passes in kinds.items()}):
            bands = dict.fromkeys(BANDS, 0.0)
            for tally in (t for t in tallies if (t.kind, t.passed) == (kind, passed)):
                interest = float(interest_of(tally.score, passed=passed))
                bands[band_of(tally.score)] += tally.decisions * interest
            strata += [Stratum(kind, passed, 0, band=band) for band in shuffled(bands)]
    return strata


def answer(store: Store, audit: int, editor: str, given: Answer) -> str | None:
    """Only the editor who gave an answer can change it. Returns what they may not expect."""
    update_frame(store)
    with store.writing() as session:
        audits = session.of(Audits)
        earlier, is_void = audits.answer_to(audit), audits.is_void(audit)
        if not audits.assign(audit, editor, time.time(), earlier if is_void else given):
            raise VerifierError("That audit was never drawn, or another editor has answered it.")
    if is_void:
        return "Not counted: that pair was corrected, withdrawn or judged anew meanwhile."
    if earlier and earlier is not given:
        return f"Your answer to that pair was “{earlier}”, and is now “{given}”."
    return None


def _position(session: Session) -> int:
    cursor = session.cursors.get(_CURSOR)
    return cursor.seq if cursor else 0


def _enter(session: Session, logged: list[tuple[Opinion, float]]) -> tuple[set[Unit], set[Unit]]:
    """The units of these pairs, as they were and as they are now.

    A pair counts once for each version of the weights that judged it. Only corrected text or
    another outcome renews its unit, so an overrule neither adds it to the frame nor takes it out.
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
        passed = decision.decision is Outcome.PASSED
        if (known.seq < revised < seq or known.passed != passed) if known else is_chains:
            ticket = _chance.random()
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
