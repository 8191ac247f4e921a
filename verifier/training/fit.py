"""Logistic regression on monotone piecewise-linear curves.

A curve is a sum of ramps, one between each two knots, whose heights cannot be negative. Each kind
has heights for full texts and for brief ones. All are fitted together, and a penalty on their
differences keeps any one from learning its sets' quirks.
"""

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import Bounds, minimize
from scipy.sparse.csgraph import laplacian
from scipy.special import expit

from verifier.errors import VerifierError
from verifier.model.item import Kind
from verifier.rule import Signal
from verifier.scoring.weights import LANGUAGE_SIGNALS, SHARE_WRONG, Curve, KindWeights, Weights
from verifier.training.measurements import Measurements

Floats = NDArray[np.float64]

_KNOT_QUANTILES = (0.01, 0.2, 0.4, 0.6, 0.8, 0.93, 0.99)
_FEWEST_VALUES = 100
_PAIRS_A_SET = 5000
_SHARE_OF_AN_ABRIDGED_SET = 0.1
_SIZE_PENALTY = 4.0
_BEND_PENALTY = 6.0
_KIND_PENALTY = 30.0
_LENGTH_PENALTY = 1.5
_SET_PENALTY = 30.0
_ABRIDGED_SET_PENALTY = 0.5
_PRIOR_PENALTY = 0.1
_SETS_MADE_SAFE = 0.75
_GAP, _ARCHIVE_DAYS = "time.published_apart", 30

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

        sign = self.signal.reach * (-1 if self.signal.speaks == "against" else 1)
        return sign * np.nan_to_num(climbed(values) - climbed(np.array([self.signal.neutral])))

    def curve(self, heights: Floats) -> Curve:
        """`heights` has a row for full texts, and one for brief ones."""
        full, brief = (heights[:, self.columns] @ self.basis(self.knots).T).round(3) + 0.0
        return Curve(tuple(self.knots.tolist()), tuple(full.tolist()), tuple(brief.tolist()))


def fit(sets: Sequence[Measurements], signals: dict[str, Signal]) -> Weights:
    """English pairs shape the curves, where there are enough. Other pairs then add their own."""
    sets = [_without_archive_photos(table.subset(~table.gated)) for table in sets]
    english = [_in_languages(table, english=True) for table in sets]
    is_enough = 2 * sum(map(len, english)) >= sum(map(len, sets))
    general = {name: s for name, s in signals.items() if not name.startswith(LANGUAGE_SIGNALS)}
    return with_other_languages(_fit(english if is_enough else sets, general), sets, signals)


def with_other_languages(
    weights: Weights, sets: Sequence[Measurements], signals: dict[str, Signal]
) -> Weights:
    """Adds the curves that make a score mean the same outside English. The rest stays as it is."""
    signals = {name: s for name, s in signals.items() if name.startswith(LANGUAGE_SIGNALS)}
    sets = [_in_languages(table, english=False) for table in sets if not table.is_abridged]
    real = [table.joined(table.alone) for table in sets if len(table)]
    sets = [table.joined(table.look_alikes) for table in real]
    if not (sets and (ramps := _place_knots(sets, signals))):
        return Weights.parse(weights.as_toml())
    kinds = [kind for kind in Kind if any(table.kind is kind for table in sets)]
    parameters = np.zeros(_design(sets, kinds, ramps).shape[1])
    for tables, may_rise in ((real, _any_signal), (sets, _tells_look_alikes)):
        given = np.concatenate([t.scores(weights, LANGUAGE_SIGNALS.rstrip(".")) for t in tables])
        parameters = _optimize(tables, kinds, ramps, parameters, may_rise, given)
    seen = _curves(sets, kinds, ramps, parameters[: -len(sets)].reshape(len(kinds), 2, -1))
    return replace(
        weights,
        kinds={
            kind: replace(ours, curves=ours.curves | _with_borrowed(kind, seen, signals))
            for kind, ours in weights.kinds.items()
        },
    )


def _without_archive_photos(table: Measurements) -> Measurements:
    """Editors do use old photos, so sets call them right. Attached unread, they would mislead."""
    if table.kind is not Kind.IMAGE or _GAP not in table.values:
        return table
    alone = table.alone and _without_archive_photos(table.alone)
    is_old = table.values[_GAP] > _ARCHIVE_DAYS
    return dataclasses.replace(table, alone=alone).subset(~(table.relevant & is_old))


