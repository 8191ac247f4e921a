"""Adjusts given weights to a few hundred labels, which are too few to fit curves afresh.

Each curve keeps its shape and is stretched or shrunk, and the prior moves. A Gaussian penalty
holds every change near zero, so the weights move only as far as the labels insist.
"""

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from verifier.scoring.weights import Curve, KindWeights
from verifier.training.measurements import Measurements

Floats = NDArray[np.float64]

# Standard deviations, in points: of a curve's range, and of the other changes.
_RANGE_SPREAD = 0.3
_RANGE_SPREAD_A_POINT = 0.25
_SMALLEST_RANGE = 0.01
_PRIOR_SPREAD = 0.7
_FAVOUR_SPREAD = 5.0
_LABELS_HALF_TRUSTED = 50


def refit(start: KindWeights, table: Measurements, picked: Floats | None = None) -> KindWeights:
    """`picked` marks the pairs that an editor chose to judge: 1 if they had passed, -1 if failed.

    Editors mostly pick mistakes, so that taken at face value their verdicts would turn the weights
    upside down. How much they favour mistakes is therefore fitted too, and thrown away.
    """
    picked = (np.zeros(len(table)) if picked is None else picked)[~table.gated]
    table = table.subset(~table.gated)
    ranges = {name: np.ptp(curve.by_length) for name, curve in start.curves.items()}
    points = {
        name: table.points(name, curve)
        for name, curve in start.curves.items()
        if name in table.values and ranges[name] >= _SMALLEST_RANGE
    }
    points = {name: column for name, column in points.items() if column.any()}
    if not points:
        return start
    scores = np.interp(table.brevity, (0, 1), start.priors) + sum(points.values())
    # Stretching about the labelled pairs' mean leaves their level to the prior alone.
    means = np.array([column.mean() for column in points.values()])
    design = np.column_stack([*points.values(), np.ones(len(table)), -picked])
    design[:, :-2] -= means
    stretch_spreads = [_RANGE_SPREAD / ranges[name] + _RANGE_SPREAD_A_POINT for name in points]
    spreads = np.array([*stretch_spreads, _PRIOR_SPREAD, _FAVOUR_SPREAD])
    # A handful of labels says more about those pairs than about all the others.
    spreads[:-1] *= np.sqrt(len(table) / (len(table) + _LABELS_HALF_TRUSTED))
    design *= spreads

    def loss(changes: Floats) -> tuple[float, Floats]:
        moved = scores + design @ changes
        misfit = (np.logaddexp(0, moved) - moved * table.relevant).sum()
        return misfit + changes @ changes / 2, (expit(moved) - table.relevant) @ design + changes

    # A curve may go flat, but not turn over.
    bounds = [*((-1 / spread, None) for spread in stretch_spreads), (None, None), (0, None)]
    *stretches, shift, _ = (
        spreads * minimize(loss, np.zeros(len(spreads)), jac=True, bounds=bounds).x
    )
    curves = {
        name: _stretched(start.curves[name], max(1 + stretch, 0))
        for name, stretch in zip(points, stretches, strict=True)
    }
    prior, brief_prior = (round(float(p + shift - means @ stretches), 3) for p in start.priors)
    has_two = start.brief_prior is not None
    return KindWeights(
        prior, start.threshold, start.curves | curves, brief_prior if has_two else None
    )


def _stretched(curve: Curve, factor: float) -> Curve:
    full, brief = (tuple(round(float(factor * p), 3) + 0.0 for p in ps) for ps in curve.by_length)
    return replace(curve, points=full, brief_points=curve.brief_points and brief)
