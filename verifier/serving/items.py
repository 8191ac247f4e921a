"""The items that may be shown."""

from collections.abc import Iterable

from verifier.errors import VerifierError
from verifier.linguistics.language_names import language_code
from verifier.model.item import Item
from verifier.store import Session
from verifier.store.items import ItemState


class UnknownItemError(VerifierError):
    """No such item may be shown."""


def not_shown(item_id: str) -> UnknownItemError:
    """A hidden item answers exactly as one that never came: that it exists may be the secret."""
    return UnknownItemError(
        f"No item that may be shown has the id {item_id!r}: it is unknown, withdrawn or embargoed."
    )


def shown(session: Session, item_id: str) -> ItemState:
    state = session.items.get([item_id]).get(item_id)
    if not (state and state.is_live):
        raise not_shown(item_id)
    return state


def live_items(session: Session, ids: Iterable[str]) -> dict[str, Item]:
    """Those that may be shown, each with the language that it was found to be in."""
    # Status is read last, so it is never the staler.
    items = session.documents.items(ids)
    return {
        key: _in_its_language(items[key], s)
        for key, s in session.items.get(items).items()
        if s.is_live
    }


def _in_its_language(item: Item, state: ItemState) -> Item:
    is_as_stated = state.language in (None, language_code(item.language or "") or "en")
    return item if is_as_stated else item.model_copy(update={"language": state.language})
