"""Removes items' text from the store for good."""

import time
from collections.abc import Sequence

from msgspec.structs import replace

from verifier.errors import VerifierError
from verifier.lifecycle.deliveries import Deliveries
from verifier.lifecycle.digests import superseded
from verifier.lifecycle.recording import record
from verifier.model.item import PICTURES, Status
from verifier.requests import Revisit
from verifier.store import Session, Store
from verifier.store.items import ItemState
from verifier.store.writers.said import Said

_ITEMS_A_TRANSACTION = 200


def purge(store: Store, ids: Sequence[str], *, for_age: bool = False) -> int:
    """Cancel the items and all that only they hold, and erase their text and every quote of it.

    The cancellation stays behind, so that a replay cannot bring an item back. A picture that is
    named is taken down under every id, unless it goes only `for_age`.
    """
    done: set[str] = set()
    named = set(ids)
    for start in range(0, len(ids), _ITEMS_A_TRANSACTION):
        with store.writing() as session:
            gone = purged_with(session, set(ids[start : start + _ITEMS_A_TRANSACTION]) - done)
            batch = Deliveries.apply(session, (), due=list(map(Revisit, gone)))
            for key in gone:
                batch.states[key] = _purged(batch.states[key], key in named, for_age)
            batch.receipts.update(map(superseded, session.documents.items(gone).values()))
            batch.settle()
            record(session, batch, {})
            session.of(Said).erase_contents(gone)
            session.decisions.erase_quotes(link.id for link in session.decisions.links_of(gone))
        done |= gone
    if not store.erase_remnants():
        raise VerifierError(
            f"{len(done)} items are erased, but another process is reading the store, "
            "so their text is still in its files. Run the same purge again once that has ended."
        )
    return len(done)


def _purged(state: ItemState, is_named: bool, for_age: bool) -> ItemState:
    erased = dict.fromkeys(("digest", "content_digest"), "") | dict.fromkeys(("url", "section"))
    if for_age and state.kind in PICTURES:  # A new story may bring an old photo again.
        return replace(state, **erased)
    if not (is_named or state.is_taken_down):
        erased |= dict.fromkeys(("picture_key", "thumbnail_key"))
    return replace(state, status=Status.CANCELED, withdrawn_at=time.time(), **erased)


def purged_with(session: Session, ids: set[str]) -> set[str]:
    """The stored ones of these, and what came in them, unless it came alone or in another too."""
    ids = ids | session.items.dropped_by(ids)
    items = session.items.get(session.items.with_contents(ids))
    holdings = session.items.holders(items)
    holders = session.items.get(holder for _, holder in holdings)
    standing = {key for key, holder in holders.items() if holder.digest or holder.is_package}
    gone = ids & items.keys()
    while True:
        kept = {item for item, by in holdings if by in standing - gone}
        inside = {item for item, by in holdings if by in gone and item in items} - kept - gone
        if not (inside := {key for key in inside if not items[key].came_alone}):
            return gone
        gone |= inside
