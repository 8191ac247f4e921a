"""After an upgrade, analyses and embeds the stored items again, a few at a time.

Nothing waits for it: an old vector still finds its item, which is then renewed on the spot.
"""

import logging

from verifier.analysis.analyzer import REVISION
from verifier.model.index_entry import IndexEntry
from verifier.retrieval.recent import RecentItems
from verifier.store import Store
from verifier.store.cursors import Cursor
from verifier.stories.draft import keep_profiles

_AT_ONCE = 32
_DONE = f"renewed:{REVISION}"

log = logging.getLogger(__name__)


class Renewal:
    """Each item records its own revision, so any process can go on where another stopped."""

    def __init__(self, store: Store, recent: RecentItems) -> None:
        self._store = store
        self._recent = recent
        self._last = ""
        with store.reading() as session:
            self.is_done = session.cursors.get(_DONE) is not None

    def step(self) -> int:
        """Returns how many it renewed. Decisions and stories stay as they are."""
        if self.is_done:
            return 0
        with self._store.reading() as session:
            ids = session.documents.outdated(f"{REVISION}-", self._last, _AT_ONCE)
            states, items = session.items.get(ids), session.documents.items(ids)
        self._last = ids[-1] if ids else ""
        try:
            profiles = self._recent.analyzer.analyze(list(items.values()), self._recent.furniture)
        except Exception:
            log.exception("Some items are only renewed once a pair needs them")
            profiles = []
        with self._store.writing() as session:
            now = session.items.get(ids)
            kept = {
                key: profile
                for profile in profiles
                if now[key := profile.item.id].digest == states[key].digest
                # Another language's model may be away; its old vector is better than none.
                and not profile.is_unread
                and now[key].gate == profile.gate
            }
            keep_profiles(session, list(kept.values()))
            if not ids:
                session.cursors.set(_DONE, Cursor(0, 0))
        self.is_done, index = not ids, self._recent.index
        index.add(IndexEntry.of(p, now[key].recency) for key, p in kept.items() if key in index)
        return len(kept)
