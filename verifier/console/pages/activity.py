"""What editors have done, newest first."""

from fastapi import APIRouter, Request, Response

from verifier.console.fields import LAST_SEQ, Seq
from verifier.console.rendering import NavEntry, render
from verifier.console.services import Served
from verifier.model.decision import pair_id
from verifier.model.events import Ruling, Verdict
from verifier.store.verdicts import Verdicts

_ACTIONS_A_PAGE = 50

NAVIGATION = [NavEntry("Activity", "/activity", 30)]
router = APIRouter()


@router.get("/activity")
def activity(request: Request, services: Served, before: Seq = LAST_SEQ) -> Response:
    with services.store.reading() as session:
        verdicts = session.of(Verdicts).latest(before, _ACTIONS_A_PAGE + 1)
        rulings = session.rulings.latest(before, _ACTIONS_A_PAGE + 1)
        links = session.decisions.links(pair_id(v.seed, v.candidate) for v in verdicts)
    actions: list[tuple[Verdict | Ruling, bool]] = list(rulings)
    for verdict in verdicts:
        link = links.get(pair_id(verdict.seed, verdict.candidate))
        actions.append(
            (verdict, bool(verdict.verdict and link and link.verdict_seq == verdict.seq))
        )
    actions.sort(key=lambda action: -action[0].seq)
    shown = actions[:_ACTIONS_A_PAGE]
    named = [key for v in verdicts for key in (v.seed, v.candidate)]
    return render(
        request,
        "activity.html",
        actions=shown,
        items=services.live_items([*named, *(r.item for r, _ in rulings if r.item)]),
        older=shown[-1][0].seq if len(actions) > len(shown) else None,
    )
