"""Rows of key terms and embeddings, laid out so that a batch is compared in two multiplications."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from verifier.model.neighbourhood import BETWEEN_MODELS
from verifier.model.profile import DIMENSIONS

COLUMNS = 1 << 18
_KEY_TERMS = 160
# Comparing a changed row directly costs about this share of indexing a row by term.
_DIRECT_COST = 0.5
_FIXED_COST_OF_INDEXING = 1000

Rows = Sequence[int] | NDArray[np.intp] | slice


class Vectors(NamedTuple):
    """`is_bridged` marks the embeddings of the multilingual model."""

    columns: NDArray[np.int32]
    weights: NDArray[np.float32]
    embeddings: NDArray[np.float32]
    is_bridged: NDArray[np.bool_]

    @classmethod
    def blank(cls, rows: int) -> "Vectors":
        return cls(
            np.zeros((rows, _KEY_TERMS), np.int32),
            np.zeros((rows, _KEY_TERMS), np.float32),
            np.zeros((rows, DIMENSIONS), np.float32),
            np.zeros(rows, bool),
        )

    @property
    def size(self) -> int:
        return len(self.columns)

    def at(self, rows: Rows) -> "Vectors":
        return Vectors._make(part[rows] for part in self)

    def put(
        self,
        row: int,
        terms: NDArray[np.void],
        weights: NDArray[np.float32],
        embedding: NDArray[np.float32],
        language: str,
    ) -> None:
        """The heaviest terms come first."""
        heaviest = np.argsort(-weights)[:_KEY_TERMS]
        self.columns[row, : len(heaviest)] = terms["key"][heaviest] % COLUMNS
        self.weights[row, : len(heaviest)] = weights[heaviest]
        self.embeddings[row], self.is_bridged[row] = embedding, language != "en"

    def sparse(self, terms: int = _KEY_TERMS) -> csr_array:
        return sparse_rows(self.columns[:, :terms], self.weights[:, :terms])

    def wording_with(
        self, row: int, columns: NDArray[np.integer], weights: NDArray[np.floating]
    ) -> NDArray[np.float32]:
        """One row's cosines with a few others, which need not be indexed."""
        spread = np.zeros(COLUMNS, np.float32)
        np.add.at(spread, self.columns[row], self.weights[row])
        return np.asarray(np.einsum("ij,ij->i", spread[columns], weights), np.float32)

    def meaning_with(
        self, embeddings: NDArray[np.float32], is_bridged: NDArray[np.bool_]
    ) -> NDArray[np.float32]:
        meaning = self.embeddings @ embeddings.T
        if self.is_bridged.any() or is_bridged.any():
            differ = self.is_bridged[:, None] != is_bridged
            np.multiply(meaning, BETWEEN_MODELS, out=meaning, where=differ)
        return meaning


class Table:
    """Vectors that change a few at a time. Indexing them by term waits until it has paid."""

    def __init__(self) -> None:
        self._room = Vectors.blank(0)
        self._size = 0
        self._by_term = csr_array((COLUMNS, 0), dtype=np.float32)
        self._changed: set[int] = set()
        self._cost_of_waiting = 0.0

    @property
    def vectors(self) -> Vectors:
        return self._room.at(slice(self._size))

    def write(self, rows: Sequence[int], vectors: Vectors) -> None:
        self._size = max(self._size, max(rows, default=-1) + 1)
        if self._size > self._room.size:
            old, self._room = self._room, Vectors.blank(self._size * 5 // 4 + 1024)
            _copy(old, self._room, slice(old.size))
        _copy(vectors, self._room, rows)
        self._changed.update(rows)

    def compare(self, others: Vectors) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Similarity in wording and in meaning: a row for each other, a column for each here."""
        ours = self.vectors
        self._cost_of_waiting += _DIRECT_COST * len(self._changed) * others.size
        if self._cost_of_waiting > self._size + _FIXED_COST_OF_INDEXING:
            self._by_term, self._changed, self._cost_of_waiting = ours.sparse().T.tocsr(), set(), 0
        wording = np.zeros((others.size, self._size), np.float32)
        wording[:, : self._by_term.shape[1]] = (others.sparse() @ self._by_term).toarray()
        if changed := list(self._changed):
            columns, weights = ours.columns[changed], ours.weights[changed]
            for row in range(others.size):
                wording[row, changed] = others.wording_with(row, columns, weights)
        return wording, others.meaning_with(ours.embeddings, ours.is_bridged)


def sparse_rows(columns: NDArray[np.integer], weights: NDArray[np.float32]) -> csr_array:
    is_used = weights > 0
    starts = np.concatenate([[0], is_used.sum(axis=1).cumsum()], dtype=np.int32)
    used = weights[is_used], columns[is_used].astype(np.int32, copy=False), starts
    return csr_array(used, (len(columns), COLUMNS))


def _copy(source: Vectors, target: Vectors, rows: Rows) -> None:
    for part, room in zip(source, target, strict=True):
        room[rows] = part
