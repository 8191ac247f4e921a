"""Turns profiles into the sides of pairs, by setting them against the items at hand."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verifier.index.statistics import Statistics
from verifier.index.vectors import Vectors
from verifier.profile import Profile
from verifier.rule import Neighbourhood, Side

_NEIGHBOURS = 14
_SEEDS_TO_TRUST = 60
_SECONDS_A_DAY = 86_400
_HALF_AS_FRESH_DAYS = 5
_CHANCE_WORDS = 1.5
_CHUNK = 512


class _Scale(NamedTuple):
    """One measure of similarity: the usual best rival of a seed and of a caption in general news,
    the share that a rival loses for being from another time, and a ceiling on rivals, which keeps
    a story so large that it is its own rival from counting against itself.
    """

    seed: float
    media: float
    staleness: float
    ceiling: float


_WORDING = _Scale(seed=0.2, media=0.13, staleness=0.5, ceiling=0.45)
_MEANING = _Scale(seed=0.56, media=0.46, staleness=0.25, ceiling=0.85)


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
        wording, meaning = self._seeds.compare(vectors)
        distance = self._distance_in_time(profiles)
        by_wording = self._neighbourhoods(profiles, wording, distance, _WORDING)
        by_meaning = self._neighbourhoods(profiles, meaning, distance, _MEANING)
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
        table: NDArray[np.float32],
        distance: NDArray[np.float32],
        scale: _Scale,
    ) -> Iterator[Neighbourhood]:
        discounted = table * (1 - scale.staleness * distance)
        for profile, similarities, levels in zip(profiles, table, discounted, strict=True):
            own = self._column_of.get(profile.text_key)
            nearest: list[tuple[int, float]] = []
            if self._trust:
                columns = levels.argpartition(-_NEIGHBOURS - 1)[-_NEIGHBOURS - 1 :]
                found = zip(levels[columns].tolist(), columns.tolist(), strict=True)
                nearest = [
                    (column, level)
                    for level, column in sorted(found, reverse=True)
                    if column != own
                ]
            # Few words are matched by chance far more easily than many.
            by_chance = _CHANCE_WORDS / (len(profile.terms) + _CHANCE_WORDS)
            usual = (
                scale.seed + by_chance * (1 - scale.seed)
                if profile.item.kind.is_seed
                else scale.media
            )
            yield Neighbourhood(similarities, nearest, own, usual, scale.ceiling, self._trust)
