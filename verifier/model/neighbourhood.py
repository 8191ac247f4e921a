"""Where an item stands among the recent seeds of the corpus."""

from typing import NamedTuple, TypeVar

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

# How close the edge of a circle may be: a small corpus has too few neighbours, a flood too many.
EDGES = 0.25, 0.6
# Not even a day's biggest story draws a circle this close, unless it floods the corpus.
_FLOODED = 0.5
# A neighbour this close to the partner too covers their event, and is no rival.
_SAME_EVENT = 1.1
_HALF_AS_FRESH_DAYS = 2
# Two models embed English and the rest. This puts their cosines on the scale of one model's.
BETWEEN_MODELS = 1.1


Cosines = TypeVar("Cosines", float, NDArray[np.float32])


class Likeness(NamedTuple):
    """Two cosines."""

    wording: float
    meaning: float


def blend(wording: Cosines, meaning: Cosines, meaning_share: float = 1.0) -> Cosines:
    """The two cosines as one likeness."""
    return wording + meaning_share * meaning


def staleness(days_apart: Cosines) -> Cosines:
    """From 0 towards 1."""
    return days_apart / (days_apart + _HALF_AS_FRESH_DAYS)


def faded(likeness: Cosines, days_apart: Cosines) -> Cosines:
    """The closeness of two items: their likeness, less up to half for being from another time."""
    return likeness - likeness * staleness(days_apart) / 2


class Rival(NamedTuple):
    """How like an item the best other story is. Unless it `exists`, this is the usual level."""

    likeness: Likeness
    exists: bool


# A rival nearer than this is the same story, whatever the partner says.
_CEILING = Likeness(wording=0.45, meaning=0.85)


class Neighbourhood(Struct, frozen=True):
    """`closeness` has a column for each seed: likeness in wording and meaning, fading with time.

    The item's own `column` holds 0. The seeds closer than `edge` are its circle. `levels` are the
    wording and the meaning of the `nearest` columns. In a small corpus a `usual` rival stands in,
    for the share `1 - trust`. `ids` name an item for each column. `staleness` is the mean of the
    nearest.
    """

    closeness: NDArray[np.float32]
    column: int | None
    edge: float
    nearest: NDArray[np.intp]
    levels: NDArray[np.float32]
    usual: Likeness
    trust: float
    ids: NDArray[np.object_]
    staleness: float

    def shares_a_flood(self, partner: "Neighbourhood") -> bool:
        """Then all neighbours report the one event, and none is a rival."""
        return min(self.edge, partner.edge) > _FLOODED

    def rival(self, partner: "Neighbourhood") -> Rival:
        """The best neighbour from another story: one closer to this item than to its partner."""
        ours, theirs = self.closeness[self.nearest], partner.closeness[self.nearest]
        elsewhere = theirs < np.minimum(ours, _SAME_EVENT)
        elsewhere &= (self.nearest != partner.column) & (self.nearest != self.column)
        if not (self.trust and elsewhere.any()) or self.shares_a_flood(partner):
            return Rival(self.usual, exists=False)
        best = self.levels[:, elsewhere].max(axis=1).tolist()
        levels = (
            usual + self.trust * (min(level, ceiling) - usual)
            for level, ceiling, usual in zip(best, _CEILING, self.usual, strict=True)
        )
        return Rival(Likeness(*levels), exists=True)

    def circle(self, partner: "Neighbourhood") -> NDArray[np.float32]:
        """How far inside the circle each seed is, the partner aside."""
        depths: NDArray[np.float32] = np.maximum(self.closeness - self.edge, 0)
        if partner.column is not None:
            depths[partner.column] = 0
        return depths

    def ties(self, partner: "Neighbourhood", count: int) -> dict[str, float]:
        """The seeds that are closest to both, each with its closeness to the further one."""
        columns = np.union1d(self.nearest, partner.nearest)
        lesser = np.minimum(self.closeness[columns], partner.closeness[columns])
        best = np.argsort(-lesser, kind="stable")[:count]
        return dict(zip(self.ids[columns[best]], lesser[best].tolist(), strict=True))

    def closer(self, closeness: float, partner: "Neighbourhood") -> int:
        """How many of the nearest seeds are closer than that, the partner aside."""
        others = self.nearest[self.nearest != partner.column]
        return int(np.count_nonzero(self.closeness[others] > closeness))
