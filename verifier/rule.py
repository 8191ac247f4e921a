"""What a rule is: a function from a pair to findings. Rules measure; weights are not their job."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from verifier.linguistics.words import Span, term
from verifier.model.profile import Profile, Zone


class Neighbourhood(Struct, frozen=True):
    """How similar an item is, by one measure, to the recent seeds of the corpus.

    `nearest` are columns of `similarities`, with levels discounted for distance in time. Where
    the corpus is too small or flooded, a `usual` level stands in, for the share `1 - trust`.
    """

    similarities: NDArray[np.float32]
    nearest: list[tuple[int, float]]
    column: int | None
    usual: float
    ceiling: float
    trust: float

    def rival(self, other: "Neighbourhood") -> float:
        """The best neighbour from another story: one nearer to this item than to the other."""
        level = self.nearest[-1][1] if self.nearest else self.usual
        for column, similarity in self.nearest:
            if column != other.column and other.similarities.item(column) < similarity:
                level = similarity
                break
        return self.usual + self.trust * (min(level, self.ceiling) - self.usual)


@dataclass(frozen=True, eq=False)
class Side:
    """A profile in the light of the corpus. The arrays follow the rows of `profile.terms`.

    `rarity` runs from 0, for a word in every item, to 1. A product of two `weights` is a cosine.
    """

    profile: Profile
    rarity: NDArray[np.float32]
    weights: NDArray[np.float32]
    by_wording: Neighbourhood
    by_meaning: Neighbourhood

    @cached_property
    def rows(self) -> dict[int, int]:
        """Each term key's row."""
        return dict(zip(self.profile.terms["key"].tolist(), count()))

    @cached_property
    def lead_shares(self) -> NDArray[np.float64]:
        """Each term's share of what the headline and lead say; rare words say more."""
        return self._shares(Zone.LEAD)

    @cached_property
    def headline_shares(self) -> NDArray[np.float64]:
        return self._shares(Zone.HEADLINE)

    def _shares(self, zone: Zone) -> NDArray[np.float64]:
        shares = np.where(
            self.profile.terms["zone"] <= zone.value, self.rarity.astype(float) ** 2, 0
        )
        return np.divide(shares, shares.sum() or 1)

    def find(self, word: str) -> Span | None:
        """Where any form of the word stands most prominently."""
        row = self.rows.get(term(word))
        return None if row is None else self.span_at(row)

    def span_at(self, row: int) -> Span:
        _, start, length, _, _ = self.profile.terms.item(row)
        return start, start + length

    def rarity_of(self, word: str) -> float:
        row = self.rows.get(term(word))
        return 0.0 if row is None else float(self.rarity.item(row))


@dataclass(frozen=True, eq=False)
class Pair:
    seed: Side
    candidate: Side

    @cached_property
    def is_between_seeds(self) -> bool:
        return self.seed.profile.item.kind.is_seed == self.candidate.profile.item.kind.is_seed

    @property
    def directions(self) -> tuple[tuple[Side, Side], ...]:
        """Whose words to look for in whom: a caption's in the article, two articles' both ways."""
        if self.is_between_seeds:
            return (self.candidate, self.seed), (self.seed, self.candidate)
        return ((self.candidate, self.seed),)

    def rival(self, by: Callable[[Side], Neighbourhood]) -> float:
        """How similar the best other story is, by one measure."""
        levels = [by(side).rival(by(other)) for side, other in self.directions]
        return sum(levels) / len(levels)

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
    `reach` is how many times the points of an ordinary signal fitting should expect of it.
    `tells_look_alikes` has it fitted on right pairs moved to another city, too.
    """

    speaks: Literal["for", "against"]
    neutral: float = 0.0
    kin: str | None = None
    knots: tuple[float, ...] = ()
    reach: float = 1.0
    tells_look_alikes: bool = False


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
