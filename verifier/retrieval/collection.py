"""A fixed body of items whose pairs are judged without a store."""

from collections.abc import Callable, Iterable

from verifier.analysis.analyzer import Analyzer
from verifier.analysis.furniture import Furniture
from verifier.errors import VerifierError
from verifier.lifecycle.deliveries import live_among
from verifier.model.index_entry import IndexEntry
from verifier.model.item import Item
from verifier.model.profile import Profile
from verifier.readers import Record, Refusal
from verifier.retrieval.index import Index
from verifier.rule import Pair

_BATCH = 64

Progress = Callable[[int, int], None]


class Collection:
    """The items are each other's corpus. Revisions and embargoes hold as in a store."""

    def __init__(
        self, records: Iterable[Record], analyzer: Analyzer, progress: Progress = lambda *_: None
    ) -> None:
        live, deliveries = live_among(records)
        self.refusals: list[Refusal] = deliveries.refusals
        self._hidden = deliveries.states.keys() - live.keys()
        items = list(live.values())
        self.profiles = _analyze(items, analyzer, progress)
        index = Index(len(items), in_full=len(items))
        index.add(
            IndexEntry.of(p, p.item.published.timestamp() if p.item.published else 0)
            for p in self.profiles
        )
        self.corpus = index.corpus()
        self._sides = {side.profile.item.id: side for side in self.corpus.sides(self.profiles)}

    def pair(self, seed: str, candidate: str) -> Pair:
        for item_id in (seed, candidate):
            if item_id in self._hidden:
                raise VerifierError(f"the item {item_id!r} is withdrawn or embargoed")
            if item_id not in self._sides:
                raise VerifierError(f"no item has the id {item_id!r}")
        return Pair(self._sides[seed], self._sides[candidate])


def _analyze(items: list[Item], analyzer: Analyzer, progress: Progress) -> list[Profile]:
    furniture = Furniture()
    for item in sorted(items, key=lambda item: (item.source or "", item.title, item.text)):
        furniture.observe(item)
    profiles: list[Profile] = []
    for start in range(0, len(items), _BATCH):
        profiles += analyzer.analyze(items[start : start + _BATCH], furniture)
        progress(len(profiles), len(items))
    return profiles
