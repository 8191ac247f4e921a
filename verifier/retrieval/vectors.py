"""Rows of key terms and embeddings, laid out so that a batch is compared in two multiplications."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from verifier.model.neighbourhood import BETWEEN_MODELS
from verifier.model.profile import DIMENSIONS

_KEY_TERMS = 160
_COLUMNS = 1 << 18

Rows = Sequence[int] | NDArray[np.intp] | slice


@dataclass
class Vectors:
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

    def __len__(self) -> int:
        return len(self.columns)

    def __getitem__(self, rows: Rows) -> "Vectors":
        return Vectors(
            self.columns[rows], self.weights[rows], self.embeddings[rows], self.is_bridged[rows]
        )

    def grown(self, rows: int) -> "Vectors":
        larger, old = Vectors.blank(rows), slice(len(self))
        larger.columns[old], larger.weights[old] = self.columns, self.weights
        larger.embeddings[old], larger.is_bridged[old] = self.embeddings, self.is_bridged
        return larger

    def put(
        self,
        row: int,
        terms: NDArray[np.void],
        weights: NDArray[np.float32],
        embedding: NDArray[np.float32],
        language: str,
    ) -> None:
        heaviest = np.argsort(-weights)[:_KEY_TERMS]
        self.weights[row] = 0
        self.columns[row, : len(heaviest)] = terms["key"][heaviest] % _COLUMNS
        self.weights[row, : len(heaviest)] = weights[heaviest]
        self.embeddings[row] = embedding
        self.is_bridged[row] = language != "en"

    def compare(self, others: "Vectors") -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Similarity in wording and in meaning: a row for each other, a column for each here.

        These vectors are indexed by term once, so let them be the fewer or the more lasting.
        """
        wording = (others._sparse() @ self._by_term).toarray()
        meaning = others.embeddings @ self.embeddings.T
        if self.is_bridged.any() or others.is_bridged.any():
            differ = others.is_bridged[:, None] != self.is_bridged
            np.multiply(meaning, BETWEEN_MODELS, out=meaning, where=differ)
        return wording, meaning

    @cached_property
    def _by_term(self) -> csr_array:
        by_term = self._sparse().T.tocsr()
        by_term.eliminate_zeros()
        return by_term

    def _sparse(self) -> csr_array:
        starts = np.arange(len(self) + 1, dtype=np.int32) * _KEY_TERMS
        return csr_array(
            (self.weights.ravel(), self.columns.ravel(), starts), (len(self), _COLUMNS)
        )
