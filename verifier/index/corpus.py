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
# The nearest neighbours may well be the same story; those after them show what chance brings.
_SAME_STORY = 2
_SEEDS_TO_TRUST = 60
_CHUNK = 512


class _Levels(NamedTuple):
    """Similarities in general news: a seed's usual crowd, a caption's, and a rival's lead on it.

    The ceiling keeps a story so large that it is its own crowd from counting against itself.
    """

    seed: float
    media: float
    rival_lead: float
    ceiling: float


_WORDING = _Levels(seed=0.11, media=0.05, rival_lead=0.07, ceiling=0.22)
_MEANING = _Levels(seed=0.45, media=0.35, rival_lead=0.1, ceiling=0.72)


class Corpus:
    def __init__(self, statistics: Statistics, seeds: Vectors, text_keys: Sequence[str]) -> None:
        self._statistics = statistics
        self._seeds = seeds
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
        by_wording = self._neighbourhoods(profiles, wording, _WORDING)
        by_meaning = self._neighbourhoods(profiles, meaning, _MEANING)
        return map(Side, profiles, *zip(*weighed, strict=True), by_wording, by_meaning)

    def _neighbourhoods(
        self, profiles: Sequence[Profile], table: NDArray[np.float32], levels: _Levels
    ) -> Iterator[Neighbourhood]:
        for profile, similarities in zip(profiles, table, strict=True):
            own = self._column_of.get(profile.text_key)
            crowd = usual = levels.seed if profile.item.kind.is_seed else levels.media
            nearest: list[tuple[int, float]] = []
            if self._trust:
                columns = np.argpartition(similarities, -_NEIGHBOURS - 1)[-_NEIGHBOURS - 1 :]
                found = zip(columns.tolist(), similarities[columns].tolist(), strict=True)
                others = (neighbour for neighbour in found if neighbour[0] != own)
                nearest = sorted(others, key=lambda neighbour: -neighbour[1])[:_NEIGHBOURS]
                observed = sum(level for _, level in nearest[_SAME_STORY:])
                crowd += self._trust * (observed / (_NEIGHBOURS - _SAME_STORY) - usual)
            crowd, rival = min(crowd, levels.ceiling), usual + levels.rival_lead
            yield Neighbourhood(similarities, nearest, own, crowd, rival, self._trust)
