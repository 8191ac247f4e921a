"""The concept network: concepts are linked by the words that they share."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from verifier.analysis.knowledge.senses import Senses


class Association(NamedTuple):
    concept: int
    strength: float
    gloss: str


class Network:
    def __init__(self, senses: Senses) -> None:
        self._senses = senses
        mixtures = senses.semantic
        shape = len(senses.space.words), len(mixtures.exemplars)
        shares = sparse.csr_array((mixtures.shares, mixtures.parts, mixtures.starts), shape)
        self._words_of = normalize(shares.T.tocsr())

    def links(self, concept: int, most: int = 5) -> list[Association]:
        """The strongest first. Strength runs up to 1, for like concepts of the same words."""
        shared = (self._words_of @ self._words_of[[concept]].T).toarray()[:, 0]
        # A few rare words are shared by chance; that the two are alike shows it to be no chance.
        likeness = (1 + self._senses.concept_vectors @ self._senses.concept_vectors[concept]) / 2
        strengths = shared**0.25 * likeness**2 * self._senses.is_subject
        strengths[concept] = 0
        return [
            Association(other, float(strengths[other]), self._senses.semantic.gloss(other))
            for other in np.argsort(-strengths)[:most].tolist()
            if strengths[other] > 0
        ]
