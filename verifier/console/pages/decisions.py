"""One decision explained, and the queue of those that deserve a look."""

import time
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from verifier.console.case import case_of
from verifier.console.fields import Id
from verifier.console.filters import address
from verifier.console.lookup import kinds_under
from verifier.console.rendering import NavEntry, render
from verifier.console.rights import Editor
from verifier.console.services import Served
from verifier.console.settings import Right
from verifier.model.decision import pair_id
from verifier.model.item import Kind
from verifier.store.review import COUNTED_EXACTLY, ReviewQueue

_DAY = 24 * 3600
_LOOKED_THROUGH = 500

NAVIGATION = [NavEntry("Review", "/review", 20, Right.EDITOR)]
router = APIRouter()


@router.get("/decision")
def decision(request: Request, services: Served, seed: Id, candidate: Id) -> Response:
    return render(request, "decision.html", case=case_of(services, seed, candidate))


@router.get("/review")
def review(
    request: Request,
    services: Served,
    user: Editor,
    kind: Kind | None = None,
    recent: bool = False,
    skip: Annotated[int, Query(ge=0, le=10**5)] = 0,
    pair: Id | None = None,
) -> Response:
    """The queue moves while others work, so Undo names its `pair` and not a place."""
    since = time.time() - _DAY if recent else 0
    with services.store.reading() as session:
        queue = session.of(ReviewQueue).waiting(_LOOKED_THROUGH + skip, kinds_under(kind), since)
        length = session.of(ReviewQueue).length(kinds_under(kind), since)
        named = session.decisions.links([pair]).get(pair) if pair else None
        ends = session.items.get([named.seed, named.candidate] if named else [])
    named = named if all(end.is_live for end in ends.values()) else None
    shown = named or (queue[skip] if skip < len(queue) else None)
    case = case_of(services, shown.seed, shown.candidate) if shown else None
    ids = [pair_id(waiting.seed, waiting.candidate) for waiting in queue]
    place = ids.index(case.decision.id) if case and case.decision.id in ids else None
    listed = {"kind": kind, "recent": "true" if recent else None, "skip": skip or None}
    return render(
        request,
        "review.html",
        case=case,
        length=length,
        is_estimated=length >= COUNTED_EXACTLY,
        kind=kind,
        recent=recent,
        skip=skip if place is None else place,
        is_waiting=place is not None,
        here=address("/review", **listed),
        again=case and address("/review", **listed, pair=case.decision.id),
    )
