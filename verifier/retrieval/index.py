"""The most recently published items, searchable in batches."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from verifier.model.item import Kind
from verifier.model.profile import TERM, Profile, unpack_embedding
from verifier.retrieval.corpus import Corpus
from verifier.retrieval.rarity import Statistics
from verifier.retrieval.vectors import Vectors

_SECONDS_A_DAY = 86_400
_COPIES_OFFERED = 3
_RIVALS_SAMPLED = 2500
_SEARCHED_AT_ONCE = 256
_MOST_HITS = 30
_HOPELESS = 0.14
# A caption may be about one paragraph, far from how its article opens.
_HOPELESS_FOR_MEDIA = 0.05
_MEANING_SHARE = 0.2
_NEARNESS_SHARE = 0.08
_KINDS = {kind: number for number, kind in enumerate(Kind)}
_SEED_KINDS = [number for kind, number in _KINDS.items() if kind.is_seed]
_EMPTY = -1


class IndexEntry(Struct, frozen=True):
    """The part of a profile that search needs. `recency` decides who leaves a full index."""

    id: str
    kind: Kind
    text_key: str
    published: float | None
    recency: float
    packed_terms: bytes
    packed_embedding: bytes

    @classmethod
    def of(cls, profile: Profile, recency: float) -> "IndexEntry":
        item = profile.item
        published = item.published.timestamp() if item.published else None
        packed = profile.packed_terms, profile.packed_embedding
        return cls(item.id, item.kind, profile.text_key, published, recency, *packed)


@dataclass(slots=True)
class _Text:
    """One place in the index, shared by all copies of a text."""

    row: int
    packed_terms: bytes
    recency: float
    copies: dict[str, None] = field(default_factory=dict)

    def offered(self) -> Iterable[str]:
        """The first copy and the latest few, so that a flood of copies costs no more than a few."""
        return dict.fromkeys(
            [*islice(self.copies, 1), *islice(reversed(self.copies), _COPIES_OFFERED)]
        )


class Hit(NamedTuple):
    """Hits of one `group` compete with each other: seeds, or one kind of media."""

    promise: float
    group: str
    id: str


class Index:
    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self._statistics = Statistics()
        self._texts: dict[str, _Text] = {}
        self._key_of: dict[str, str] = {}
        self._keys: list[str] = []
        self._free_rows: list[int] = []
        self._vectors = Vectors.blank(0)
        self._facts = np.zeros(0, [("kind", "i1"), ("day", "f8"), ("recency", "f8"), ("tie", "u8")])

    def __len__(self) -> int:
        return len(self._texts)

    def __contains__(self, item_id: str) -> bool:
        return item_id in self._key_of

    def add(self, entries: Iterable[IndexEntry]) -> None:
        """Add or replace items. The index may then be over its capacity until `trim`."""
        fresh: dict[str, IndexEntry] = {}
        for entry in entries:
            self.remove(entry.id)
            if entry.text_key not in self._texts:
                self._texts[entry.text_key] = _Text(
                    self._take_row(entry.text_key), entry.packed_terms, -math.inf
                )
                self._statistics.count(np.frombuffer(entry.packed_terms, TERM), +1)
                fresh[entry.text_key] = entry
            text = self._texts[entry.text_key]
            text.copies[entry.id] = None
            self._key_of[entry.id] = entry.text_key
            if entry.recency > text.recency:
                text.recency = entry.recency
                day = math.nan if entry.published is None else entry.published / _SECONDS_A_DAY
                self._facts[text.row] = (
                    _KINDS[entry.kind],
                    day,
                    entry.recency,
                    int(entry.text_key[:15], 16),
                )
        # Weighed only now, so that the order within a batch does not matter.
        for key, entry in fresh.items():
            if key in self._texts:
                terms = np.frombuffer(entry.packed_terms, TERM)
                weights = self._statistics.weigh(terms)[1]
                self._vectors.put(
                    self._texts[key].row, terms, weights, unpack_embedding(entry.packed_embedding)
                )

    def remove(self, item_id: str) -> None:
        if (key := self._key_of.pop(item_id, None)) is None:
            return
        text = self._texts[key]
        del text.copies[item_id]
        if not text.copies:
            del self._texts[key]
            self._statistics.count(np.frombuffer(text.packed_terms, TERM), -1)
            self._facts["kind"][text.row] = _EMPTY
            self._free_rows.append(text.row)

    def trim(self) -> None:
        if (excess := len(self) - self.capacity) > 0:
            recency = np.where(self._facts["kind"] == _EMPTY, math.inf, self._facts["recency"])
            for row in np.argpartition(recency, excess - 1)[:excess]:
                for item_id in list(self._texts[self._keys[row]].copies):
                    self.remove(item_id)

    def _take_row(self, key: str) -> int:
        if self._free_rows:
            row = self._free_rows.pop()
            self._keys[row] = key
            return row
        if len(self._keys) == len(self._facts):
            size = len(self._facts) * 3 // 2 + 1024
            self._vectors = self._vectors.grown(size)
            self._facts = np.resize(self._facts, size)
            self._facts["kind"][len(self._keys) :] = _EMPTY
        self._keys.append(key)
        return len(self._keys) - 1

    def search(self, ids: Sequence[str], among: Iterable[str] | None = None) -> list[list[Hit]]:
        """For each indexed item: its copies, and its likeliest partners by kind, best first."""
        rows = np.arange(len(self._keys)) if among is None else self._rows_of(among)
        vectors = self._vectors[slice(len(rows)) if among is None else rows]
        parts = (
            ids[start : start + _SEARCHED_AT_ONCE]
            for start in range(0, len(ids), _SEARCHED_AT_ONCE)
        )
        return [hits for part in parts for hits in self._search(part, rows, vectors)]

    def _search(
        self, ids: Sequence[str], rows: NDArray[np.intp], everything: Vectors
    ) -> list[list[Hit]]:
        texts = [self._texts[self._key_of[item_id]] for item_id in ids]
        wording, meaning = self._vectors[[text.row for text in texts]].compare(everything)
        promise = np.ascontiguousarray((wording + _MEANING_SHARE * meaning).T)
        kinds, days = self._facts["kind"][rows], self._facts["day"][rows]
        seeds = np.flatnonzero(np.isin(kinds, _SEED_KINDS))
        media: dict[str, NDArray[np.intp]] = {
            k: np.flatnonzero(kinds == number) for k, number in _KINDS.items() if not k.is_seed
        }

        results = []
        for item_id, text, scores in zip(ids, texts, promise, strict=True):
            kind, day, *_ = self._facts.item(text.row)
            hits = [Hit(math.inf, "copy", copy) for copy in text.offered() if copy != item_id]
            for group, members in {"seed": seeds, **(media if kind in _SEED_KINDS else {})}.items():
                is_between_seeds = group == "seed" and kind in _SEED_KINDS
                floor = _HOPELESS if is_between_seeds else _HOPELESS_FOR_MEDIA
                members = members[scores[members] > floor]
                # Time is evidence: of two look-alikes, the nearer in time is tried first.
                nearness = np.nan_to_num(1 / (1 + np.abs(days[members] - day) / 2))
                ranked = scores[members] + _NEARNESS_SHARE * nearness
                for place in _best(ranked, _MOST_HITS):
                    other = self._texts[self._keys[rows[members[place]]]]
                    if other is not text:
                        hits += [Hit(float(ranked[place]), group, copy) for copy in other.offered()]
            results.append(hits)
        return results

    def _rows_of(self, ids: Iterable[str]) -> NDArray[np.intp]:
        rows = {self._texts[self._key_of[item_id]].row for item_id in ids if item_id in self}
        return np.array(sorted(rows), np.intp)

    def corpus(self) -> Corpus:
        """The statistics as they stand, with the most recent seeds for rivals."""
        seeds = np.flatnonzero(np.isin(self._facts["kind"], _SEED_KINDS))
        if len(seeds) > _RIVALS_SAMPLED:
            # The text itself breaks ties, so that the order of arrival cannot.
            order = np.lexsort((self._facts["tie"][seeds], -self._facts["recency"][seeds]))
            seeds = seeds[order[:_RIVALS_SAMPLED]]
        keys = [self._keys[row] for row in seeds]
        return Corpus(self._statistics, self._vectors[seeds], keys, self._facts["day"][seeds])


def _best(scores: NDArray[np.float64], count: int) -> list[int]:
    places = np.argpartition(-scores, count)[:count] if len(scores) > count else range(len(scores))
    return sorted(places, key=lambda place: -scores[place])
