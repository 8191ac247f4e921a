"""Finds an item by what someone pasted: its id or its address."""

from verifier.model.item import Kind
from verifier.retrieval.search.addresses import at_address, is_address
from verifier.store import Session
from verifier.store.items import ItemState


def kinds_under(tab: Kind | None) -> list[Kind]:
    """To an editor, abstracts and blog posts are articles. No tab gives no filter."""
    return [kind for kind in Kind if kind is tab or (tab is Kind.ARTICLE and kind.is_seed)]


def pasted(session: Session, text: str) -> ItemState | None:
    state = session.items.get([text]).get(text)
    if state and state.is_live:
        return state
    return at_address(session, text) if is_address(text) else None
