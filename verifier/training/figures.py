"""How good scores are, against labels."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.metrics import average_precision_score, precision_recall_curve

_RECALL = 0.8
_CALIBRATION_BINS = 10


@dataclass(frozen=True)
class Figures:
    """`fp80` is the share of wrong pairs among those passed when 80% of the right ones pass."""

    fp80: float
    ap: float
    fp: float
    recall: float
    f1: float
    ece: float

    @classmethod
    def of(
        cls, relevant: NDArray[np.bool_], scores: NDArray[np.float64], passed: NDArray[np.bool_]
    ) -> "Figures":
        precisions, recalls, _ = precision_recall_curve(relevant, scores)
        right = int((relevant & passed).sum())
        return cls(
            fp80=1 - float(precisions[recalls >= _RECALL].max()),
            ap=float(average_precision_score(relevant, scores)),
            fp=float(passed.sum() - right) / max(int(passed.sum()), 1),
            recall=right / int(relevant.sum()),
            f1=2 * right / int(relevant.sum() + passed.sum()),
            ece=_calibration_error(relevant, expit(scores)),
        )


def _calibration_error(relevant: NDArray[np.bool_], probabilities: NDArray[np.float64]) -> float:
    """How far stated probabilities are from observed shares, over bins of equal width."""
    bins = np.minimum(probabilities * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, probabilities - relevant)).sum() / len(relevant))
