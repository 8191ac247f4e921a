"""Paste a draft, and see a contact sheet. It is posted, so that no address or log has its words."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from verifier.console.rendering import NavEntry, render
from verifier.console.services import Served
from verifier.console.settings import Right
from verifier.errors import VerifierError
from verifier.model.item import Kind
from verifier.readers.unfinished import as_draft
from verifier.suggestions import Suggestion, suggest

RIGHT = Right.READER
NAVIGATION = [NavEntry("Suggest", "/suggest", 15)]

_PHOTOS, _OTHERS = 24, 8

router = APIRouter()


@router.get("/suggest")
def form(request: Request) -> Response:
    return render(request, "suggest.html", text="", archive=True, found=None, refusal=None)


@router.post("/suggest")
def contact_sheet(
    request: Request,
    services: Served,
    text: Annotated[str, Form()] = "",
    archive: Annotated[bool, Form()] = False,
) -> Response:
    found: list[Suggestion] = []
    try:
        draft, refusal = as_draft(text), None
        with services.ingest() as ingest:
            found += suggest(ingest, draft, [Kind.IMAGE], _PHOTOS, archive)
            found += suggest(ingest, draft, {*Kind} - {Kind.IMAGE}, _OTHERS, archive)
    except VerifierError as error:
        refusal = error if text.strip() else VerifierError("Paste a headline, and some text.")
    items = services.live_items(each.id for each in found)
    shown = {"found": [each for each in found if each.id in items], "items": items}
    status = 400 if refusal else 200
    return render(
        request, "suggest.html", status, text=text, archive=archive, refusal=refusal, **shown
    )
