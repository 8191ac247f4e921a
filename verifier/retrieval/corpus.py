"""Turns profiles into the sides of pairs, by setting them against the items at hand."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from verifier.model.index_entry import text_number
from verifier.model.neighbourhood import EDGES, Likeness, Neighbourhood, blend, faded, staleness
from verifier.model.profile import Profile
from verifier.retrieval.rarity import Statistics
from verifier.retrieval.vectors import Table, Vectors
from verifier.rule import Side

_RIVALS = 4000
_NEIGHBOURS = 64
_SEEDS_TO_TRUST = 14, 60
_SECONDS_A_DAY = 86_400
_CHUNK = 256

# The share that a rival loses for being from another time.
_RIVAL_STALENESS = Likeness(wording=0.4, meaning=0.2)
_USUAL_SEED_RIVAL = Likeness(wording=0.2, meaning=0.56)
_USUAL_MEDIA_RIVAL = Likeness(wording=0.13, meaning=0.46)
_CHANCE_WORDS = 1.5


class Rivals:
    """A copy of the most recent seeds' vectors, of which few change from one batch to the next."""

    def __init__(self) -> None:
        self.table = Table()
        self._rows = np.zeros(0, np.intp)
        self._serials = np.zeros(0, np.int64)

    @staticmethod
    def choose(recency: NDArray[np.float64], texts: NDArray[np.uint64]) -> NDArray[np.intp]:
        """The text itself breaks ties, so that the order of arrival cannot."""
        if len(recency) <= _RIVALS:
            return np.arange(len(recency))
        recent = np.flatnonzero(recency >= np.partition(recency, -_RIVALS)[-_RIVALS])
        if len(recent) > _RIVALS:
            recent = recent[np.lexsort((texts[recent], -recency[recent]))[:_RIVALS]]
        return recent

    def follow(
        self, rows: NDArray[np.intp], serials: NDArray[np.int64], vectors: Vectors
    ) -> NDArray[np.intp]:
        """Make the table hold just these rows of `vectors`. Returns them in the table's order.

        A row that it holds already, with the same serial, keeps its place and is not copied again.
        """
        if len(rows) < len(self._rows):
            self.table, self._rows, self._serials = Table(), rows[:0], serials[:0]
        is_wanted = np.zeros(len(serials), bool)
        is_wanted[rows] = True
        stays = is_wanted[self._rows] & (serials[self._rows] == self._serials)
        is_wanted[self._rows[stays]] = False
        free = np.append(np.flatnonzero(~stays), np.arange(len(stays), len(rows)))
        self._rows = np.append(self._rows, rows[len(stays) :])
        self._rows[free] = np.flatnonzero(is_wanted)
        self._serials = serials[self._rows]
        self.table.write(free.tolist(), vectors.at(self._rows[free]))
        return self._rows


class Corpus:
    def __init__(
        self,
        statistics: Statistics,
        seeds: Table,
        texts: NDArray[np.uint64],
        days: NDArray[np.float64],
        ids: NDArray[np.object_],
    ) -> None:
        self._statistics = statistics
        self._seeds = seeds
        self._texts = texts
        self._days = days
        self._ids = ids
        self._trust = float(np.interp(len(texts), _SEEDS_TO_TRUST, (0, 1)))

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
        closeness = faded(blend(wording, meaning), gaps)
        own = next(
            iter(np.flatnonzero(self._texts == text_number(profile.text_key)).tolist()), None
        )
        if own is not None:
            closeness[own] = 0
        nearest = np.arange(len(closeness))
        if len(closeness) > _NEIGHBOURS:
            nearest = closeness.argpartition(-_NEIGHBOURS)[-_NEIGHBOURS:]
        edge = float(closeness[nearest].min()) if len(nearest) == _NEIGHBOURS else 0.0
        levels = np.array([wording[nearest], meaning[nearest]])
        stale = staleness(gaps[nearest])
        levels *= 1 - np.outer(_RIVAL_STALENESS, stale)
        edge = min(max(edge, EDGES[0]), EDGES[1])
        usual, mean_stale = _usual(profile), float(stale.sum()) / max(len(stale), 1)
        return Neighbourhood(
            closeness, own, edge, nearest, levels, usual, self._trust, self._ids, mean_stale
        )


def _usual(profile: Profile) -> Likeness:
    if not profile.item.kind.is_seed:
        return _USUAL_MEDIA_RIVAL
    # Few words are matched by chance far more easily than many.
    by_chance = _CHANCE_WORDS / (len(profile.terms) + _CHANCE_WORDS)
    return Likeness(*(level + by_chance * (1 - level) for level in _USUAL_SEED_RIVAL))
