"""How weights do on labelled pairs, and what each rule adds."""

from collections.abc import Sequence
from dataclasses import astuple

import numpy as np

from verifier.scoring.weights import Weights
from verifier.training.figures import Figures
from verifier.training.measurements import Measurements


def figures(table: Measurements, weights: Weights, without_rule: str = "") -> Figures:
    """Leaving a rule out drops its points; the other weights stay as they are."""
    scores = table.scores(weights, without_rule)
    passed = (scores >= weights.kinds[table.kind].threshold) & ~table.gated
    return Figures.of(table.relevant, scores, passed)


def mean_figures(
    tables: Sequence[Measurements], weights: Weights, without_rule: str = ""
) -> Figures:
    rows = [astuple(figures(table, weights, without_rule)) for table in tables]
    return Figures(*np.mean(rows, axis=0).tolist())
