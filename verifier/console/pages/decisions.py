"""One decision explained, and the queue of those that deserve a look."""

import time
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from verifier.console.case import case_of
from verifier.console.fields import Id
from verifier.console.lookup import kinds_under
from verifier.console.rendering import NavEntry, render
from verifier.console.rights import Editor
from verifier.console.services import Served
from verifier.console.settings import Right
from verifier.item import Kind
from verifier.store.review import ReviewQueue

_DAY = 24 * 3600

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
    skip: Annotated[int, Query(ge=0, le=10**9)] = 0,
) -> Response:
    with services.store.reading() as session:
        waiting, length = session.of(ReviewQueue).waiting(
            kinds_under(kind), since=time.time() - _DAY if recent else 0, skip=skip
        )
    case = case_of(services, waiting.seed, waiting.candidate) if waiting else None
    return render(
        request, "review.html", case=case, length=length, kind=kind, recent=recent, skip=skip
    )
