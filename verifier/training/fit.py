"""Logistic regression on monotone piecewise-linear curves.

A curve is a sum of ramps, one between each two knots, whose heights cannot be negative. Kinds are
fitted together, and a penalty on their differences lets one with few pairs lean on its kin.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from verifier.errors import VerifierError
from verifier.model.item import Kind
from verifier.rule import Signal
from verifier.scoring.weights import Curve, KindWeights, Weights
from verifier.training.measurements import Measurements

Floats = NDArray[np.float64]

_KNOT_QUANTILES = (0.01, 0.2, 0.4, 0.6, 0.8, 0.93, 0.99)
_FEWEST_VALUES = 100
_PAIRS_A_SET = 2000
_EXPECTED_RANGE = 0.6
_SMALLEST_RANGE = 0.06
_SIZE_PENALTY = 1.0
_BEND_PENALTY = 2.0
_KIN_PENALTY = 12.0
_STRANGER_PENALTY = 0.3
_SET_PENALTY = 60.0
_F1_GIVEN_UP = {Kind.ABSTRACT: 0.006}

# Whom each kind borrows from, nearest first.
_KIN = {
    Kind.ARTICLE: (Kind.ABSTRACT, Kind.BLOG, Kind.COMMENT, Kind.IMAGE, Kind.VIDEO),
    Kind.ABSTRACT: (Kind.ARTICLE, Kind.BLOG, Kind.COMMENT, Kind.IMAGE, Kind.VIDEO),
    Kind.BLOG: (Kind.ARTICLE, Kind.ABSTRACT, Kind.COMMENT, Kind.IMAGE, Kind.VIDEO),
    Kind.COMMENT: (Kind.VIDEO, Kind.IMAGE, Kind.ABSTRACT, Kind.ARTICLE, Kind.BLOG),
    Kind.IMAGE: (Kind.VIDEO, Kind.ARTICLE, Kind.ABSTRACT, Kind.COMMENT, Kind.BLOG),
    Kind.VIDEO: (Kind.IMAGE, Kind.ARTICLE, Kind.ABSTRACT, Kind.COMMENT, Kind.BLOG),
}


@dataclass(frozen=True)
class _Ramps:
    signal: Signal
    knots: Floats
    columns: slice

    def basis(self, values: Floats) -> Floats:
        """Each ramp's share of the way up at each value, counted from the neutral value."""

        def climbed(at: Floats) -> Floats:
            return np.clip((at[:, None] - self.knots[:-1]) / np.diff(self.knots), 0, 1)

        sign = self.signal.reach * (1 if self.signal.speaks == "for" else -1)
        return sign * np.nan_to_num(climbed(values) - climbed(np.array([self.signal.neutral])))

    def curve(self, heights: Floats) -> Curve:
        points = (self.basis(self.knots) @ heights[self.columns]).round(3) + 0.0
        return Curve(tuple(self.knots.tolist()), tuple(points.tolist()))


def fit(sets: Sequence[Measurements], signals: dict[str, Signal]) -> Weights:
    sets = [table.subset(~table.gated) for table in sets]
    for kind in {table.kind for table in sets}:
        if len({label for table in sets if table.kind is kind for label in table.relevant}) < 2:
            raise VerifierError(f"Fitting needs both relevant and irrelevant pairs of kind {kind}.")
    sets = [table for table in sets if len(table)]
    kinds = [kind for kind in Kind if any(table.kind is kind for table in sets)]
    labelled, sets = sets, [table.with_look_alikes() for table in sets]
    ramps = _place_knots(sets, signals)
    if not ramps:
        raise VerifierError(f"Fitting needs at least {_FEWEST_VALUES} labelled pairs.")
    parameters = _optimize(labelled, kinds, ramps)
    # Made-up pairs would bend every curve, so they may only steepen those that tell them apart.
    parameters = _optimize(sets, kinds, ramps, settled=parameters)
    heights, priors = np.split(parameters[: -len(sets)], [-len(kinds)])
    heights = heights.reshape(len(kinds), -1)

    seen = {
        kind: {
            name: ramp.curve(heights[row])
            for name, ramp in ramps.items()
            if len(_values([table for table in sets if table.kind is kind], name)) >= _FEWEST_VALUES
        }
        for row, kind in enumerate(kinds)
    }
    fitted = {
        kind: KindWeights(round(float(prior), 3), 0.0, _with_borrowed(kind, seen, signals))
        for kind, prior in zip(kinds, priors, strict=True)
    }
    weights = _for_all_kinds(fitted)
    for kind in kinds:
        threshold = _best_threshold([table for table in labelled if table.kind is kind], weights)
        fitted[kind] = replace(fitted[kind], threshold=threshold)
    return _for_all_kinds(fitted)


def _values(sets: Sequence[Measurements], name: str) -> Floats:
    values = np.concatenate([table.values[name] for table in sets])
    return np.extract(~np.isnan(values), values)


def _place_knots(sets: Sequence[Measurements], signals: dict[str, Signal]) -> dict[str, _Ramps]:
    ramps, width = {}, 0
    for name, signal in signals.items():
        if len(values := _values(sets, name)) < _FEWEST_VALUES:
            continue
        quantiles = np.quantile(values, _KNOT_QUANTILES, method="nearest")
        knots = np.unique(
            [signal.neutral, *(signal.knots or [float(f"{q:.2g}") for q in quantiles])]
        )
        if len(knots) > 1:
            ramps[name] = _Ramps(signal, knots, slice(width, width + len(knots) - 1))
            width += len(knots) - 1
    return ramps


