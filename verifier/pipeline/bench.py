"""The costly work on one batch, remembered so that little is left to do under the write lock."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from verifier.model.decision import Decision
from verifier.model.item import Item
from verifier.model.profile import Profile
from verifier.pipeline.window import Window
from verifier.retrieval.corpus import Corpus
from verifier.retrieval.index import Hit
from verifier.rule import Pair, Side
from verifier.scoring.chain import Chain
from verifier.store import Session


class Bench:
    def __init__(self, window: Window, chain: Chain) -> None:
        self.window = window
        self.chain = chain
        self._analysed: dict[str, Profile] = {}
        self._sides: dict[str, Side] = {}
        self._decisions: dict[tuple[Side, Side], Decision] = {}
        self._hits: dict[str, list[Hit]] = {}
        self._newcomers: set[str] = set()

    def forget(self, changed: Iterable[str]) -> None:
        """Another process changed these items meanwhile."""
        for item_id in changed:
            self._newcomers.add(item_id)
            self._sides.pop(item_id, None)
            self._hits.pop(item_id, None)

    def analyze(self, items: Sequence[Item]) -> dict[str, Profile]:
        """Profiles of the batch's own items, which then stand in for any stored ones."""
        known = {key: profile.item for key, profile in self._analysed.items()}
        fresh = [item for item in items if known.get(item.id) != item]
        for item in fresh:
            self.window.furniture.observe(item)
        profiles = self.window.analyzer.analyze(fresh, self.window.furniture)
        self._analysed |= {profile.item.id: profile for profile in profiles}
        self._analysed = {item.id: self._analysed[item.id] for item in items}
        for item_id in (known.keys() - self._analysed.keys()) | {item.id for item in fresh}:
            self._sides.pop(item_id, None)
        return self._analysed

    def search(self, ids: Sequence[str]) -> dict[str, list[Hit]]:
        index = self.window.index
        if self._newcomers and (searched := [key for key in ids if key in self._hits]):
            for key, more in zip(searched, index.search(searched, self._newcomers), strict=True):
                old = [hit for hit in self._hits[key] if hit.id not in self._newcomers]
                self._hits[key] = sorted({*old, *more}, key=lambda hit: (-hit.promise, hit.id))
        if unsearched := [key for key in ids if key not in self._hits]:
            self._hits.update(zip(unsearched, index.search(unsearched), strict=True))
        self._newcomers.clear()
        return {key: [hit for hit in self._hits[key] if hit.id in index] for key in ids}

    def judge(self, session: Session, pairs: Sequence[tuple[str, str]]) -> list[Decision | None]:
        """A decision for each seed and candidate; None where one of them has just been purged."""
        missing = {key for pair in pairs for key in pair} - self._sides.keys()
        if missing:
            profiles = [self._analysed[key] for key in missing if key in self._analysed]
            profiles += self.window.profiles(session, missing - self._analysed.keys()).values()
            self._sides |= {side.profile.item.id: side for side in self._corpus.sides(profiles)}
        return [self._judge(self._sides.get(seed), self._sides.get(other)) for seed, other in pairs]

    def _judge(self, seed: Side | None, candidate: Side | None) -> Decision | None:
        if not (seed and candidate):
            return None
        if (seed, candidate) not in self._decisions:
            self._decisions[seed, candidate] = self.chain.judge(Pair(seed, candidate))
        return self._decisions[seed, candidate]

    @cached_property
    def _corpus(self) -> Corpus:
        return self.window.index.corpus()
