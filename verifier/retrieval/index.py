"""The items that can be candidates. The latest are compared in full, older ones by their gists."""

import math
import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verifier.model.index_entry import IndexEntry, text_number
from verifier.model.item import FAMILIES, SEEDS, Kind
from verifier.model.neighbourhood import blend
from verifier.model.profile import TERM, unpack_embedding
from verifier.retrieval.corpus import Corpus, Rivals
from verifier.retrieval.older import FACTS, GONE, Hits, Older
from verifier.retrieval.rarity import Statistics
from verifier.retrieval.vectors import Table, Vectors
from verifier.scoring.tuning import Search

COMPARED_IN_FULL = 20_000
KINDS: dict[str, int] = {kind: number for number, kind in enumerate(Kind)}
SECONDS_A_DAY = 86_400

_AGED_AT_ONCE = 0.05
_COPIES_PROPOSED = 3
_SEARCHED_AT_ONCE = 256
_MOST_HITS = 2000

Family = tuple[Kind, ...]


@dataclass(slots=True)
class _Text:
    """One place in the index, shared by all copies of a text."""

    row: int
    entry: IndexEntry
    recency: float = -math.inf
    copies: dict[str, None] = field(default_factory=dict)

    def proposed(self) -> Iterable[str]:
        """The first copy and the latest few, so that a flood of copies costs no more than a few."""
        return dict.fromkeys(
            [*islice(self.copies, 1), *islice(reversed(self.copies), _COPIES_PROPOSED)]
        )


class Candidates(NamedTuple):
    """Best first, and valid until the index changes. Each kind of media is a list of its own."""

    copies: list[str]
    seeds: Iterator[str]
    media: list[Iterator[str]]


