"""Editors' actions, for the pages and the API alike."""

import time
from typing import Any

from verifier.console import lookup
from verifier.console.rights import User
from verifier.console.services import Services
from verifier.errors import VerifierError
from verifier.model.decision import Outcome, pair_id
from verifier.model.events import Action, Ruling, Verdict
from verifier.pipeline.batch import Result, RulingRequest, VerdictRequest
from verifier.store.verdicts import Verdicts

_A_MOMENT = 0.001


def give_verdict(
    services: Services, user: User, seed: str, candidate: str, verdict: Outcome | None
) -> Result:
    with services.store.reading() as session:
        for key in (seed, candidate):
            lookup.shown(session, key)
        links = session.decisions.links([pair_id(seed, candidate)]).values()
    # A verdict from a machine whose clock runs ahead must not make this one pass for a replay.
    at = max([time.time(), *(link.verdict_at + _A_MOMENT for link in links if link.verdict_at)])
    return services.carry_out([VerdictRequest(user.name, seed, candidate, verdict, user.name, at)])


def rule(services: Services, user: User, action: Action, **fields: Any) -> Result:
    if item := fields.get("item"):
        with services.store.reading() as session:
            lookup.shown(session, item)
    return services.carry_out([RulingRequest(user.name, action, user.name, time.time(), **fields)])


def undo(services: Services, user: User, seq: int) -> Result:
    """Undo the ruling or verdict at a place in the log. An earlier verdict comes back in force."""
    with services.store.reading() as session:
        found = [v for v in session.of(Verdicts).latest(seq + 1, 1) if v.seq == seq]
        given = [v for f in found for v in session.of(Verdicts).on_pair(f.seed, f.candidate)]
    if not given:
        return rule(services, user, Action.UNDO, undoes=seq)
    latest, *earlier = given
    if latest.seq != seq:
        raise VerifierError(f"{latest.editor} has given another verdict on this pair since.")
    restored = earlier[0].verdict if earlier else None
    return give_verdict(services, user, latest.seed, latest.candidate, restored)


def action_in(result: Result) -> Verdict | Ruling | None:
    """The editor's own entry, which comes after any exclusions that a split hands on."""
    return next((e for e in reversed(result.events) if isinstance(e, Verdict | Ruling)), None)
