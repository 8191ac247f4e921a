"""The items that may be shown."""

from collections.abc import Iterable

from verifier.errors import VerifierError
from verifier.linguistics.language_names import language_code
from verifier.model.item import Item
from verifier.serving.thumbnails import barred_thumbnails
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


def live_items(session: Session, ids: Iterable[str], story: str | None = None) -> dict[str, Item]:
    """Those that may be shown, in the language that was found, and without a barred thumbnail.

    Within a `story`, what editors have kept out of it is barred too.
    """
    # Status is read last, so it is never the staler.
    items = session.documents.items(ids)
    states = [state for state in session.items.get(items).values() if state.is_live]
    barred = barred_thumbnails(session, states, story)
    return {s.id: _as_shown(items[s.id], s, s.id in barred) for s in states}


def _as_shown(item: Item, state: ItemState, is_barred: bool) -> Item:
    changes: dict[str, str | None] = {"thumbnail": None} if is_barred else {}
    if state.language not in (None, language_code(item.language or "") or "en"):
        changes["language"] = state.language
    return item.model_copy(update=changes) if changes else item
