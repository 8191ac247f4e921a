"""Search, with both of the papers' scores, and the lattice on a story's page."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request
from fastapi.responses import HTMLResponse
from markupsafe import Markup

from verifier.console.rendering import fragment, render
from verifier.console.services import Served, Services
from verifier.model.item import Item, Kind
from verifier.retrieval.search.addresses import is_address
from verifier.retrieval.search.branches import MOST_REPORTS, Branch, branches_of, story_branches
from verifier.retrieval.search.finder import LONGEST_QUERY
from verifier.retrieval.search.overview import with_marks
from verifier.retrieval.search.ranking import Ranker
from verifier.retrieval.search.results import MOST_RESULTS, RERANKED, SearchResult, rerank
from verifier.store.versions import Asset
from verifier.vocabulary.taxonomy.edits import in_force

router = APIRouter()
api = APIRouter(tags=["Search"])

Words = Annotated[str, Query(max_length=LONGEST_QUERY, description="Words, or a question.")]
Order = Literal["rank", "original_rank", "generalization", "taxonomy"]


@dataclass(frozen=True)
class Results:
    """The hits, best first, and the same grouped by the phrases that they share."""

    hits: list[SearchResult]
    groups: Branch


@api.get("/search")
def search(
    services: Served,
    q: Words,
    kind: Annotated[list[Kind] | None, Query()] = None,
    limit: Annotated[int, Query(ge=1, le=MOST_RESULTS)] = 10,
) -> Results:
    """Find live items by their words, and rank them by generalization and taxonomy."""
    return _search(services, q, kind or [], limit)[0]


@api.get("/lattice")
def lattice(services: Served, story: Annotated[str, Query(pattern=r"^[\w-]{1,100}$")]) -> Branch:
    """What all of a story's reports share, and how they branch."""
    with services.store.reading() as session:
        return story_branches(session, story)[0]


@router.get("/search")
def page(
    request: Request,
    services: Served,
    q: Words = "",
    kind: Kind | Literal[""] = "",
    order: Order = "rank",
) -> HTMLResponse:
    results, items = _search(services, q, [kind] if kind else [], RERANKED)
    sign = 1 if order.endswith("rank") else -1
    hits = sorted(results.hits, key=lambda hit: sign * getattr(hit, order))
    with services.store.reading() as session:
        has_senses = Asset.SENSES in session.versions.active()
        has_others = bool(kind and not hits and services.finder.find(session, q, limit=1))
    found = {"hits": hits, "groups": results.groups, "items": items, "has_senses": has_senses}
    found |= {"has_others": has_others, "is_address": is_address(q.strip())}
    found["marked"] = {hit.id: with_marks(hit.snippet, q, hit.language) for hit in hits}
    return render(request, "search.html", q=q, kind=kind, kinds=list(Kind), order=order, **found)


def story_section(services: Services, story: str) -> Markup | None:
    with services.store.reading() as session:
        top, items = story_branches(session, story)
    if len(top.items) < 2:
        return None
    return fragment("story_lattice.html", top=top, items=items, most_reports=MOST_REPORTS)


def _search(
    services: Services, query: str, kinds: list[Kind], limit: int
) -> tuple[Results, dict[str, Item]]:
    with services.store.reading() as session:
        found = services.finder.find(session, query, kinds=kinds, limit=max(limit, RERANKED))
        taxonomy = in_force(session, services.settings)
    hits = []
    if found:
        with services.ingest() as ingest:
            hits = rerank(Ranker(ingest.engine, taxonomy), query, found)[:limit]
    # Waiting for the models takes time, in which an item may have been withdrawn.
    items = services.live_items(hit.id for hit in hits)
    hits = [hit for hit in hits if hit.id in items]
    with services.store.reading() as session:
        return Results(hits, branches_of(session, [items[hit.id] for hit in hits])), items
