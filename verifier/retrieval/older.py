"""The older part of the index: found by the rare words of its gists, then ranked like the rest."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from verifier.model.index_entry import GIST
from verifier.retrieval.rarity import Statistics
from verifier.retrieval.vectors import COLUMNS, Vectors, sparse_rows

# `kind` is a Kind's number, or GONE. An undated item's `day` is NaN.
FACTS = np.dtype([("kind", "i1"), ("day", "f8"), ("recency", "f8")])
GONE = -1

LARGEST_SEGMENT = 1 << 16
_ASKED_TERMS = 64
# A word that more of a segment's items have finds little, and costs most.
_COMMONEST_SHARE, _NEVER_TOO_COMMON = 0.1, 500
_RANKED = 512


class Hits(NamedTuple):
    ids: list[str]
    facts: NDArray[np.void]
    texts: NDArray[np.uint64]
    wording: NDArray[np.float32]
    meaning: NDArray[np.float32]


class _Segment:
    """It never changes, but for marks on what has gone."""

    def __init__(
        self,
        ids: Sequence[str],
        facts: NDArray[np.void],
        gists: NDArray[np.void],
        words: Statistics,
    ) -> None:
        self.ids, self.facts, self.gists = np.array(ids, object), facts, gists
        weights = words.weigh(gists)[1]
        self.weights = weights.astype(np.float16)
        columns = gists["key"] % COLUMNS
        uses = np.bincount(columns.ravel(), minlength=COLUMNS)
        weights[(uses > max(_COMMONEST_SHARE * len(ids), _NEVER_TOO_COMMON))[columns]] = 0
        self.by_term = sparse_rows(columns, weights).T.tocsr()
        hashes = _hashes(ids)
        self._by_hash = hashes.argsort()
        self._hashes = hashes[self._by_hash]

    def __len__(self) -> int:
        return int(np.count_nonzero(self.facts["kind"] != GONE))

    def kept(self) -> tuple[list[str], NDArray[np.void], NDArray[np.void]]:
        is_kept = self.facts["kind"] != GONE
        return list(self.ids[is_kept]), self.facts[is_kept], self.gists[is_kept]

    def sharing(self, asked: csr_array) -> csr_array:
        """How much of each query's wording each item has."""
        shared = asked @ self.by_term
        if (is_gone := self.facts["kind"] == GONE).any():
            shared.data[is_gone[shared.indices]] = 0
            shared.eliminate_zeros()
        return shared

    def remove(self, hashes: NDArray[np.int64]) -> None:
        places = self._hashes.searchsorted(hashes).clip(max=len(self.ids) - 1)
        self.facts["kind"][self._by_hash[places[self._hashes[places] == hashes]]] = GONE


class Older:
    """Of one family of kinds."""

    def __init__(self, statistics: Statistics) -> None:
        self._statistics = statistics
        self._segments: list[_Segment] = []

    def __len__(self) -> int:
        return sum(map(len, self._segments))

    def add(self, ids: Sequence[str], facts: NDArray[np.void], packed_gists: bytes) -> None:
        """Small segments merge as they pile up, so that there are never many."""
        ids, gists = list(ids), np.frombuffer(packed_gists, GIST)
        while self._segments and len(self._segments[-1]) <= min(
            len(ids), LARGEST_SEGMENT - len(ids)
        ):
            earlier_ids, earlier_facts, earlier_gists = self._segments.pop().kept()
            ids = [*earlier_ids, *ids]
            facts = np.concatenate([earlier_facts, facts])
            gists = np.concatenate([earlier_gists, gists])
        if ids:
            self._segments.append(_Segment(ids, facts, gists, self._statistics))

    def keep_latest(self, count: int) -> None:
        if (excess := len(self) - count) > 0:
            ages = [s.facts["recency"][s.facts["kind"] != GONE] for s in self._segments]
            oldest_kept = np.partition(np.concatenate([*ages, [np.inf]]), excess)[excess]
            self.drop(lambda facts: facts["recency"] < oldest_kept)

    def drop(self, is_to_go: Callable[[NDArray[np.void]], NDArray[np.bool_]]) -> None:
        """A segment that is half empty is made anew, which frees its memory."""
        for segment in self._segments:
            segment.facts["kind"][is_to_go(segment.facts)] = GONE
        self._segments = [
            s if 2 * len(s) > len(s.ids) else _Segment(*s.kept(), self._statistics)
            for s in self._segments
            if len(s)
        ]

    def remove(self, ids: Collection[str]) -> None:
        hashes = _hashes(ids)
        for segment in self._segments if ids else ():
            segment.remove(hashes)

    def search(self, queries: Vectors) -> Iterator[Hits | None]:
        """For each query, the few that share most of its rarest words."""
        asked = queries.sparse(_ASKED_TERMS) if self._segments else None
        shared = {segment: segment.sharing(asked) for segment in self._segments}
        for query in range(queries.size):
            rows = _best_rows(shared, query)
            yield _compared(queries, query, rows) if rows else None


def _best_rows(shared: dict[_Segment, csr_array], query: int) -> dict[_Segment, NDArray[np.int32]]:
    runs = {segment: slice(*each.indptr[query : query + 2]) for segment, each in shared.items()}
    scores = {segment: shared[segment].data[run] for segment, run in runs.items()}
    every = np.concatenate([np.zeros(_RANKED, np.float32), *scores.values()])
    floor = np.partition(every, -_RANKED)[-_RANKED]
    best = {segment: np.flatnonzero(each >= floor) for segment, each in scores.items()}
    return {
        segment: shared[segment].indices[runs[segment]][_highest(scores[segment], places)]
        for segment, places in best.items()
        if len(places)
    }


def _highest(scores: NDArray[np.float32], places: NDArray[np.intp]) -> NDArray[np.intp]:
    """Any number may tie for the last place."""
    return places if len(places) <= _RANKED else places[np.argsort(-scores[places])[:_RANKED]]


def _compared(queries: Vectors, query: int, rows: dict[_Segment, NDArray[np.int32]]) -> Hits:
    # Joining bytes is many times quicker than joining arrays that have fields.
    gists = np.frombuffer(b"".join(s.gists.take(at).tobytes() for s, at in rows.items()), GIST)
    facts = np.frombuffer(b"".join(s.facts.take(at).tobytes() for s, at in rows.items()), FACTS)
    weights = np.concatenate([segment.weights[at] for segment, at in rows.items()])
    embeddings = gists["embedding"].astype(np.float32)
    embeddings /= np.maximum(np.linalg.norm(embeddings, axis=1, keepdims=True), 1)
    return Hits(
        [key for segment, at in rows.items() for key in segment.ids[at]],
        facts,
        gists["text"],
        queries.wording_with(query, gists["key"] % COLUMNS, weights.astype(np.float32)),
        queries.at([query]).meaning_with(embeddings, gists["is_bridged"])[0],
    )


def _hashes(ids: Collection[str]) -> NDArray[np.int64]:
    return np.fromiter(map(hash, ids), np.int64, len(ids))
