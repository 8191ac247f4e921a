"""Removes items' text from the store for good."""

import time
from collections.abc import Sequence

from msgspec.structs import replace

from verifier.model.events import Event, ItemChange, StoryMove
from verifier.store import Store
from verifier.store.items import Standing, State

_ITEMS_A_TRANSACTION = 200


def purge(store: Store, ids: Sequence[str]) -> int:
    """Withdraw the items and what came inside them, and erase their text and all quotes of it.

    A withdrawal stays behind, so that a replay cannot bring an item back.
    """
    waiting, done = list(ids), set[str]()
    while waiting:
        part, waiting = waiting[:_ITEMS_A_TRANSACTION], waiting[_ITEMS_A_TRANSACTION:]
        with store.writing() as session:
            # Children go in the same transaction, or they would outlive their parent's takedown.
            items = session.items.with_descendants(key for key in part if key not in done)
            links = session.decisions.links_of(items)
            passed = session.decisions.stored(link.seq for link in links if link.passed)
            events: list[Event] = [ItemChange(0, key) for key in items]
            events += [
                StoryMove(0, key, None, item.story) for key, item in items.items() if item.story
            ]
            events += [decision.withdrawn() for decision in passed.values()]
            session.documents.delete(items)
            session.items.save(map(_tombstone, items.values()))
            session.decisions.erase_quotes(link.id for link in links)
            first = session.log.head() + 1
            session.log.append([replace(event, seq=seq) for seq, event in enumerate(events, first)])
        done |= items.keys()
    store.erase_remnants()
    return len(done)


def _tombstone(item: Standing) -> Standing:
    erased = {
        "digest": "",
        "content_digest": "",
        "url": None,
        "story": None,
        "copy_of": None,
        "due": None,
    }
    updated = max(time.time(), item.updated or 0)
    return replace(item, state=State.WITHDRAWN, is_withdrawn=True, updated=updated, **erased)
