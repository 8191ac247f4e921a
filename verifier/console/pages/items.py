"""One item, and the ways to find one."""

from typing import Literal

from fastapi import APIRouter, Request, Response

from verifier.console import lookup
from verifier.console.fields import Id, Text
from verifier.console.filters import address, item_url, story_url
from verifier.console.outline import near_misses, outline_of, reasons_for, related_entries
from verifier.console.rendering import redirect, render
from verifier.console.services import Served, Services
from verifier.events import Action
from verifier.item import Kind
from verifier.pipeline.queries import UnknownItemError
from verifier.store import Session
from verifier.store.items import Standing
from verifier.store.rulings import Rulings

_LISTED = 50
_OFFERED = 30

router = APIRouter()


@router.get("/item")
def item(request: Request, services: Served, id: Id) -> Response:
    with services.store.reading() as session:
        standing = lookup.shown(session, id)
        related, missed = related_entries(session, standing), near_misses(session, standing)
        reasons = reasons_for(session, missed)
        copies = [key for key in session.items.copies(standing.original) if key != id]
        rulings = session.of(Rulings).on_items([id, standing.original])
    listed = (entry.id for entry in (*related[:_LISTED], *missed))
    items = services.live_items([id, *listed, *copies[:_LISTED]])
    if id not in items:
        raise UnknownItemError("This item may no longer be shown.")
    return render(
        request,
        "item.html",
        item=items[id],
        standing=standing,
        items=items,
        related=related,
        missed=missed,
        reasons=reasons,
        copies=copies,
        exclusions=[ruling for ruling in rulings if ruling.action is Action.EXCLUDE],
    )


@router.get("/find")
def find(services: Served, q: Text = "") -> Response:
    """The masthead's box: an id or an address leads straight to its item, and words to search."""
    q = q.strip()
    with services.store.reading() as session:
        if standing := lookup.pasted(session, q):
            return redirect(item_url(standing.id))
        if story := session.stories.resolve(q):
            return redirect(story_url(story))
    if lookup.is_address(q):
        raise UnknownItemError("No item that may be shown has this address. Try its headline.")
    return redirect(address("/search", q=q))


@router.get("/pick")
def pick(
    request: Request,
    services: Served,
    item: Id,
    to: Literal["compare", "attach", "merge"] = "compare",
    q: Text = "",
) -> Response:
    """Choose a second item. Before anything is typed, it offers what is like the first."""
    with services.store.reading() as session:
        standing = lookup.shown(session, item)
    if not (subject := services.live_items([item]).get(item)):
        raise UnknownItemError("This item may no longer be shown.")
    with services.store.reading() as session:
        words = q.strip() or (subject.title or subject.text or " ".join(subject.tags))[:200]
        found = [
            s for s in _search(services, session, words, to) if s.original != standing.original
        ]
        if to != "compare":
            outline = outline_of(session, standing.story or "")
            inside = {entry.standing.original for entry in (*outline.reports, *outline.attached)}
            found = [other for other in found if other.original not in inside]
        if to == "merge":
            found = list({other.story: other for other in reversed(found) if other.story}.values())
            found.reverse()
    return render(
        request,
        "pick.html",
        subject=subject,
        story=standing.story,
        to=to,
        q=q,
        found=found,
        items=services.live_items(other.id for other in found),
    )


def _search(services: Services, session: Session, words: str, to: str) -> list[Standing]:
    if standing := lookup.pasted(session, words):
        return [standing]
    if lookup.is_address(words):
        return []
    kinds = [kind for kind in Kind if kind.is_seed] if to == "merge" else []
    found = services.finder.find(session, words, kinds=kinds, limit=_OFFERED)
    return [hit.standing for hit in found]
