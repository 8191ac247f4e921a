"""Turns profiles into the sides of pairs, by setting them against the items at hand."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from verifier.index.statistics import Statistics
from verifier.index.vectors import Vectors
from verifier.profile import Profile
from verifier.rule import Side

# The nearest neighbours may well be the same story; those after them show what chance brings.
_CROWD = slice(2, 14)
_SEEDS_FOR_A_CROWD = 60
# Similarity in wording and in meaning: a crowd's usual level in general news, and its highest.
# The ceiling keeps a story so large that it is its own crowd from counting against itself.
_USUAL = {True: (0.11, 0.45), False: (0.05, 0.35)}
_CEILING = (0.22, 0.72)
_CHUNK = 512


class Corpus:
    def __init__(self, statistics: Statistics, seeds: Vectors, text_keys: Sequence[str]) -> None:
        self._statistics = statistics
        self._seeds = seeds
        self._column_of = {key: column for column, key in enumerate(text_keys)}

    def sides(self, profiles: Sequence[Profile]) -> list[Side]:
        chunks = (profiles[start : start + _CHUNK] for start in range(0, len(profiles), _CHUNK))
        return [side for chunk in chunks for side in self._sides(chunk)]

    def _sides(self, profiles: Sequence[Profile]) -> list[Side]:
        weighed = [self._statistics.weigh(profile.terms) for profile in profiles]
        vectors = Vectors.blank(len(profiles))
        for row, profile in enumerate(profiles):
            vectors.put(row, profile.terms, weighed[row][1], profile.embedding)
        levels = np.array([_USUAL[profile.item.kind.is_seed] for profile in profiles])
        if len(self._seeds) > _CROWD.stop:
            observed = [self._crowd(table, profiles) for table in self._seeds.compare(vectors)]
            levels += min(len(self._seeds) / _SEEDS_FOR_A_CROWD, 1) * (
                np.column_stack(observed) - levels
            )
        crowds = np.minimum(levels, _CEILING).round(3).tolist()
        return [Side(profile, *weighed[row], *crowds[row]) for row, profile in enumerate(profiles)]

    def _crowd(
        self, similarities: NDArray[np.float32], profiles: Sequence[Profile]
    ) -> NDArray[np.float32]:
        for row, profile in enumerate(profiles):
            if profile.text_key in self._column_of:
                similarities[row, self._column_of[profile.text_key]] = -1
        nearest = np.partition(similarities, -_CROWD.stop, axis=1)[:, -_CROWD.stop :]
        level: NDArray[np.float32] = np.sort(nearest, axis=1)[:, ::-1][:, _CROWD].mean(axis=1)
        return level
