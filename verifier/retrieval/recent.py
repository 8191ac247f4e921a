"""One process's memory of the store: the index, the latest profiles, and sources' furniture."""

from collections import OrderedDict
from collections.abc import Collection, Sequence

import numpy as np

from verifier.analysis.analyzer import Analyzer, Job
from verifier.analysis.furniture import Furniture
from verifier.analysis.pool import Pool
from verifier.model.index_entry import IndexEntry
from verifier.model.item import FAMILIES, Item
from verifier.model.profile import Profile
from verifier.retrieval.follower import Follower
from verifier.retrieval.index import KINDS, SECONDS_A_DAY, Index
from verifier.retrieval.older import FACTS, GONE, LARGEST_SEGMENT, Older
from verifier.store import Session
from verifier.store.items import ItemState, Route

_PROFILES_KEPT = 1500
_ITEMS_THAT_SHOW_FURNITURE = 1500
_ITEMS_A_QUERY = 50


class RecentItems:
    def __init__(self, index: Index, routes: Sequence[Route], analyzer: Analyzer) -> None:
        self.follower = Follower(index.in_full, routes)
        self.analyzer = analyzer
        self.index = index
        self.pool = Pool()
        self.furniture = Furniture()
        # By id and digest, so that a correction needs no word to the cache.
        self._profiles: OrderedDict[tuple[str, str], Profile] = OrderedDict()

    def catch_up(self, session: Session) -> None:
        with self.follower.catching_up(session) as (changed, live):
            self.index.remove(changed)
            self._take_in(session, live)

    def load_older(self, session: Session) -> None:
        """Once, and only a search needs it."""
        index = self.index
        for family in FAMILIES if index.capacity > index.in_full else ():
            if family in index.older:
                continue
            older, since = Older(index.statistics), index.first_day() * SECONDS_A_DAY
            wanted = self.follower.routes, since, index.capacity, LARGEST_SEGMENT
            for kind, lot in ((k, lot) for k in family for lot in session.gists.latest(k, *wanted)):
                facts = np.empty(len(lot.ids), FACTS)
                facts["kind"] = [GONE if key in index else KINDS[kind] for key in lot.ids]
                facts["day"] = np.array(lot.published, float) / SECONDS_A_DAY
                facts["recency"] = lot.recency
                if (facts["kind"] != GONE).any():
                    older.add(lot.ids, facts, b"".join(lot.gists))
            older.keep_latest(index.capacity - index.in_full)
            index.older[family] = older

    def ensure_indexed(self, session: Session, items: Sequence[ItemState]) -> None:
        """An item that is too old for a full index must still find its partners there."""
        admitted = filter(self.follower.admits, items)
        self._take_in(session, [item for item in admitted if item.id not in self.index])
        if items:
            self.load_older(session)

    def _take_in(self, session: Session, items: Sequence[ItemState]) -> None:
        ours = {item.id: profile for item in items if (profile := self._cached(item))}
        others = [item for item in items if item.id not in ours]
        entries = {entry.id: entry for entry in session.gists.entries(others)}
        entries |= {s.id: IndexEntry.of(ours[s.id], s.recency) for s in items if s.id in ours}
        self.index.add(entries[item.id] for item in items if item.id in entries)
        latest = [item.id for item in others[-_ITEMS_THAT_SHOW_FURNITURE:] if item.source]
        for start in range(0, len(latest), _ITEMS_A_QUERY):
            for item in session.documents.items(latest[start : start + _ITEMS_A_QUERY]).values():
                self.furniture.observe(item)

    def analyze(
        self, items: Sequence[Item], states: Sequence[ItemState], upcoming: Sequence[Item] = ()
    ) -> dict[str, Profile]:
        profiles = self.pool.finish(self.analyzer, self._jobs(items), self._jobs(upcoming))
        self._profiles |= {
            (s.id, s.digest): profiles[s.id].without_large_extra()
            for s in states
            if s.id in profiles
        }
        return profiles

    def _jobs(self, items: Sequence[Item]) -> list[Job]:
        for item in items:
            self.furniture.observe(item)
        return [Job(item, self.furniture.within(item)) for item in items]

    def profiles(
        self, session: Session, items: Collection[ItemState]
    ) -> tuple[dict[str, Profile], list[Profile]]:
        """The items' profiles, and those among them that were outdated and had to be rebuilt."""
        found = {item.id: profile for item in items if (profile := self._cached(item))}
        missing = [item for item in items if item.id not in found]
        stored = session.documents.profiles((item.id for item in missing), self.analyzer.version)
        found |= {key: each for key, each in stored.items() if isinstance(each, Profile)}
        outdated = [each for each in stored.values() if isinstance(each, Item)]
        rebuilt = self.analyzer.analyze(outdated, self.furniture)
        found |= {profile.item.id: profile for profile in rebuilt}
        # One that was corrected while it was being read must not be kept under its old digest.
        now = session.items.get(stored)
        self._profiles |= {
            (s.id, s.digest): found[s.id].without_large_extra()
            for s in missing
            if s.id in now and now[s.id].digest == s.digest
        }
        return found, rebuilt

    def trim(self) -> None:
        self.index.trim()
        while len(self._profiles) > _PROFILES_KEPT:
            self._profiles.popitem(last=False)

    def _cached(self, item: ItemState) -> Profile | None:
        profile = self._profiles.get((item.id, item.digest))
        if not profile or profile.version != self.analyzer.version:
            return None
        if profile.is_unread and profile.gate is not item.gate:  # Another process has reread it.
            return None
        self._profiles.move_to_end((item.id, item.digest))
        return profile
