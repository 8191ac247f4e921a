"""What a rule is: a function from a pair to findings. Rules measure; weights are not their job."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from verifier.linguistics.words import Span, term
from verifier.profile import Profile


@dataclass(frozen=True, eq=False)
class Side:
    """A profile in the light of the corpus. The arrays follow the rows of `profile.terms`.

    `rarity` runs from 0, for a word in every item, to 1. `weights` has unit length. The crowd
    figures are how similar this item is to its near, but presumably unrelated, neighbours.
    """

    profile: Profile
    rarity: NDArray[np.float32]
    weights: NDArray[np.float32]
    crowd_wording: float
    crowd_meaning: float

    @cached_property
    def _rows(self) -> dict[int, int]:
        return {key: row for row, key in enumerate(self.profile.terms["key"].tolist())}

    def find(self, word: str) -> Span | None:
        """Where any form of the word stands most prominently."""
        row = self._rows.get(term(word))
        return None if row is None else self.span_at(row)

    def span_at(self, row: int) -> Span:
        _, start, length, *_ = self.profile.terms.item(row)
        return start, start + length

    def rarity_of(self, word: str) -> float:
        row = self._rows.get(term(word))
        return 0.0 if row is None else float(self.rarity.item(row))


@dataclass(frozen=True, eq=False)
class Pair:
    seed: Side
    candidate: Side

    @property
    def is_between_seeds(self) -> bool:
        return self.seed.profile.item.kind.is_seed == self.candidate.profile.item.kind.is_seed

    @property
    def directions(self) -> tuple[tuple[Side, Side], ...]:
        """Whose words to look for in whom: a caption's in the article, two articles' both ways."""
        if self.is_between_seeds:
            return (self.candidate, self.seed), (self.seed, self.candidate)
        return ((self.candidate, self.seed),)

    @cached_property
    def shared_terms(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The rows of the seed's and of the candidate's terms that are the same words."""
        return shared_rows(self.seed.profile.terms, self.candidate.profile.terms)


def shared_rows(
    a: NDArray[np.void], b: NDArray[np.void]
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    if not len(b):
        return np.empty(0, np.intp), np.empty(0, np.intp)
    places = np.searchsorted(b["key"], a["key"])
    rows = np.flatnonzero(b["key"].take(places, mode="clip") == a["key"])
    return rows, places[rows]


class Finding(Struct, frozen=True, gc=False):
    """`value` is None when the items do not say. `seed` and `candidate` are the evidence."""

    signal: str
    value: float | None
    reason: str
    seed: Sequence[Span] = ()
    candidate: Sequence[Span] = ()


@dataclass(frozen=True)
class Signal:
    """Whether higher values speak for a match or against it, and the value that earns nothing.

    `kin`, as "rule.signal", lends its curve where the labelled pairs never show this signal.
    `knots` are where its curve may bend; without them, fitting spaces them by quantile.
    """

    speaks: Literal["for", "against"]
    neutral: float = 0.0
    kin: str | None = None
    knots: tuple[float, ...] = ()


FOR, AGAINST = Signal("for"), Signal("against")

Measure = Callable[[Pair], Iterator[Finding]]


@dataclass(frozen=True)
class Rule:
    name: str
    signals: dict[str, Signal]
    measure: Measure


def rule(**signals: Signal) -> Callable[[Measure], Rule]:
    """Make a function a rule that yields these signals, each at most once."""
    return lambda measure: Rule(measure.__name__, signals, measure)


def listed(words: Iterable[str]) -> str:
    *others, last = dict.fromkeys(" ".join(word.split()) for word in words)
    return f"{', '.join(others)} and {last}" if others else last


def quoted(side: Side, spans: Iterable[Span]) -> str:
    return listed(f"“{side.profile.quote(span)}”" for span in spans)
