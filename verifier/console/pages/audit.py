"""Blind audits: two items, and no hint of what was decided."""

import time
from typing import Annotated

from fastapi import APIRouter, Form, Path, Request, Response
from pydantic import BaseModel

from verifier.audit import audits
from verifier.audit.settings import DAY
from verifier.console.rendering import NavEntry, redirect, render
from verifier.console.rights import Editor
from verifier.console.services import Served, Services
from verifier.console.settings import Right
from verifier.model.item import Item
from verifier.store.audits import Answer, Audits, Question

NAVIGATION = [NavEntry("Audit", "/audit", 24, Right.EDITOR)]

_HIGHEST_ID = 2**53 - 1

router = APIRouter()
api = APIRouter(tags=["quality"])


class BlindPair(BaseModel):
    id: int
    seed: Item
    candidate: Item


class AnswerForm(BaseModel):
    answer: Answer


@router.get("/audit")
def next_page(request: Request, services: Served, user: Editor) -> Response:
    return _page(request, services, user.name, _draw(services, user.name))


@router.get("/audit/last")
def last_page(request: Request, services: Served, user: Editor) -> Response:
    with services.store.reading() as session:
        question = session.of(Audits).last_answered(user.name)
        given = session.of(Audits).answer_to(question.id) if question else None
    if not (pair := _shown(services, question)):
        return redirect("/audit")
    return _page(request, services, user.name, pair, given)


@router.post("/audit")
def answer_form(
    services: Served,
    user: Editor,
    audit: Annotated[int, Form(ge=1, le=_HIGHEST_ID)],
    answer: Annotated[Answer, Form()],
) -> Response:
    notice = audits.answer(services.store, audit, user.name, answer)
    return redirect("/audit", notice or "", is_warning=True)


@api.post("/audits")
def draw_audit(services: Served, user: Editor) -> BlindPair | None:
    """Draw a pair to judge blind: the same one until it is answered, and null if none is left."""
    return _draw(services, user.name)


@api.put("/audits/{id}", status_code=204)
def answer_audit(
    services: Served,
    user: Editor,
    id: Annotated[int, Path(ge=1, le=_HIGHEST_ID)],
    reply: AnswerForm,
) -> None:
    """Say whether the two items belong together. This changes no decision."""
    audits.answer(services.store, id, user.name, reply.answer)


def _draw(services: Services, editor: str) -> BlindPair | None:
    return _shown(services, audits.draw(services.store, editor, services.settings))


def _shown(services: Services, question: Question | None) -> BlindPair | None:
    items = services.live_items([question.seed, question.candidate] if question else [])
    if not question or len(items) < 2:
        return None
    return BlindPair(id=question.id, seed=items[question.seed], candidate=items[question.candidate])


def _page(
    request: Request,
    services: Services,
    editor: str,
    pair: BlindPair | None,
    given: Answer | None = None,
) -> Response:
    with services.store.reading() as session:
        done = session.of(Audits).count_by(editor, time.time() - DAY)
    return render(request, "audit.html", pair=pair, done=done, given=given)
