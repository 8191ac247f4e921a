"""Turns profiles into the sides of pairs, by setting them against the items at hand."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verifier.model.profile import Profile
from verifier.retrieval.rarity import Statistics
from verifier.retrieval.vectors import Vectors
from verifier.rule import Neighbourhood, Side

_NEIGHBOURS = 14
_FLOOD_RANK = 100
_SEEDS_TO_TRUST = 60
_SECONDS_A_DAY = 86_400
_HALF_AS_FRESH_DAYS = 5
_CHANCE_WORDS = 1.5
_CHUNK = 512


class _Scale(NamedTuple):
    """The levels of one measure of similarity."""

    usual_seed_rival: float
    usual_media_rival: float
    # The share that a rival loses for being from another time.
    staleness: float
    # A rival nearer than this is the same story, whatever its partner says.
    ceiling: float
    # Where the hundredth neighbour is this near, one story floods the corpus and is its own rival.
    flood: tuple[float, float]


_WORDING = _Scale(0.2, 0.13, staleness=0.5, ceiling=0.45, flood=(0.07, 0.11))
_MEANING = _Scale(0.56, 0.46, staleness=0.25, ceiling=0.85, flood=(0.45, 0.53))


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
        self._trust = min(max(len(seeds) - _NEIGHBOURS, 0) / (_SEEDS_TO_TRUST - _NEIGHBOURS), 1)

    def sides(self, profiles: Sequence[Profile]) -> list[Side]:
        chunks = (profiles[start : start + _CHUNK] for start in range(0, len(profiles), _CHUNK))
        return [side for chunk in chunks for side in self._sides(chunk)]

    def _sides(self, profiles: Sequence[Profile]) -> Iterator[Side]:
        weighed = [self._statistics.weigh(profile.terms) for profile in profiles]
        vectors = Vectors.blank(len(profiles))
        for row, profile in enumerate(profiles):
            vectors.put(row, profile.terms, weighed[row][1], profile.embedding)
        tables = dict(zip((_WORDING, _MEANING), self._seeds.compare(vectors), strict=True))
        distance = self._distance_in_time(profiles)
        levels = {
            scale: table * (1 - scale.staleness * distance) for scale, table in tables.items()
        }
        flood = np.minimum(*(_flood(levels[scale], scale) for scale in tables))
        trust = (self._trust * (1 - flood)).tolist()
        by_wording, by_meaning = (
            self._neighbourhoods(profiles, tables[scale], levels[scale], trust, scale)
            for scale in tables
        )
        return map(Side, profiles, *zip(*weighed, strict=True), by_wording, by_meaning)

    def _distance_in_time(self, profiles: Sequence[Profile]) -> NDArray[np.float32]:
        """From 0, for the same day or no date, towards 1."""
        dates = (profile.item.published for profile in profiles)
        days = np.array([date.timestamp() / _SECONDS_A_DAY if date else np.nan for date in dates])
        gaps = np.fmax(np.abs(days[:, None] - self._days), 0, dtype=np.float32)
        distance: NDArray[np.float32] = gaps / (gaps + _HALF_AS_FRESH_DAYS)
        return distance

    def _neighbourhoods(
        self,
        profiles: Sequence[Profile],
        similarities: NDArray[np.float32],
        levels: NDArray[np.float32],
        trust: list[float],
        scale: _Scale,
    ) -> Iterator[Neighbourhood]:
        for row, profile in enumerate(profiles):
            own = self._column_of.get(profile.text_key)
            nearest: list[tuple[int, float]] = []
            if trust[row]:
                columns = levels[row].argpartition(-_NEIGHBOURS - 1)[-_NEIGHBOURS - 1 :]
                found = sorted(zip(levels[row, columns].tolist(), columns.tolist(), strict=True))
                nearest = [(column, level) for level, column in reversed(found) if column != own]
            usual = scale.usual_media_rival
            if profile.item.kind.is_seed:
                # Few words are matched by chance far more easily than many.
                by_chance = _CHANCE_WORDS / (len(profile.terms) + _CHANCE_WORDS)
                usual = scale.usual_seed_rival + by_chance * (1 - scale.usual_seed_rival)
            yield Neighbourhood(similarities[row], nearest, own, usual, scale.ceiling, trust[row])


def _flood(levels: NDArray[np.float32], scale: _Scale) -> NDArray[np.float64]:
    if levels.shape[1] < _FLOOD_RANK:
        return np.zeros(len(levels))
    return np.interp(np.partition(levels, -_FLOOD_RANK)[:, -_FLOOD_RANK], scale.flood, (0, 1))
