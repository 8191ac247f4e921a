"""Turns profiles into the sides of pairs, by setting them against the items at hand."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from verifier.model.neighbourhood import EDGES, Likeness, Neighbourhood
from verifier.model.profile import Profile
from verifier.retrieval.rarity import Statistics
from verifier.retrieval.vectors import Vectors
from verifier.rule import Side

_NEIGHBOURS = 64
_SEEDS_TO_TRUST = 14, 60
_SECONDS_A_DAY = 86_400
_HALF_AS_FRESH_DAYS = 2
_CHUNK = 256

# The share that a neighbour loses for being from another time.
_STALENESS = 0.5
_RIVAL_STALENESS = Likeness(wording=0.4, meaning=0.2)
_USUAL_SEED_RIVAL = Likeness(wording=0.2, meaning=0.56)
_USUAL_MEDIA_RIVAL = Likeness(wording=0.13, meaning=0.46)
_CHANCE_WORDS = 1.5


class Corpus:
    def __init__(
        self,
        statistics: Statistics,
        seeds: Vectors,
        text_keys: Sequence[str],
        days: NDArray[np.float64],
    ) -> None:
        self._statistics = statistics
        self._seeds = seeds
        self._days = days
        self._column_of = {key: column for column, key in enumerate(text_keys)}
        self._trust = float(np.interp(len(seeds), _SEEDS_TO_TRUST, (0, 1)))

    def sides(self, profiles: Sequence[Profile]) -> list[Side]:
        chunks = (profiles[start : start + _CHUNK] for start in range(0, len(profiles), _CHUNK))
        return [side for chunk in chunks for side in self._sides(chunk)]

    def _sides(self, profiles: Sequence[Profile]) -> Iterator[Side]:
        weighed = [self._statistics.weigh(profile.terms) for profile in profiles]
        vectors = Vectors.blank(len(profiles))
        for row, profile in enumerate(profiles):
            vectors.put(row, profile.terms, weighed[row][1], profile.embedding, profile.language)
        neighbourhoods = map(self._neighbourhood, profiles, *self._seeds.compare(vectors))
        return map(Side, profiles, *zip(*weighed, strict=True), neighbourhoods)

    def _neighbourhood(
        self, profile: Profile, wording: NDArray[np.float32], meaning: NDArray[np.float32]
    ) -> Neighbourhood:
        published = profile.item.published
        day = published.timestamp() / _SECONDS_A_DAY if published else np.nan
        gaps = np.fmax(np.abs(day - self._days), 0, dtype=np.float32)
        distance = gaps / (gaps + _HALF_AS_FRESH_DAYS)
        closeness = (wording + meaning) * (1 - _STALENESS * distance)
        if (own := self._column_of.get(profile.text_key)) is not None:
            closeness[own] = 0
        nearest = np.arange(len(closeness))
        if len(closeness) > _NEIGHBOURS:
            nearest = closeness.argpartition(-_NEIGHBOURS)[-_NEIGHBOURS:]
        edge = float(closeness[nearest].min()) if len(nearest) == _NEIGHBOURS else 0.0
        levels = np.array([wording[nearest], meaning[nearest]])
        levels *= 1 - np.outer(_RIVAL_STALENESS, distance[nearest])
        edge = min(max(edge, EDGES[0]), EDGES[1])
        return Neighbourhood(closeness, own, edge, nearest, levels, _usual(profile), self._trust)


def _usual(profile: Profile) -> Likeness:
    if not profile.item.kind.is_seed:
        return _USUAL_MEDIA_RIVAL
    # Few words are matched by chance far more easily than many.
    by_chance = _CHANCE_WORDS / (len(profile.terms) + _CHANCE_WORDS)
    return Likeness(*(level + by_chance * (1 - level) for level in _USUAL_SEED_RIVAL))