def _optimize(
    sets: Sequence[Measurements],
    kinds: list[Kind],
    ramps: dict[str, _Ramps],
    settled: Floats | None = None,
) -> Floats:
    """Each kind's ramp heights, then each kind's prior, then an offset for each set.

    The offsets are thrown away. They take up a set's share of relevant pairs, which would
    otherwise be put down to accidents such as having no dates.
    """
    designs = [
        np.hstack([r.basis(table.values[name]) for name, r in ramps.items()]) for table in sets
    ]
    steps = [len(ramp.knots) - 1 for ramp in ramps.values()]
    expected = np.concatenate([np.full(count, _EXPECTED_RANGE / count) for count in steps])
    is_same_curve = np.diff(np.repeat(np.arange(len(steps)), steps)) == 0
    size = len(kinds) * len(expected)

    def loss(parameters: Floats) -> tuple[float, Floats]:
        gradient = np.zeros_like(parameters)
        heights, priors, offsets = np.split(parameters, [size, size + len(kinds)])
        d_heights, d_priors, d_offsets = np.split(gradient, [size, size + len(kinds)])
        heights, d_heights = heights.reshape(len(kinds), -1), d_heights.reshape(len(kinds), -1)
        total = 0.0
        for number, (table, design) in enumerate(zip(sets, designs, strict=True)):
            row, weight = kinds.index(table.kind), min(_PAIRS_A_SET / len(table), 2)
            scores = design @ heights[row] + priors[row] + offsets[number]
            total += weight * float((np.logaddexp(0, scores) - scores * table.relevant).sum())
            errors = weight * (expit(scores) - table.relevant)
            d_heights[row] += errors @ design
            d_priors[row] += errors.sum()
            d_offsets[number] += errors.sum()

        def penalize(strength: float, excess: Floats) -> Floats:
            nonlocal total
            total += strength * float((excess**2).sum()) / 2
            return strength * excess

        d_offsets += penalize(_SET_PENALTY, offsets)
        d_heights += penalize(_SIZE_PENALTY, heights - expected)
        bends = penalize(_BEND_PENALTY, np.diff(heights) * is_same_curve)
        d_heights[:, 1:] += bends
        d_heights[:, :-1] -= bends
        for a, b in combinations(range(len(kinds)), 2):
            strength = _KIN_PENALTY if kinds[a].is_seed == kinds[b].is_seed else _STRANGER_PENALTY
            pull = penalize(strength, heights[a] - heights[b])
            d_heights[a] += pull
            d_heights[b] -= pull
        return total, gradient

    # Overlapping signals can stand in for each other; the floor leaves each of them a small say.
    floors = np.tile(expected * _SMALLEST_RANGE / _EXPECTED_RANGE, len(kinds))
    bounds = [(floor, None) for floor in floors] + [(None, None)] * (len(kinds) + len(sets))
    if settled is not None:
        tells = [ramp.signal.tells_look_alikes for ramp in ramps.values()]
        is_free = np.append(
            np.tile(np.repeat(tells, steps), len(kinds)), [False] * (len(bounds) - size)
        )
        if not is_free.any():
            return settled
        bounds = [(x, None if free else x) for x, free in zip(settled, is_free, strict=True)]
    options = {"maxiter": 2000, "maxcor": 30, "ftol": 1e-8}
    start = np.zeros(len(bounds)) if settled is None else settled
    best: Floats = minimize(loss, start, jac=True, bounds=bounds, options=options).x
    return best


def _with_borrowed(
    kind: Kind, seen: dict[Kind, dict[str, Curve]], signals: dict[str, Signal]
) -> dict[str, Curve]:
    """A curve for every signal: this kind's own, a near kind's, or its kin signal's."""
    curves = {}
    for name, signal in signals.items():
        lenders = [
            (k, n) for n in (name, signal.kin) for k in (kind, *_KIN[kind]) if n in seen.get(k, {})
        ]
        if not lenders:
            curves[name] = Curve((signal.neutral,), (0.0,))
            continue
        lender, lent = lenders[0]
        is_own = (lender, lent) == (kind, name)
        curves[name] = replace(
            seen[lender][lent or name], borrowed_from=None if is_own else f"{lender}: {lent}"
        )
    return curves


def _for_all_kinds(fitted: dict[Kind, KindWeights]) -> Weights:
    kinds = {}
    for kind in Kind:
        lender = next(near for near in (kind, *_KIN[kind]) if near in fitted)
        kinds[kind] = replace(fitted[lender], borrowed_from=None if lender is kind else lender)
    return Weights(format=1, kinds=kinds)


def _best_threshold(sets: Sequence[Measurements], weights: Weights) -> float:
    """The threshold with the best mean F1, with soft edges so that no single pair decides.

    In a stream, short texts meet far more near misses than a labelled set holds; for them, a
    little F1 is given up for precision.
    """
    thresholds = np.linspace(-1.5, 1.5, 31)
    f1 = np.zeros(len(thresholds))
    for table in sets:
        passes = expit(4 * (table.scores(weights) - thresholds[:, None]))
        f1 += 2 * (passes @ table.relevant) / (passes.sum(axis=1) + table.relevant.sum())
    return (
        round(
            float(thresholds[f1 >= f1.max() - _F1_GIVEN_UP.get(sets[0].kind, 0) * len(sets)].max()),
            1,
        )
        + 0.0
    )
