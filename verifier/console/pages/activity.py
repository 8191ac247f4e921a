"""What editors and ops have done, newest first."""

from collections.abc import Iterator
from typing import NamedTuple

from fastapi import APIRouter, Request, Response

from verifier.console.fields import LAST_SEQ, Seq
from verifier.console.rendering import NavEntry, render
from verifier.console.services import Served
from verifier.model.decision import pair_id
from verifier.model.events import Ruling, Verdict
from verifier.store import Session
from verifier.store.amendments import Amendment, Amendments
from verifier.store.verdicts import Verdicts

_ACTIONS_A_PAGE = 50

NAVIGATION = [NavEntry("Activity", "/activity", 30)]
router = APIRouter()


class _Deed(NamedTuple):
    """`place` is in the log, and then among the amendments that were made at that place."""

    place: tuple[int, int]
    action: Verdict | Ruling | Amendment
    is_in_force: bool
    undone: Verdict | Ruling | Amendment | None

    @property
    def items(self) -> list[str | None]:
        match self.undone or self.action:
            case Verdict(seed=seed, candidate=candidate):
                return [seed, candidate]
            case Ruling(item=item, moved=moved):
                return [item, *moved[:1]]
            case Amendment(added=added, removed=removed):
                return [*added[:1], *removed[:1]]


@router.get("/activity")
def activity(
    request: Request, services: Served, before: Seq = LAST_SEQ, amendment: Seq = 0
) -> Response:
    with services.store.reading() as session:
        deeds = sorted(_latest(session, before, amendment), key=lambda d: d.place, reverse=True)
    shown = deeds[:_ACTIONS_A_PAGE]
    return render(
        request,
        "activity.html",
        deeds=shown,
        items=services.live_items(key for deed in shown for key in deed.items if key),
        older=shown[-1].place if len(deeds) > len(shown) else None,
    )


def _latest(session: Session, before: int, amendment: int) -> Iterator[_Deed]:
    limit, in_log = _ACTIONS_A_PAGE + 1, before + bool(amendment)
    verdicts = session.of(Verdicts).latest(in_log, limit)
    links = session.decisions.links(pair_id(v.seed, v.candidate) for v in verdicts)
    for verdict in verdicts:
        link = links.get(pair_id(verdict.seed, verdict.candidate))
        is_in_force = bool(verdict.verdict and link and link.verdict_seq == verdict.seq)
        undone = session.of(Verdicts).get(verdict.undoes) if verdict.undoes else None
        yield _Deed((verdict.seq, 0), verdict, is_in_force, undone)

    rulings = session.rulings.latest(in_log, limit)
    made = session.rulings.as_made(ruling.undoes for ruling, _ in rulings if ruling.undoes)
    for ruling, is_in_force in rulings:
        yield _Deed((ruling.seq, 0), ruling, is_in_force, made.get(ruling.undoes or 0))

    amendments = session.of(Amendments).latest((before, amendment), limit)
    originals = session.of(Amendments).get(each.undoes for each in amendments if each.undoes)
    for each in amendments:
        yield _Deed((each.head, each.id), each, each.can_be_undone, originals.get(each.undoes or 0))
