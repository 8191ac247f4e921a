"""The hexagonal term map. A cell opens its terms and their contexts."""

import math
from collections import Counter, defaultdict
from typing import Annotated, NamedTuple

from fastapi import APIRouter, Query, Request
from fastapi.responses import HTMLResponse

from verifier.analysis.knowledge.term_map import MappedTerm, TermMap
from verifier.console.learned import models_of
from verifier.console.rendering import render
from verifier.console.services import Served
from verifier.linguistics.words import terms
from verifier.vocabulary.taxonomy.edits import in_force
from verifier.vocabulary.terms.concepts import Assignment
from verifier.vocabulary.terms.contexts import quotations
from verifier.vocabulary.terms.tagging import LEAST_SUPPORT, Tagger

_WIDTH = 40  # of a cell, in the drawing's units
_CORNERS = [(math.sin(n * math.pi / 3), math.cos(n * math.pi / 3)) for n in range(6)]
_HEXAGON = " ".join(f"{x * _WIDTH * 0.56:.1f},{y * _WIDTH * 0.56:.1f}" for x, y in _CORNERS)
_HUES = (255, 55, 150, 330, 100, 200, 20, 295)
_SHOWN_TERMS = 40

router = APIRouter()


class Cell(NamedTuple):
    number: int
    x: float
    y: float
    terms: list[MappedTerm]
    assignment: Assignment | None
    hue: int | None


@router.get("/vocabulary/map")
def term_map(
    request: Request,
    services: Served,
    cell: int | None = None,
    term: Annotated[str, Query(max_length=100)] = "",
) -> HTMLResponse:
    with services.store.reading() as session:
        if not (learned := models_of(services).term_map.active(session)):
            return render(request, "term_map.html", cells=None)
        tagger = Tagger(learned, in_force(session, services.settings))
    assignments = [
        a if a and a.support >= LEAST_SUPPORT else None for a in tagger.concepts.of_cells()
    ]
    subjects = Counter(found.concept[0] for found in assignments if found)
    hues = {name: hue for (name, _), hue in zip(subjects.most_common(), _HUES, strict=False)}
    cells = _cells(learned, assignments, hues)
    if (sought := _row_of(learned, term)) is not None:
        cell = int(learned.cells[sought])
    opened = cells[cell] if cell is not None and 0 <= cell < len(cells) else None
    first = None if sought is None else learned.terms[sought]
    shown = sorted(opened.terms if opened else [], key=lambda t: t != first)[:_SHOWN_TERMS]
    live = services.live_items(context.item for mapped in shown for context in mapped.contexts)
    return render(
        request,
        "term_map.html",
        cells=cells,
        size=[round(_WIDTH * (extent + 1.3)) for extent in learned.positions.max(axis=0).tolist()],
        hexagon=_HEXAGON,
        hues=hues,
        opened=opened,
        shown=[(mapped, list(quotations(mapped, live))) for mapped in shown],
        known=tagger.known,
        term=term,
        is_missing=bool(term.strip()) and sought is None,
    )


def _cells(
    learned: TermMap, assignments: list[Assignment | None], hues: dict[str, int]
) -> list[Cell]:
    members = defaultdict(list)
    for mapped, cell in zip(learned.terms, learned.cells.tolist(), strict=True):
        members[cell].append(mapped)
    centres = ((learned.positions + 0.65) * _WIDTH).tolist()
    return [
        Cell(at, round(x, 1), round(y, 1), members[at], found, found and hues.get(found.concept[0]))
        for at, ((x, y), found) in enumerate(zip(centres, assignments, strict=True))
    ]


def _row_of(learned: TermMap, term: str) -> int | None:
    """As typed, or else in another form."""
    if not (keys := terms(term)):
        return None
    alike = (row for text, row in learned.rows.items() if terms(text) == keys)
    return learned.rows.get(term.strip().lower(), next(alike, None))
