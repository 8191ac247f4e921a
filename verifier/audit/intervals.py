"""Rates and their 95% intervals, from audits that stand for different numbers of decisions."""

import math
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betaincinv, ndtri

Floats = NDArray[np.float64]

_TAIL = 0.025
_Z = float(ndtri(1 - _TAIL))
_RARE = 0.3
_QUANTILES = (np.arange(200) + 0.5) / 200


class Rate(NamedTuple):
    estimate: float
    low: float
    high: float


class Share(NamedTuple):
    """A weighted share, and the size of an unweighted sample that would be as exact."""

    value: float
    size: float

    @classmethod
    def of(
        cls, flags: ArrayLike, weights: ArrayLike, risks: ArrayLike | None = None
    ) -> Self | None:
        """`risks` say which flags were likelier beforehand. Without them the size is Kish's.

        Their gain is claimed only as far as the flags that did come up bear them out.
        """
        shares, flags = np.asarray(weights, float), np.asarray(flags, bool)
        if not (total := shares.sum()):
            return None
        shares = shares / total
        value, kish = min(float(shares[flags].sum()), 1.0), float(1 / (shares @ shares))
        if risks is None or value > _RARE:
            return cls(value, kish)
        level = (value * kish + 0.5) / (kish + 1)
        expected = np.minimum(np.asarray(risks) * level / (shares @ np.asarray(risks)), 0.5)
        variances = shares**2 @ (expected * (1 - expected)), shares**2 @ (flags - expected) ** 2
        return cls(value, float(level * (1 - level) / max(variances)))

    def rate(self, unseen: float = 1.0) -> Rate:
        """Agresti and Coull's interval, which keeps its coverage near 0 where Wilson's dips.

        Only the `unseen` share of the decisions is in doubt.
        """
        size = self.size + _Z**2
        centre = (self.value * self.size + _Z**2 / 2) / size
        margin = _Z * math.sqrt(centre * (1 - centre) / size)
        limits = max(centre - margin, 0.0), min(centre + margin, 1.0)
        low, high = (self.value + (limit - self.value) * math.sqrt(unseen) for limit in limits)
        return Rate(self.value, low, high)

    def opposite(self) -> "Share":
        return Share(1 - self.value, self.size)

    def at_most(self, confidence: ArrayLike) -> Floats:
        """Clopper and Pearson's exact upper limit."""
        hits, others = self.value * self.size, (1 - self.value) * self.size
        if others <= 0:
            return np.ones_like(confidence, float)
        return np.asarray(betaincinv(hits + 1, others, confidence))

    def at_least(self, confidence: ArrayLike) -> Floats:
        return 1 - self.opposite().at_most(confidence)


def miss_rate(wrong_passes: Share, passes: float, wrong_fails: Share, fails: float) -> Rate:
    """The share of the related pairs that FAILED, from each outcome's audits and its size.

    The limits meld the exact confidence distributions of the two shares.
    """
    right_passes = wrong_passes.opposite()

    def missed(of_fails: ArrayLike, of_passes: ArrayLike) -> Floats:
        lost, found = fails * np.asarray(of_fails), passes * np.asarray(of_passes)
        return np.asarray(lost / np.maximum(lost + found, np.finfo(float).tiny))

    lows = missed(wrong_fails.at_least(_QUANTILES)[:, None], right_passes.at_most(_QUANTILES))
    highs = missed(wrong_fails.at_most(_QUANTILES)[:, None], right_passes.at_least(_QUANTILES))
    return Rate(
        float(missed(wrong_fails.value, right_passes.value)),
        float(np.quantile(lows, _TAIL)),
        float(np.quantile(highs, 1 - _TAIL)),
    )
