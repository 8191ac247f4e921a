"""Labelled pairs as a table of signal values."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from verifier.model.item import Kind
from verifier.rule import Pair, Rule
from verifier.scoring.chain import measure
from verifier.scoring.registry import signals_of
from verifier.scoring.weights import LANGUAGE_SIGNALS, Curve, Weights


@dataclass(frozen=True)
class Measurements:
    """The pairs of one set whose candidates are of one kind. NaN stands for no value.

    The same pairs measured `alone`, their wrong `look_alikes`, and a set that `is_abridged` from
    full texts to summaries are made up: they are fitted on, and never evaluated.
    """

    name: str
    kind: Kind
    values: dict[str, NDArray[np.float64]]
    relevant: NDArray[np.bool_]
    gated: NDArray[np.bool_]
    alone: "Measurements | None" = None
    look_alikes: "Measurements | None" = None
    is_abridged: bool = False

    def __len__(self) -> int:
        return len(self.relevant)

    def subset(self, rows: NDArray[np.bool_] | NDArray[np.intp]) -> "Measurements":
        values = {name: column[rows] for name, column in self.values.items()}
        return replace(self, values=values, relevant=self.relevant[rows], gated=self.gated[rows])

    def joined(self, made: "Measurements | None") -> "Measurements":
        if made is None:
            return self
        values = {
            name: np.append(column, made.values[name]) for name, column in self.values.items()
        }
        relevant, gated = np.append(self.relevant, made.relevant), np.append(self.gated, made.gated)
        return replace(self, values=values, relevant=relevant, gated=gated)

    @property
    def brevity(self) -> NDArray[np.float64]:
        """It is the value of a breakdown's prior row."""
        return np.nan_to_num(self.values.get(f"prior.{self.kind}", np.zeros(len(self))))

    @property
    def by_languages(self) -> dict[str, NDArray[np.bool_]]:
        """Which pairs are in English, within another language, and across two."""
        within, across = (
            ~np.isnan(self.values.get(LANGUAGE_SIGNALS + name, np.full(len(self), np.nan)))
            for name in ("within", "across")
        )
        return {"english": ~(within | across), "within": within, "across": across}

    def points(self, signal: str, curve: Curve) -> NDArray[np.float64]:
        full, brief = (np.interp(self.values[signal], curve.values, p) for p in curve.by_length)
        points = full + (brief - full) * self.brevity
        return np.where(np.isnan(self.values[signal]), 0, points.round(3))

    def scores(self, weights: Weights, without_rule: str = "") -> NDArray[np.float64]:
        ours = weights.kinds[self.kind]
        total = np.interp(self.brevity, (0, 1), ours.priors).round(3)
        for name, curve in ours.curves.items():
            if name in self.values and name.partition(".")[0] != without_rule:
                total += self.points(name, curve)
        return total.round(3)


def measure_pairs(
    name: str, labelled: Iterable[tuple[Pair, bool]], rules: list[Rule]
) -> Sequence[Measurements]:
    columns = {signal: column for column, signal in enumerate(signals_of(rules))}
    by_kind: dict[Kind, list[tuple[NDArray[np.float64], bool, bool]]] = {}
    for pair, relevant in labelled:
        values = np.append(np.full(len(columns), np.nan), pair.brevity)
        for rule in rules:
            for finding in measure(rule, pair):
                if finding.value is not None:
                    values[columns[f"{rule.name}.{finding.signal}"]] = round(finding.value, 4)
        gated = bool(pair.seed.profile.gate or pair.candidate.profile.gate)
        by_kind.setdefault(pair.candidate.profile.item.kind, []).append((values, relevant, gated))
    tables = []
    for kind, rows in by_kind.items():
        matrix, relevance, gates = map(np.array, zip(*rows, strict=True))
        named = dict(zip([*columns, f"prior.{kind}"], matrix.T, strict=True))
        tables.append(Measurements(name, kind, named, relevance, gates))
    return tables
