"""Audits go where they tell most: to the decisions that the score is least sure of."""

import math
from bisect import bisect_right
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit

_EDGES = (-4.0, -2.0, 2.0, 4.0)
BANDS = tuple(pairwise((-math.inf, *_EDGES, math.inf)))
# However sure a score is, editors disagree with some pairs.
_LEAST_RISK = 0.02


def band_of(score: float) -> tuple[float, float]:
    return BANDS[bisect_right(_EDGES, score)]


def risk_of(scores: ArrayLike, *, passed: bool = True) -> NDArray[np.float64]:
    """How likely an audit is to find each outcome wrong, by its score alone."""
    doubt = expit(np.multiply(scores, -1 if passed else 1))
    return np.asarray(_LEAST_RISK + (1 - 2 * _LEAST_RISK) * doubt)


def interest_of(scores: ArrayLike, *, passed: bool = True) -> NDArray[np.float64]:
    """In proportion to this, audits give the narrowest interval (Neyman's allocation)."""
    risk = risk_of(scores, passed=passed)
    return np.sqrt(risk * (1 - risk))
