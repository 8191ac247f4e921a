"""One item, and the ways to find one."""

from fastapi import APIRouter, Request, Response

from verifier.console import lookup
from verifier.console.case import reasons_for
from verifier.console.fields import Id, Text
from verifier.console.filters import address, item_url, story_url
from verifier.console.rendering import redirect, render
from verifier.console.services import Served
from verifier.retrieval.search.addresses import is_address
from verifier.serving.box import related_box
from verifier.serving.items import UnknownItemError, not_shown, shown
from verifier.serving.outline import near_misses
from verifier.serving.truths import Truths

_LISTED = 50

router = APIRouter()


@router.get("/item")
def item(request: Request, services: Served, id: Id) -> Response:
    with services.store.reading() as session:
        state = shown(session, id)
        related, missed = related_box(session, state), near_misses(session, state)
        reasons = reasons_for(session, missed)
        copies = [key for key in session.items.copies(state.original) if key != id]
        exclusions = Truths(session, [state]).exclusions(state)
    listed = (entry.id for entry in (*related[:_LISTED], *missed))
    items = services.live_items([id, *listed, *copies[:_LISTED]])
    if id not in items:
        raise not_shown(id)
    return render(
        request,
        "item.html",
        item=items[id],
        state=state,
        items=items,
        related=related,
        missed=missed,
        reasons=reasons,
        copies=copies,
        exclusions=exclusions,
    )


@router.get("/find")
def find(services: Served, q: Text = "") -> Response:
    """The masthead's box: an id or an address leads straight to its item, and words to search."""
    q = q.strip()
    with services.store.reading() as session:
        if state := lookup.pasted(session, q):
            return redirect(item_url(state.id))
        if story := session.stories.resolve(q):
            return redirect(story_url(story))
    if is_address(q):
        raise UnknownItemError("No item that may be shown has this address. Try its headline.")
    return redirect(address("/search", q=q))
