"""Browses word senses and the concept network."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.responses import HTMLResponse

from verifier.console.learned import models_of
from verifier.console.rendering import render
from verifier.console.services import Served
from verifier.store.versions import Asset
from verifier.vocabulary.senses.network import Network

router = APIRouter()


@router.get("/vocabulary/senses")
def word_senses(
    request: Request,
    services: Served,
    word: Annotated[str, Query(max_length=100)] = "",
    concept: Annotated[int | None, Query(ge=0)] = None,
    version: Annotated[int | None, Query(ge=1, le=10**9)] = None,
) -> HTMLResponse:
    with services.store.reading() as session:
        if not session.versions.history(Asset.SENSES):
            return render(request, "senses.html", senses=None)
        senses = models_of(services).senses.for_inspection(session, version)
        active = session.versions.active().get(Asset.SENSES)
    row = senses.row_of(word)
    is_concept = concept is not None and concept < len(senses.semantic.exemplars)
    return render(
        request,
        "senses.html",
        senses=senses,
        version=version,
        is_active=active is not None and version in (None, active),
        word=word,
        concept=concept if is_concept else None,
        mixture=senses.semantic.of(row),
        roles=senses.syntactic.of(row),
        links=Network(senses).links,
    )
