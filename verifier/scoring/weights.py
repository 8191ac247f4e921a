"""The weights file: for each kind of candidate, a prior, a threshold and a curve a signal."""

import json
import tomllib
from bisect import bisect_right
from itertools import pairwise
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from verifier.errors import VerifierError
from verifier.model.item import Kind

SHIPPED = Path(__file__).parent / "weights.toml"

_Number = Annotated[float, Meta(ge=-1e9, le=1e9)]
_HEADER = """\
# Points are log-odds. A pair's score is the prior plus each signal's points, read off its curve:
# straight lines between the knots, level beyond the ends. `verifier fit` writes this file.
format = 1
"""


class Curve(Struct, frozen=True, forbid_unknown_fields=True):
    values: tuple[_Number, ...]
    points: tuple[_Number, ...]
    borrowed_from: str | None = None

    def __post_init__(self) -> None:
        if not self.values or len(self.values) != len(self.points):
            raise ValueError("a curve needs as many points as values, and at least one")
        if any(a >= b for a, b in pairwise(self.values)):
            raise ValueError("a curve's values must rise")
        if sorted(self.points) not in (list(self.points), list(reversed(self.points))):
            raise ValueError("a curve's points must only rise or only fall")

    def at(self, value: float) -> float:
        above = bisect_right(self.values, value)
        if above in (0, len(self.values)):
            return self.points[max(above - 1, 0)]
        low, high = self.values[above - 1], self.values[above]
        share = (value - low) / (high - low)
        return self.points[above - 1] * (1 - share) + self.points[above] * share


class KindWeights(Struct, frozen=True, forbid_unknown_fields=True):
    prior: _Number
    threshold: _Number
    curves: dict[str, Curve]
    borrowed_from: Kind | None = None


class Weights(Struct, frozen=True, forbid_unknown_fields=True):
    format: Annotated[int, Meta(ge=1, le=1)]
    kinds: dict[Kind, KindWeights]

    def __post_init__(self) -> None:
        if missing := [kind for kind in Kind if kind not in self.kinds]:
            raise ValueError(f"there are no weights for the kind {missing[0]}")

    @classmethod
    def load(cls, path: Path = SHIPPED) -> "Weights":
        try:
            return cls.parse(path.read_text("utf-8-sig"))
        except (OSError, ValueError) as error:
            raise VerifierError(f"Cannot use the weights {path}: {error}") from error

    @classmethod
    def parse(cls, text: str) -> "Weights":
        return msgspec.convert(tomllib.loads(text), cls)

    def as_toml(self) -> str:
        """A curve to a line, so that the file can be read and diffed."""
        lines = [_HEADER]
        for kind, weights in self.kinds.items():
            scalars = _assignments(weights, without="curves")
            lines += [f"[kinds.{kind}]", *scalars, "", f"[kinds.{kind}.curves]"]
            for name, curve in weights.curves.items():
                lines.append(f"{json.dumps(name)} = {{ {', '.join(_assignments(curve))} }}")
            lines.append("")
        return "\n".join(lines)


def _assignments(table: Struct, without: str = "") -> list[str]:
    fields = msgspec.structs.asdict(table).items()
    return [f"{key} = {json.dumps(v)}" for key, v in fields if v is not None and key != without]
