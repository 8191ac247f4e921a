"""Concepts for a map's cells, from the terms whose concept is known."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from verifier.analysis.knowledge.packing import Floats, unit
from verifier.analysis.knowledge.taxonomy import TaxonomyPath
from verifier.analysis.knowledge.term_map import TermMap

_FEWEST_KNOWN = 3  # fewer would stand for their own quirks, not for a concept
_NEAREST_CELLS = 3
_NEAREST_TERMS = 5


class Assignment(NamedTuple):
    """`witnesses` are those of the five nearest known terms that are of the concept's subject.

    `support` is the sum of their cosines, over five.
    """

    concept: TaxonomyPath
    support: float
    witnesses: tuple[str, ...]


class Concepts:
    """Each concept lies at the centre of its known terms, those of narrower concepts included."""

    def __init__(self, term_map: TermMap, known: Mapping[str, TaxonomyPath]) -> None:
        self._codebook = term_map.codebook
        self._known = [(text, path) for text, path in known.items() if text in term_map.rows]
        self._vectors = term_map.vectors[[term_map.rows[text] for text, _ in self._known]]
        members: dict[TaxonomyPath, list[int]] = defaultdict(list)
        for at, (_, path) in enumerate(self._known):
            for depth in range(1, len(path) + 1):
                members[path[:depth]].append(at)
        # The narrowest first, so that it wins over a parent with the very same terms.
        enough = (path for path in members if len(members[path]) >= _FEWEST_KNOWN)
        self._paths = sorted(enough, key=len, reverse=True)
        self._centres = np.array([unit(self._vectors[members[p]].sum(axis=0)) for p in self._paths])

    def of_cells(self) -> list[Assignment | None]:
        return self._assign(self._codebook, self._codebook)

    def of_terms(self, vectors: Floats) -> list[Assignment | None]:
        """A term near a border belongs to both sides, so its nearest cells decide together."""
        nearest = np.argsort(-(vectors @ self._codebook.T), axis=1)[:, :_NEAREST_CELLS]
        return self._assign(self._codebook[nearest].sum(axis=1), vectors)

    def _assign(self, places: Floats, vectors: Floats) -> list[Assignment | None]:
        if not self._paths:
            return [None] * len(vectors)
        winners = (places @ self._centres.T).round(5).argmax(axis=1)
        return [self._backed(self._paths[at], v) for at, v in zip(winners, vectors, strict=True)]

    def _backed(self, concept: TaxonomyPath, vector: Floats) -> Assignment:
        cosines = self._vectors @ vector
        nearest = np.argsort(-cosines)[:_NEAREST_TERMS]
        agreeing = [at for at in nearest if self._known[at][1][0] == concept[0]]
        support = float(cosines[agreeing].sum()) / _NEAREST_TERMS
        return Assignment(concept, support, tuple(self._known[at][0] for at in agreeing))
