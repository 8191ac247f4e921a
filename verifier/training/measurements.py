"""Labelled pairs as a table of signal values."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from verifier.model.item import Kind
from verifier.rule import Pair, Rule
from verifier.scoring.chain import measure
from verifier.scoring.registry import signals_of
from verifier.scoring.weights import Weights


@dataclass(frozen=True)
class Measurements:
    """The pairs of one set whose candidates are of one kind. NaN stands for no value.

    `look_alikes` are wrong pairs made from these: they are fitted on, and never evaluated.
    """

    name: str
    kind: Kind
    values: dict[str, NDArray[np.float64]]
    relevant: NDArray[np.bool_]
    gated: NDArray[np.bool_]
    look_alikes: "Measurements | None" = None

    def __len__(self) -> int:
        return len(self.relevant)

    def subset(self, rows: NDArray[np.bool_] | NDArray[np.intp]) -> "Measurements":
        values = {name: column[rows] for name, column in self.values.items()}
        return Measurements(
            self.name, self.kind, values, self.relevant[rows], self.gated[rows], self.look_alikes
        )

    def with_look_alikes(self) -> "Measurements":
        if (made := self.look_alikes) is None:
            return self
        values = {
            name: np.append(column, made.values[name]) for name, column in self.values.items()
        }
        labels = np.append(self.relevant, made.relevant), np.append(self.gated, made.gated)
        return Measurements(self.name, self.kind, values, *labels)

    def scores(self, weights: Weights, without_rule: str = "") -> NDArray[np.float64]:
        ours = weights.kinds[self.kind]
        total = np.full(len(self), ours.prior)
        for name, curve in ours.curves.items():
            if name in self.values and name.partition(".")[0] != without_rule:
                points = np.interp(self.values[name], curve.values, curve.points)
                total += np.where(np.isnan(self.values[name]), 0, points.round(3))
        return total.round(3)


def measure_pairs(
    name: str, labelled: Iterable[tuple[Pair, bool]], rules: list[Rule]
) -> Sequence[Measurements]:
    columns = {signal: column for column, signal in enumerate(signals_of(rules))}
    by_kind: dict[Kind, list[tuple[NDArray[np.float64], bool, bool]]] = {}
    for pair, relevant in labelled:
        values = np.full(len(columns), np.nan)
        for rule in rules:
            for finding in measure(rule, pair):
                if finding.value is not None:
                    values[columns[f"{rule.name}.{finding.signal}"]] = round(finding.value, 4)
        gated = bool(pair.seed.profile.gate or pair.candidate.profile.gate)
        by_kind.setdefault(pair.candidate.profile.item.kind, []).append((values, relevant, gated))
    tables = []
    for kind, rows in by_kind.items():
        matrix, relevance, gates = map(np.array, zip(*rows, strict=True))
        tables.append(
            Measurements(name, kind, dict(zip(columns, matrix.T, strict=True)), relevance, gates)
        )
    return tables