def _in_languages(table: Measurements, *, english: bool) -> Measurements:
    """Its pairs that are all in English, or the others. Made-up ones likewise."""
    alone, look_alikes = (
        made and _in_languages(made, english=english) for made in (table.alone, table.look_alikes)
    )
    whole = dataclasses.replace(table, alone=alone, look_alikes=look_alikes)
    return whole.subset((table.by_languages["english"] == english) & ~table.gated)


def _any_signal(signal: Signal) -> bool:
    return True


def _tells_look_alikes(signal: Signal) -> bool:
    return signal.tells_look_alikes


def _fit(sets: Sequence[Measurements], signals: dict[str, Signal]) -> Weights:
    sets = [table for table in sets if len(table)]
    for kind in {table.kind for table in sets}:
        if len({label for table in sets if table.kind is kind for label in table.relevant}) < 2:
            raise VerifierError(f"Fitting needs both relevant and irrelevant pairs of kind {kind}.")
    kinds = [kind for kind in Kind if any(table.kind is kind for table in sets)]
    labelled, alone = sets, [table.joined(table.alone) for table in sets]
    sets = [table.joined(table.look_alikes) for table in alone]
    ramps = _place_knots(sets, signals)
    if not ramps:
        raise VerifierError(f"Fitting needs at least {_FEWEST_VALUES} labelled pairs.")
    parameters = _optimize(labelled, kinds, ramps)
    # Made-up pairs would bend every curve, so they may only steepen those that are about them.
    parameters = _optimize(alone, kinds, ramps, parameters, lambda signal: signal.stands_in)
    parameters = _optimize(sets, kinds, ramps, parameters, _tells_look_alikes)
    heights = parameters[: -len(sets)].reshape(len(kinds), 2, -1)
    seen = _curves(sets, kinds, ramps, heights)
    fitted = {
        kind: KindWeights(full, 0.0, _with_borrowed(kind, seen, signals), brief)
        for kind, (full, brief) in zip(kinds, heights[:, :, -1].round(3).tolist(), strict=True)
    }
    weights = _for_all_kinds(fitted)
    for kind in kinds:
        real = [table for table in labelled if table.kind is kind and not table.is_abridged]
        fitted[kind] = replace(fitted[kind], threshold=_threshold(real, weights))
    return _for_all_kinds(fitted)


def _curves(
    sets: Sequence[Measurements], kinds: list[Kind], ramps: dict[str, _Ramps], heights: Floats
) -> dict[Kind, dict[str, Curve]]:
    """Each kind's, for the signals that its own pairs show often enough."""
    return {
        kind: {
            name: ramp.curve(heights[row])
            for name, ramp in ramps.items()
            if len(_values([table for table in sets if table.kind is kind], name)) >= _FEWEST_VALUES
        }
        for row, kind in enumerate(kinds)
    }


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
    may_rise: Callable[[Signal], bool] = _any_signal,
    given: Floats | float = 0.0,
) -> Floats:
    """For each kind and length its ramps' heights and its prior; then an offset for each set.

    The offsets are thrown away. They take up a set's share of relevant pairs, which would
    otherwise be put down to accidents such as having no dates. `given` are points earned already.
    """
    # Each height's signal; None stands for the prior.
    owners = [*(ramp.signal for ramp in ramps.values() for _ in ramp.knots[1:]), None]
    cells, offsets = 2 * len(kinds), len(sets)
    if settled is None:
        lowest = np.append(
            [0 if owner else -np.inf for owner in owners] * cells, [-np.inf] * offsets
        )
        start, highest = np.zeros(len(lowest)), np.full(len(lowest), np.inf)
    else:
        is_free = [bool(owner and may_rise(owner)) for owner in owners] * cells
        if not any(is_free):
            return settled
        start = lowest = settled
        highest = np.where(is_free + [False] * offsets, np.inf, settled)

    design, penalty = _design(sets, kinds, ramps), _penalty(sets, kinds, ramps)
    relevant = np.concatenate([table.relevant for table in sets])
    shares = np.concatenate([np.full(len(table), _share(table)) for table in sets])
    # In units of like curvature, the search takes a fraction of the steps.
    unit = 1 / np.sqrt(shares @ design.power(2) / 100 + penalty.diagonal())

    def loss(scaled: Floats) -> tuple[float, Floats]:
        parameters = scaled * unit
        scores, pull = given + design @ parameters, penalty @ parameters
        misfit = shares @ (np.logaddexp(0, scores) - scores * relevant)
        gradient = (shares * (expit(scores) - relevant)) @ design + pull
        return misfit + parameters @ pull / 2, gradient * unit

    bounds, options = Bounds(lowest / unit, highest / unit), {"maxiter": 2000, "ftol": 1e-8}
    best: Floats = minimize(loss, start / unit, jac=True, bounds=bounds, options=options).x * unit
    return best


