"""The weights file: for each kind of candidate, a prior, a threshold and a curve a signal.

It also holds the numbers of `tuning`.
"""

import json
import tomllib
from bisect import bisect_right
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from verifier.errors import VerifierError
from verifier.model.item import Kind
from verifier.scoring.tuning import Number, Search, SecondLook, Stories, Threads

SHIPPED = Path(__file__).parent / "weights.toml"
# The signals that calibrate pairs which are not all English, and that no other pair has.
LANGUAGE_SIGNALS = "languages."
FROM_SHIPPED = "shipped"
# The share of wrong links that thresholds are set for, and that ops are warned above.
SHARE_WRONG = 0.05

FORMAT = 3

_LATER_SIGNALS = (
    (LANGUAGE_SIGNALS,),
    ("coverage.ties", "coverage.outranked", "coverage.timely"),
    ("time.recycled",),
)
_TUNING = "search", "second_look", "stories", "threads"
_HEADER = """\
# Points are log-odds. A pair's score is the prior plus each signal's points, read off its curve:
# straight lines between the knots, level beyond the ends. `prior` and `points` are for full texts,
# their `brief_` twins for headlines and summaries; texts in between get a blend of the two.
# `verifier fit` writes this file."""


class Curve(Struct, frozen=True, forbid_unknown_fields=True):
    """Without `brief_points`, a value earns the same however much text there is."""

    values: tuple[Number, ...]
    points: tuple[Number, ...]
    brief_points: tuple[Number, ...] | None = None
    borrowed_from: str | None = None

    def __post_init__(self) -> None:
        if any(a >= b for a, b in pairwise(self.values)):
            raise ValueError("a curve's values must rise")
        for points in self.by_length:
            if not points or len(points) != len(self.values):
                raise ValueError("a curve needs as many points as values, and at least one")
            if sorted(points) not in (list(points), list(reversed(points))):
                raise ValueError("a curve's points must only rise or only fall")

    @property
    def by_length(self) -> tuple[tuple[float, ...], tuple[float, ...]]:
        """The points for full texts, and for brief ones."""
        return self.points, self.points if self.brief_points is None else self.brief_points

    def at(self, value: float, brevity: float = 0.0) -> float:
        above = bisect_right(self.values, value)
        low, high = max(above - 1, 0), min(above, len(self.values) - 1)
        step = self.values[high] - self.values[low]
        share = (value - self.values[low]) / step if step else 0.0
        full, brief = self.by_length
        return _blend(
            _blend(full[low], full[high], share), _blend(brief[low], brief[high], share), brevity
        )


class KindWeights(Struct, frozen=True, forbid_unknown_fields=True):
    prior: Number
    threshold: Number
    curves: dict[str, Curve]
    brief_prior: Number | None = None
    borrowed_from: Kind | None = None

    @property
    def priors(self) -> tuple[float, float]:
        """For full texts, and for brief ones."""
        return self.prior, self.prior if self.brief_prior is None else self.brief_prior

    def prior_at(self, brevity: float) -> float:
        return round(_blend(*self.priors, brevity), 3) + 0.0

    def points(self, signal: str, value: float | None, brevity: float) -> float:
        curve = self.curves.get(signal)
        return round(curve.at(value, brevity), 3) + 0.0 if curve and value is not None else 0.0


class Weights(Struct, frozen=True, forbid_unknown_fields=True):
    format: Annotated[int, Meta(ge=1, le=FORMAT)]
    kinds: dict[Kind, KindWeights]
    search: Search
    second_look: SecondLook
    stories: Stories
    threads: Threads

    def __post_init__(self) -> None:
        if missing := [kind for kind in Kind if kind not in self.kinds]:
            raise ValueError(f"there are no weights for the kind {missing[0]}")

    @classmethod
    def of(cls, kinds: dict[Kind, KindWeights]) -> "Weights":
        """With the shipped tuning."""
        return msgspec.structs.replace(msgspec.convert(_shipped(), cls), kinds=kinds)

    @classmethod
    def load(cls, path: Path = SHIPPED) -> "Weights":
        try:
            return cls.parse(path.read_text("utf-8-sig"))
        except (OSError, ValueError) as error:
            raise VerifierError(f"Cannot use the weights {path}: {error}") from error

    @classmethod
    def parse(cls, text: str) -> "Weights":
        """Tuning that a file lacks is the shipped, and so are the curves of later signals."""
        given = tomllib.loads(text)
        for name in _TUNING:
            if isinstance(table := given.get(name, {}), dict):
                given[name] = _shipped()[name] | table
        weights = msgspec.structs.replace(msgspec.convert(given, cls), format=FORMAT)
        for kind, ours in weights.kinds.items():
            for later in _LATER_SIGNALS:
                if not any(name.startswith(later) for name in ours.curves):
                    ours.curves.update(_shipped_curves(kind, later))
        return weights

    def as_toml(self) -> str:
        """A curve to a line, so that the file can be read and diffed."""
        lines = [_HEADER, f"format = {self.format}", ""]
        for name in _TUNING:
            lines += [f"[{name}]", *_assignments(getattr(self, name)), ""]
        for kind, weights in self.kinds.items():
            scalars = _assignments(weights, without="curves")
            lines += [f"[kinds.{kind}]", *scalars, "", f"[kinds.{kind}.curves]"]
            for name, curve in weights.curves.items():
                lines.append(f"{json.dumps(name)} = {{ {', '.join(_assignments(curve))} }}")
            lines.append("")
        return "\n".join(lines)


@cache
def _shipped() -> dict[str, Any]:
    return tomllib.loads(SHIPPED.read_text("utf-8"))


@cache
def _shipped_curves(kind: Kind, prefixes: tuple[str, ...]) -> dict[str, Curve]:
    return {
        name: msgspec.convert(curve | {"borrowed_from": FROM_SHIPPED}, Curve)
        for name, curve in _shipped()["kinds"][kind]["curves"].items()
        if name.startswith(prefixes)
    }


def _blend(one: float, other: float, share: float) -> float:
    return one + (other - one) * share


def _assignments(table: Struct, without: str = "") -> list[str]:
    fields = msgspec.structs.asdict(table).items()
    return [f"{key} = {json.dumps(v)}" for key, v in fields if v is not None and key != without]
