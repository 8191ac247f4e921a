"""The older part of the index: found by the rare words of its gists, then ranked like the rest."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verifier.model.index_entry import GIST
from verifier.retrieval.rarity import Statistics
from verifier.retrieval.vectors import COLUMNS, Vectors, sparse_rows

# `kind` is a Kind's number, or GONE. An undated item's `day` is NaN.
FACTS = np.dtype([("kind", "i1"), ("day", "f8"), ("recency", "f8")])
GONE = -1

LARGEST_SEGMENT = 1 << 16
_ASKED_TERMS = 32
# A word that more of a segment's items have finds little, and costs most.
_COMMONEST_SHARE, _NEVER_TOO_COMMON = 0.05, 500
_RANKED = 256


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

    @property
    def facts(self) -> list[NDArray[np.void]]:
        """To mark what is to go."""
        return [segment.facts for segment in self._segments]

    def add(self, ids: Sequence[str], facts: NDArray[np.void], packed_gists: bytes) -> None:
        """Small segments merge as they pile up, so that there are never many."""
        ids, gists = list(ids), np.frombuffer(packed_gists, GIST)
        self._segments = [segment for segment in self._segments if len(segment)]
        while self._segments and len(self._segments[-1]) <= min(
            len(ids), LARGEST_SEGMENT - len(ids)
        ):
            last = self._segments.pop()
            kept = last.facts["kind"] != GONE
            ids = [*last.ids[kept], *ids]
            facts = np.concatenate([last.facts[kept], facts])
            gists = np.concatenate([last.gists[kept], gists])
        if ids:
            self._segments.append(_Segment(ids, facts, gists, self._statistics))

    def keep_latest(self, count: int) -> None:
        if (excess := len(self) - count) > 0:
            ages = [facts["recency"][facts["kind"] != GONE] for facts in self.facts]
            oldest_kept = np.partition(np.concatenate([*ages, [np.inf]]), excess)[excess]
            for facts in self.facts:
                facts["kind"][facts["recency"] < oldest_kept] = GONE

    def remove(self, ids: Collection[str]) -> None:
        hashes = _hashes(ids)
        for segment in self._segments if ids else ():
            segment.remove(hashes)

    def search(self, queries: Vectors) -> Iterator[Hits | None]:
        """For each query, the few that share most of its rarest words."""
        asked = queries.sparse(_ASKED_TERMS) if self._segments else None
        found = [asked @ segment.by_term for segment in self._segments]
        for query in range(queries.size):
            runs = [slice(*each.indptr[query : query + 2]) for each in found]
            scores = np.concatenate(
                [[], *(e.data[run] for e, run in zip(found, runs, strict=True))]
            )
            if not len(scores):
                yield None
                continue
            best = np.argpartition(-scores, min(_RANKED, len(scores) - 1))[:_RANKED]
            starts = np.cumsum([0, *(run.stop - run.start for run in runs)])
            owners = starts.searchsorted(best, "right") - 1
            rows = {
                self._segments[n]: found[n].indices[runs[n]][best[owners == n] - starts[n]]
                for n in np.unique(owners)
            }
            yield _compared(queries, query, rows)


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