def _share(table: Measurements) -> float:
    """What each of its pairs counts for."""
    return min(_PAIRS_A_SET / len(table), 2) * (
        _SHARE_OF_AN_ABRIDGED_SET if table.is_abridged else 1
    )


def _design(
    sets: Sequence[Measurements], kinds: list[Kind], ramps: dict[str, _Ramps]
) -> sparse.csr_array:
    """A row for each pair, whose product with the parameters is its score."""
    rows = []
    for table, offset in zip(sets, np.eye(len(sets)), strict=True):
        ones, brevity = np.ones((len(table), 1)), table.brevity[:, None]
        basis = np.hstack([*(ramp.basis(table.values[name]) for name, ramp in ramps.items()), ones])
        own = sparse.csr_array(np.hstack([basis * (1 - brevity), basis * brevity]))
        by_kind = [own if kind is table.kind else sparse.csr_array(own.shape) for kind in kinds]
        rows.append(sparse.hstack([*by_kind, sparse.csr_array(ones * offset)], "csr"))
    return sparse.vstack(rows, "csr")


def _penalty(
    sets: Sequence[Measurements], kinds: list[Kind], ramps: dict[str, _Ramps]
) -> sparse.csr_array:
    """The quadratic form that keeps curves small, straight and near those of other kinds."""

    def tie(one: tuple[Kind, int], other: tuple[Kind, int]) -> float:
        (kind, length), (other_kind, other_length) = one, other
        if length != other_length:
            return _LENGTH_PENALTY if kind is other_kind else 0.0
        return _KIND_PENALTY

    cells = list(product(kinds, range(2)))
    ties = laplacian(np.array([[tie(one, other) for other in cells] for one in cells]))
    steps = [np.eye(len(ramp.knots) - 1) for ramp in ramps.values()]
    shapes = [_SIZE_PENALTY * s + _BEND_PENALTY * np.diff(s) @ np.diff(s).T for s in steps]
    own = sparse.block_diag([*shapes, np.zeros((1, 1))])
    tied = sparse.diags_array([1.0] * sum(map(len, steps)) + [_PRIOR_PENALTY / _KIND_PENALTY])
    curves = sparse.kron(np.eye(len(cells)), own) + sparse.kron(ties, tied)
    # Abridged sets shape the curves, and leave the priors to real ones.
    offsets = [_ABRIDGED_SET_PENALTY if table.is_abridged else _SET_PENALTY for table in sets]
    return sparse.csr_array(sparse.block_diag([curves, np.diag(offsets)]))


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
    return Weights.of(kinds)


def _threshold(sets: Sequence[Measurements], weights: Weights) -> float:
    """One that is strict enough for three sets in four, since new publishers are seldom easier."""
    needed = [_lowest_safe(table.scores(weights), table.relevant) for table in sets]
    return round(float(np.quantile(needed, _SETS_MADE_SAFE)), 1) + 0.0


def _lowest_safe(scores: Floats, relevant: NDArray[np.bool_]) -> float:
    """Never below even odds. The edge is soft, so that no single pair decides."""
    thresholds = np.linspace(0, 4, 41)
    passes = expit(4 * (scores - thresholds[:, None]))
    # Some sets count acceptable matches as wrong. Their surest pairs show how many.
    surest = np.argsort(-scores)[: relevant.sum() // 3 + 1]
    wrong = passes @ ~relevant / passes.sum(axis=1) - np.mean(~relevant[surest])
    return float(thresholds[wrong <= SHARE_WRONG].min(initial=thresholds[-1]))
