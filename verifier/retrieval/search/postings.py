"""An inverted index in memory, scored by BM25. It holds hashed terms, never text."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from verifier.model.index_entry import IndexEntry
from verifier.model.item import Kind
from verifier.model.profile import TERM
from verifier.retrieval.rarity import rarity

_SEGMENT_SIZE = 1024
_SATURATION = 1.2
_LENGTH_PENALTY = 0.5
_USUAL_TERMS = 300
_COMMONEST = 0.001
# A word in the headline or the lead counts as this many further mentions.
_ZONE_BONUS = np.array([6, 2, 0], np.float32)
_KINDS = {kind: number for number, kind in enumerate(Kind)}

# Each way to read a query, and the languages of the items that it is for. English is for all.
Readings = dict[frozenset[int], list[str]]


class _Segment:
    """The postings of up to a thousand items, sorted by term."""

    def __init__(self, entries: Sequence[IndexEntry], only: Sequence[int] = ()) -> None:
        self.ids = [entry.id for entry in entries]
        self.kinds = np.array([_KINDS[entry.kind] for entry in entries], np.int8)
        self.languages = np.array([entry.language for entry in entries], str)
        self.recency = np.array([entry.recency for entry in entries])
        self.is_current = np.ones(len(entries), bool)
        terms = np.frombuffer(b"".join(entry.packed_terms for entry in entries), TERM)
        sizes = np.array([len(entry.packed_terms) // TERM.itemsize for entry in entries], int)
        rows = np.repeat(np.arange(len(entries), dtype=np.uint16), sizes)
        if only:
            kept = np.flatnonzero(np.isin(terms["key"].copy(), np.array(only, np.uint32)))
            terms, rows = terms[kept], rows[kept]
        counts = terms["count"] + _ZONE_BONUS[terms["zone"]]
        damping = _SATURATION * (1 - _LENGTH_PENALTY + _LENGTH_PENALTY * sizes / _USUAL_TERMS)
        order = np.argsort(terms["key"])
        self._keys, self._rows = terms["key"][order], rows[order]
        self._strengths = (counts / (counts + damping[rows]))[order].astype(np.float16)

    def having(self, key: int) -> tuple[NDArray[np.uint16], NDArray[np.float16]]:
        wanted = np.uint32(key)
        run = slice(self._keys.searchsorted(wanted), self._keys.searchsorted(wanted, "right"))
        is_current = self.is_current[self._rows[run]]
        return self._rows[run][is_current], self._strengths[run][is_current]

    def scores(self, rarities: dict[int, float], every_word: bool) -> NDArray[np.float64]:
        score, covered, words = np.zeros((3, len(self.ids)))
        for key, worth in rarities.items():
            rows, strengths = self.having(key)
            score[rows] += worth * strengths.astype(float)
            covered[rows] += worth
            words[rows] += 1
        is_enough = words >= (len(rarities) if every_word else 1)
        return np.asarray(is_enough * score * covered / (sum(rarities.values()) or 1))


class Postings:
    """Full segments never change, but for marks on what has left; the last is rebuilt."""

    def __init__(self, capacity: int, among: int = 0, only: Sequence[int] = ()) -> None:
        """If it is given just the items with `only` these terms, there are `among` in all."""
        self._among, self._only = among, only
        self.languages: set[str] = set()
        self._capacity = capacity
        self._full: list[_Segment] = []
        self._places: dict[str, tuple[_Segment, int]] = {}
        self._latest: dict[str, IndexEntry] = {}
        self._open = _Segment([])

    def __len__(self) -> int:
        return len(self._places) + len(self._latest)

    def update(self, leaving: Iterable[str], entering: Iterable[IndexEntry]) -> None:
        for item_id in leaving:
            self._remove(item_id)
        for entry in entering:
            self._remove(entry.id)
            self._latest[entry.id] = entry
            self.languages.add(entry.language)
            if len(self._latest) == _SEGMENT_SIZE:
                self._seal()
        self._open = _Segment(list(self._latest.values()), self._only)

    def rarity(self, key: int) -> float:
        having = sum(len(segment.having(key)[0]) for segment in (*self._full, self._open))
        return max(float(rarity(having / (max(len(self), self._among) + 1))), _COMMONEST)

    def ranked(
        self, readings: Readings, kinds: Collection[Kind], *, every_word: bool
    ) -> Iterator[tuple[str, float]]:
        """Ids and scores, best first. Those that have more of the words lead, then the newest."""
        rarities = {key: self.rarity(key) for key in set().union(*readings)}
        wanted = [_KINDS[kind] for kind in kinds]
        ids: list[str] = []
        scores, recency = [], []
        for segment in (*self._full, self._open):
            best = np.zeros(len(segment.ids))
            for keys, languages in readings.items():
                score = segment.scores({key: rarities[key] for key in keys}, every_word)
                if "en" not in languages:
                    score *= np.isin(segment.languages, languages)
                best = np.maximum(best, score)
            hits = np.flatnonzero((best > 0) & np.isin(segment.kinds, wanted))
            ids += [segment.ids[row] for row in hits.tolist()]
            scores.append(best[hits])
            recency.append(segment.recency[hits])
        everyone = np.concatenate(scores)
        order = np.lexsort((-np.concatenate(recency), -everyone))
        return ((ids[place], float(everyone[place])) for place in order)

    def _remove(self, item_id: str) -> None:
        self._latest.pop(item_id, None)
        if place := self._places.pop(item_id, None):
            place[0].is_current[place[1]] = False

    def _seal(self) -> None:
        segment = _Segment(list(self._latest.values()), self._only)
        self._places |= {item_id: (segment, row) for row, item_id in enumerate(segment.ids)}
        self._latest.clear()
        for item_id in list(islice(self._places, max(len(self) - self._capacity, 0))):
            self._remove(item_id)
        self._full = [kept for kept in (*self._full, segment) if kept.is_current.any()]
