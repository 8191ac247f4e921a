"""The most recently published items, searchable in batches."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verifier.model.item import FAMILIES, Kind
from verifier.model.profile import TERM, IndexEntry, unpack_embedding
from verifier.retrieval.corpus import Corpus
from verifier.retrieval.rarity import Statistics
from verifier.retrieval.vectors import Vectors

_SECONDS_A_DAY = 86_400
_COPIES_OFFERED = 3
_RIVALS_SAMPLED = 4000
_SEARCHED_AT_ONCE = 256
_MOST_HITS = 2000
_HOPELESS = 0.3
# A caption may be about one paragraph, far from how its article opens.
_HOPELESS_FOR_MEDIA = 0.1
_MEANING_SHARE = 0.6
_NEARNESS_SHARE = 0.16
_KINDS = {kind: number for number, kind in enumerate(Kind)}
_SEED_KINDS = [number for kind, number in _KINDS.items() if kind.is_seed]
_EMPTY = -1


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


class Candidates(NamedTuple):
    """Best first, and valid until the index changes. Each kind of media is a list of its own."""

    copies: list[str]
    seeds: Iterator[str]
    media: list[Iterator[str]]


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
                if entry.kind.is_seed:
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
                    self._texts[key].row,
                    terms,
                    weights,
                    unpack_embedding(entry.packed_embedding),
                    entry.language,
                )

    def remove(self, item_id: str) -> None:
        if (key := self._key_of.pop(item_id, None)) is None:
            return
        text = self._texts[key]
        del text.copies[item_id]
        if not text.copies:
            del self._texts[key]
            if self._facts["kind"][text.row] in _SEED_KINDS:
                self._statistics.count(np.frombuffer(text.packed_terms, TERM), -1)
            self._facts["kind"][text.row] = _EMPTY
            self._free_rows.append(text.row)

    def trim(self) -> None:
        """Each family has the capacity to itself, so that comments cannot push articles out."""
        for family in FAMILIES:
            rows = np.flatnonzero(np.isin(self._facts["kind"], [_KINDS[kind] for kind in family]))
            if (excess := len(rows) - self.capacity) > 0:
                for row in rows[np.argpartition(self._facts["recency"][rows], excess - 1)[:excess]]:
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

    def search(self, ids: Sequence[str]) -> Iterator[Candidates]:
        """For each indexed item, its copies and its likeliest partners."""
        everything = self._vectors[: len(self._keys)]
        kinds, days = (self._facts[name][: len(self._keys)] for name in ("kind", "day"))
        seeds = np.flatnonzero(np.isin(kinds, _SEED_KINDS))
        media = [np.flatnonzero(kinds == number) for k, number in _KINDS.items() if not k.is_seed]

        def ranked(
            text: _Text, scores: NDArray[np.float32], rows: NDArray[np.intp], floor: float
        ) -> Iterator[str]:
            rows = rows[scores[rows] > floor]
            # Time is evidence: of two look-alikes, the nearer in time is tried first.
            nearness = np.nan_to_num(1 / (1 + np.abs(days[rows] - days[text.row]) / 2))
            best = rows[_best(scores[rows] + _NEARNESS_SHARE * nearness, _MOST_HITS)]
            others = (self._texts[self._keys[row]] for row in best if row != text.row)
            return (copy for other in others for copy in other.offered())

        for start in range(0, len(ids), _SEARCHED_AT_ONCE):
            part = ids[start : start + _SEARCHED_AT_ONCE]
            texts = [self._texts[self._key_of[item_id]] for item_id in part]
            wording, meaning = self._vectors[[text.row for text in texts]].compare(everything)
            promise = np.ascontiguousarray((wording + _MEANING_SHARE * meaning).T)
            for item_id, text, scores in zip(part, texts, promise, strict=True):
                is_seed = kinds[text.row] in _SEED_KINDS
                yield Candidates(
                    [copy for copy in text.offered() if copy != item_id],
                    ranked(text, scores, seeds, _HOPELESS if is_seed else _HOPELESS_FOR_MEDIA),
                    [ranked(text, scores, rows, _HOPELESS_FOR_MEDIA) for rows in media if is_seed],
                )

    def corpus(self) -> Corpus:
        """The statistics as they stand, with the most recent seeds for rivals."""
        seeds = np.flatnonzero(np.isin(self._facts["kind"], _SEED_KINDS))
        if len(seeds) > _RIVALS_SAMPLED:
            # The text itself breaks ties, so that the order of arrival cannot.
            order = np.lexsort((self._facts["tie"][seeds], -self._facts["recency"][seeds]))
            seeds = seeds[order[:_RIVALS_SAMPLED]]
        keys = [self._keys[row] for row in seeds]
        return Corpus(self._statistics, self._vectors[seeds], keys, self._facts["day"][seeds])


def _best(scores: NDArray[np.float64], count: int) -> NDArray[np.intp]:
    places = (
        np.arange(len(scores)) if len(scores) <= count else np.argpartition(-scores, count)[:count]
    )
    return places[np.argsort(-scores[places], kind="stable")]
