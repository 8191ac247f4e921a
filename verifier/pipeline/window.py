"""One process's view of the store: the index and recent profiles, kept current from the log."""

from collections import OrderedDict
from collections.abc import Collection, Iterable, Sequence

from verifier.analysis.analyzer import Analyzer
from verifier.analysis.furniture import Furniture
from verifier.model.events import ItemChange
from verifier.model.item import Item
from verifier.model.profile import Profile
from verifier.retrieval.index import Index, IndexEntry
from verifier.store import Session
from verifier.store.items import Shelf, Standing

_PROFILES_KEPT = 1500
_ITEMS_THAT_SHOW_FURNITURE = 1500


class Window:
    def __init__(
        self, session: Session, analyzer: Analyzer, size: int, shelves: Sequence[Shelf]
    ) -> None:
        self.analyzer = analyzer
        self.index = Index(size)
        self.furniture = Furniture()
        self.seq = session.log.head()
        self._shelves = shelves
        self._profiles: OrderedDict[str, Profile] = OrderedDict()
        self._rebuilt: dict[str, Profile] = {}
        self._staged: set[str] = set()
        recent = session.items.most_recent(size, shelves)
        self.index.add(session.documents.entries(recent))
        self.index.trim()
        self._observe(session, recent[-_ITEMS_THAT_SHOW_FURNITURE:])

    def use(self, analyzer: Analyzer) -> None:
        if analyzer.version != self.analyzer.version:
            self._profiles.clear()
            self._rebuilt.clear()
        self.analyzer = analyzer

    def catch_up(self, session: Session) -> set[str]:
        """Take in what others have committed. Returns the items that they changed."""
        head = session.log.head()
        changes = session.log.changes(self.seq, head) if head > self.seq else []
        changed = {change.item for change in changes if isinstance(change, ItemChange)}
        self._observe(session, self._reload(session, changed)[-_ITEMS_THAT_SHOW_FURNITURE:])
        self.seq = head
        return changed

    def stage(
        self, session: Session, entering: Sequence[IndexEntry], leaving: Collection[str]
    ) -> None:
        """Let the index show a batch before it is committed, in place of whatever was staged."""
        ids = {entry.id for entry in entering} | set(leaving)
        self._reload(session, self._staged - ids)
        fresh = [entry for entry in entering if entry.id not in self._staged]
        self._staged = ids
        for item_id in leaving:
            self.index.remove(item_id)
        self.index.add(fresh)

    def committed(self, seq: int, contents: Iterable[Profile], changed: Iterable[str]) -> None:
        self.seq = seq
        self._staged.clear()
        self._rebuilt.clear()
        for item_id in changed:
            self._profiles.pop(item_id, None)
        self._keep(contents)
        self.index.trim()

    def profiles(self, session: Session, ids: Collection[str]) -> dict[str, Profile]:
        """Stored profiles. Outdated ones are rebuilt now, and saved with the next commit."""
        found = {key: self._profiles[key] for key in ids if key in self._profiles}
        stored = session.documents.profiles(set(ids) - found.keys(), self.analyzer.version)
        outdated = [item for item in stored.values() if isinstance(item, Item)]
        rebuilt = {p.item.id: p for p in self.analyzer.analyze(outdated, self.furniture)}
        self._rebuilt |= rebuilt
        found |= {key: p for key, p in stored.items() if isinstance(p, Profile)} | rebuilt
        self._keep(found.values())
        return found

    def rebuilt(self) -> dict[str, Profile]:
        return dict(self._rebuilt)

    def admits(self, standing: Standing) -> bool:
        return standing.is_live and standing.shelf in self._shelves

    def _keep(self, profiles: Iterable[Profile]) -> None:
        for profile in profiles:
            self._profiles[profile.item.id] = profile
            self._profiles.move_to_end(profile.item.id)
        while len(self._profiles) > _PROFILES_KEPT:
            self._profiles.popitem(last=False)

    def _reload(self, session: Session, ids: Collection[str]) -> list[Standing]:
        live = sorted(
            filter(self.admits, session.items.get(ids).values()), key=lambda s: s.arrival or 0
        )
        entries = list(session.documents.entries(live))
        for item_id in ids:
            self.index.remove(item_id)
            self._profiles.pop(item_id, None)
            self._rebuilt.pop(item_id, None)
            self._staged.discard(item_id)
        self.index.add(entries)
        return live

    def _observe(self, session: Session, standings: Sequence[Standing]) -> None:
        for item in session.documents.items(s.id for s in standings if s.source).values():
            self.furniture.observe(item)