class Index:
    """It holds `capacity` texts of each family, of the `days` up to the latest published."""

    def __init__(
        self, capacity: int, days: float | None = None, in_full: int = COMPARED_IN_FULL
    ) -> None:
        self.capacity, self.days, self.in_full = capacity, days, min(in_full, capacity)
        # Empty until the store's have been loaded, which then has all that left meanwhile.
        self.older: dict[Family, Older] = {}
        self.statistics = Statistics()
        self._texts: dict[str, _Text] = {}
        self._key_of: dict[str, str] = {}
        self._keys: list[str] = []
        self._free_rows: list[int] = []
        self._table = Table()
        self._facts = np.zeros(0, FACTS)
        # Of each row's text, and of each time that a row is written.
        self._numbers, self._serials = np.zeros(0, np.uint64), np.zeros(0, np.int64)
        self._first_copies = np.zeros(0, object)
        self._written = 0
        self._rivals = Rivals()
        self._older_since = -math.inf

    def __len__(self) -> int:
        return len(self._texts) + sum(map(len, self.older.values()))

    def __contains__(self, item_id: str) -> bool:
        """Among those that are compared in full."""
        return item_id in self._key_of

    def add(self, entries: Iterable[IndexEntry]) -> None:
        """Add or replace items. The index may then be over its capacity until `trim`."""
        entries, fresh = list(entries), {}
        self.remove([entry.id for entry in entries])
        for entry in entries:
            self._remove(entry.id)
            if entry.text_key not in self._texts:
                text = _Text(self._take_row(entry.text_key), entry)
                fresh[entry.text_key] = self._texts[entry.text_key] = text
                if entry.kind.is_seed:
                    self.statistics.count(np.frombuffer(entry.packed_terms, TERM), +1)
            text = self._texts[entry.text_key]
            text.copies[entry.id] = None
            self._first_copies[text.row] = next(iter(text.copies))
            self._key_of[entry.id] = entry.text_key
            if entry.recency > text.recency:
                text.recency = entry.recency
                self._facts[text.row] = KINDS[entry.kind], _day(entry), entry.recency
        # Weighed only now, so that the order within a batch does not matter.
        self._write([text for key, text in fresh.items() if key in self._texts])

    def remove(self, ids: Collection[str]) -> None:
        for older in self.older.values():
            older.remove(ids)
        for item_id in ids:
            self._remove(item_id)

    def trim(self) -> None:
        """Each family has the capacity to itself, so that comments cannot push articles out."""
        since = self.first_day()
        self._take_out(np.flatnonzero(_before(since, self._facts) & (self._facts["kind"] != GONE)))
        # Items age in bulk, since each lot becomes a segment.
        leeway = min(self.capacity - self.in_full, self.in_full * _AGED_AT_ONCE)
        for family in FAMILIES:
            rows = _of_kinds(self._facts, family)
            if (excess := len(rows) - self.in_full) > leeway:
                oldest = np.argpartition(self._facts["recency"][rows], excess - 1)[:excess]
                self._age(family, rows[oldest])
        if since > self._older_since + 1 / 24:
            self._older_since = since
            for older in self.older.values():
                older.drop(partial(_before, since))

    def search(self, ids: Sequence[str], tuning: Search) -> Iterator[Candidates]:
        """For each item that is compared in full, its copies and its likeliest partners."""
        lists = [SEEDS, *((kind,) for kind in Kind if not kind.is_seed)]
        rows = {kinds: _of_kinds(self._facts, kinds) for kinds in lists}
        for start in range(0, len(ids), _SEARCHED_AT_ONCE):
            part = ids[start : start + _SEARCHED_AT_ONCE]
            texts = [self._texts[self._key_of[item_id]] for item_id in part]
            queries = self._table.vectors.at([text.row for text in texts])
            likeness = blend(*self._table.compare(queries), tuning.meaning_share)
            searches = [older.search(queries) for older in self.older.values()]
            for item_id, text, scores, *found in zip(part, texts, likeness, *searches, strict=True):
                hits, number = list(filter(None, found)), self._numbers[text.row]
                copies = [h.ids[at] for h in hits for at in np.flatnonzero(h.texts == number)]
                seeds, *media = [
                    self._ranked(text, kinds, scores, rows[kinds], hits, tuning)
                    for kinds in (lists if text.entry.kind.is_seed else [SEEDS])
                ]
                yield Candidates(
                    [c for c in (*copies, *text.proposed()) if c != item_id], seeds, media
                )

    def propose(self, entry: IndexEntry, kinds: Family, tuning: Search) -> Iterator[str]:
        """The likeliest partners of an item that is not in the index."""
        query = self._vectors([entry])
        (scores,) = blend(*self._table.compare(query), tuning.meaning_share)
        hits = [hit for older in self.older.values() for hit in older.search(query) if hit]
        rows = _of_kinds(self._facts, kinds)
        return self._ranked(_Text(-1, entry), kinds, scores, rows, hits, tuning)

    def corpus(self) -> Corpus:
        """The statistics as they stand, with the most recent seeds for rivals. Until the next."""
        seeds = _of_kinds(self._facts, SEEDS)
        rows = seeds[Rivals.choose(self._facts["recency"][seeds], self._numbers[seeds])]
        rows = self._rivals.follow(rows, self._serials, self._table.vectors)
        seen = self._numbers[rows], self._facts["day"][rows], self._first_copies[rows]
        return Corpus(self.statistics, self._rivals.table, *seen)

    def _ranked(
        self,
        text: _Text,
        kinds: Family,
        scores: NDArray[np.float32],
        rows: NDArray[np.intp],
        hits: Sequence[Hits],
        tuning: Search,
    ) -> Iterator[str]:
        is_of_seeds = text.entry.kind.is_seed and kinds is SEEDS
        floor = tuning.least_likeness if is_of_seeds else tuning.least_media_likeness
        rows = rows[(scores[rows] > floor) & (rows != text.row)]
        number = text_number(text.entry.text_key)
        day = self._facts["day"][text.row] if text.row >= 0 else _day(text.entry)
        scores, days, older_ids = scores[rows], self._facts["day"][rows], []
        for found in hits:
            likeness = blend(found.wording, found.meaning, tuning.meaning_share)
            at = _of_kinds(found.facts, kinds)
            at = at[(likeness[at] > floor) & (found.texts[at] != number)]
            scores, days = np.append(scores, likeness[at]), np.append(days, found.facts["day"][at])
            older_ids += [found.ids[place] for place in at]
        if not len(scores):
            return iter(())
        # Time is evidence: of two look-alikes, the nearer in time is tried first.
        nearness = np.fmax(1 / (1 + np.abs(days - day) / 2), 0)
        return (
            key
            for place in _best(scores + tuning.nearness_share * nearness, _MOST_HITS)
            for key in (
                self._texts[self._keys[rows[place]]].proposed()
                if place < len(rows)
                else [older_ids[place - len(rows)]]
            )
        )

    def _vectors(self, entries: Sequence[IndexEntry]) -> Vectors:
        vectors = Vectors.blank(len(entries))
        for at, entry in enumerate(entries):
            terms = np.frombuffer(entry.packed_terms, TERM)
            embedding = unpack_embedding(entry.packed_embedding)
            vectors.put(at, terms, self.statistics.weigh(terms)[1], embedding, entry.language)
        return vectors

    def _write(self, texts: Sequence[_Text]) -> None:
        rows = [text.row for text in texts]
        self._table.write(rows, self._vectors([text.entry for text in texts]))
        self._numbers[rows] = [text_number(text.entry.text_key) for text in texts]
        self._written += 1
        self._serials[rows] = self._written

    def _remove(self, item_id: str) -> None:
        if (key := self._key_of.pop(item_id, None)) is None:
            return
        text = self._texts[key]
        del text.copies[item_id]
        self._first_copies[text.row] = next(iter(text.copies), None)
        if not text.copies:
            del self._texts[key]
            if text.entry.kind.is_seed:
                self.statistics.count(np.frombuffer(text.entry.packed_terms, TERM), -1)
            self._facts["kind"][text.row] = GONE
            self._free_rows.append(text.row)

    def _take_out(self, rows: NDArray[np.intp]) -> None:
        for row in rows:
            for item_id in list(self._texts[self._keys[row]].copies):
                self._remove(item_id)

    def _age(self, family: Family, rows: NDArray[np.intp]) -> None:
        """Move these rows to the index of older texts, with each text's first copy."""
        if (older := self.older.get(family)) is not None:
            texts = [self._texts[self._keys[row]] for row in rows]
            gists = b"".join(text.entry.gist() for text in texts)
            older.add([next(iter(text.copies)) for text in texts], self._facts[rows], gists)
            older.keep_latest(self.capacity - self.in_full)
        self._take_out(rows)

    def first_day(self) -> float:
        """A date in the future must not push everything else out."""
        if self.days is None:
            return -math.inf
        days = self._facts["day"][self._facts["kind"] != GONE]
        return float(days[days <= time.time() / SECONDS_A_DAY].max(initial=-np.inf)) - self.days

    def _take_row(self, key: str) -> int:
        if self._free_rows:
            row = self._free_rows.pop()
            self._keys[row] = key
            return row
        if len(self._keys) == len(self._facts):
            size = len(self._facts) * 5 // 4 + 1024
            self._facts = np.resize(self._facts, size)
            self._numbers = np.resize(self._numbers, size)
            self._serials = np.resize(self._serials, size)
            self._first_copies = np.resize(self._first_copies, size)
            self._facts["kind"][len(self._keys) :] = GONE
        self._keys.append(key)
        return len(self._keys) - 1


def _day(entry: IndexEntry) -> float:
    return math.nan if entry.published is None else entry.published / SECONDS_A_DAY


def _before(day: float, facts: NDArray[np.void]) -> NDArray[np.bool_]:
    """An undated item counts from when it came."""
    days = np.where(np.isnan(facts["day"]), facts["recency"] / SECONDS_A_DAY, facts["day"])
    return days < day


def _of_kinds(facts: NDArray[np.void], kinds: Family) -> NDArray[np.intp]:
    is_wanted = np.zeros(len(KINDS) + 1, bool)  # The last is GONE.
    is_wanted[[KINDS[kind] for kind in kinds]] = True
    return np.flatnonzero(is_wanted[facts["kind"]])


def _best(scores: NDArray[np.float64], count: int) -> NDArray[np.intp]:
    places = (
        np.arange(len(scores)) if len(scores) <= count else np.argpartition(-scores, count)[:count]
    )
    return places[np.argsort(-scores[places], kind="stable")]
