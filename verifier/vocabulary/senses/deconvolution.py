"""Finds exemplars, and writes a word or a document as a mixture of them."""

import warnings

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
from scipy.special import softmax
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from verifier.analysis.knowledge.packing import Floats, unit
from verifier.analysis.knowledge.senses import CONCENTRATION, MOST_SENSES

_USES_A_SENSE = 10
_CANDIDATES = 64
_ROUNDS = 6
_LOYALTY = 2.0  # how many uses an exemplar's own vector counts for
_SAME_SENSE = 0.65
_SMALLEST_SHARE = 0.01
_UNMIXING_ROUNDS = 40


def cluster(vectors: Floats, most: int) -> list[NDArray[np.intp]]:
    """The rows of each group of similar vectors."""
    means = KMeans(max(min(most, len(vectors)), 1), n_init=1, max_iter=30, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        labels = means.fit_predict(vectors)
    return [np.flatnonzero(labels == label) for label in np.unique(labels)]


def split_into_senses(uses: Floats, concepts: Floats) -> tuple[NDArray[np.intp], Floats, Floats]:
    """From the contexts of a word: its concepts, their shares, and its typical context in each."""
    count = min(MOST_SENSES, 1 + len(uses) // _USES_A_SENSE, len(concepts))
    anchors = concepts[_covering(uses @ concepts.T, count)]
    vectors = anchors
    for _ in range(_ROUNDS):
        belonging = softmax(CONCENTRATION * uses @ vectors.T, axis=1)
        vectors = unit(belonging.T @ uses + _LOYALTY * anchors)
    vectors, shares = _merged(vectors, belonging.mean(axis=0))
    kept = np.argsort(-shares)[: np.count_nonzero(shares >= _SMALLEST_SHARE)]
    _, nearest = linear_sum_assignment(vectors[kept] @ concepts.T, maximize=True)
    return nearest, shares[kept] / shares[kept].sum(), vectors[kept]


def unmix(distributions: Floats, exemplars: Floats) -> Floats:
    """For each row, the shares of the exemplars whose mixture makes it likeliest."""
    shares = np.full((len(distributions), len(exemplars)), 1 / len(exemplars), np.float32)
    for _ in range(_UNMIXING_ROUNDS):
        shares *= (distributions / (shares @ exemplars + 1e-9)) @ exemplars.T
        shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1e-9)
        shares[shares < 1e-6] = 0  # subnormal numbers are a hundred times slower
    return shares


def _covering(likeness: Floats, count: int) -> list[int]:
    """Columns, picked one by one for the rows that those before them explain worst."""
    candidates = np.argsort(-(np.maximum(likeness, 0) ** 4).sum(axis=0))[:_CANDIDATES]
    likeness = likeness[:, candidates]
    explained, picked = np.zeros((len(likeness), 1), np.float32), []
    for _ in range(count):
        best = np.maximum(likeness - explained, 0).sum(axis=0).argmax()
        explained = np.maximum(explained, likeness[:, [best]])
        picked.append(int(candidates[best]))
    return picked


def _merged(vectors: Floats, shares: Floats) -> tuple[Floats, Floats]:
    """Shades of one sense become one, the closest two first."""
    while len(vectors) > 1:
        likeness = np.triu(vectors @ vectors.T, 1)
        first, second = divmod(int(likeness.argmax()), len(vectors))
        if likeness[first, second] < _SAME_SENSE:
            break
        vectors[first] = unit(shares[[first, second]] @ vectors[[first, second]])
        shares[first] += shares[second]
        vectors, shares = np.delete(vectors, second, axis=0), np.delete(shares, second)
    return vectors, shares
