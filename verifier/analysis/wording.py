"""The content words of a whole page, counted without parsing it."""

import hashlib
import re
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from verifier.analysis.knowledge.taxonomy import Taxonomy, TaxonomyPath
from verifier.analysis.page import Page
from verifier.linguistics.words import WORD, term
from verifier.model.item import PICTURES, Item
from verifier.model.mentions import Topic, Zone
from verifier.model.profile import TERM

_WORDS_THAT_IDENTIFY_A_TEXT = 80
_WORDS_THAT_NEED_NO_TITLE = 30
_MOST_TOPICS = 24
_AROUND_WORDS = re.compile(f"({WORD.pattern})")


class Wording:
    def __init__(self, page: Page) -> None:
        # Gaps and words alternate, so their lengths give every offset without a match object each.
        parts = _AROUND_WORDS.split(page.text)
        offsets = np.fromiter(map(len, parts), np.int64, len(parts)).cumsum()
        keys = np.fromiter(map(term, parts[1::2]), np.int64, len(parts) // 2)
        content = keys.nonzero()
        self._page = page
        self._keys, self._starts, self._ends = (
            keys[content],
            offsets[::2][content],
            offsets[1::2][content],
        )
        in_lead = (self._starts < page.lead_end) | (self._starts >= page.body[1])
        self._zones = np.where(in_lead, Zone.LEAD, Zone.BODY)
        self._zones[self._starts < page.headline[1]] = Zone.HEADLINE

    def terms(self) -> NDArray[np.void]:
        return _tally(self._keys, self._starts, self._ends, self._zones)

    def word_pairs(self) -> NDArray[np.void]:
        first = np.flatnonzero(self._starts[1:] - self._ends[:-1] == 1)
        keys = (self._keys[first] * 1_000_003 + self._keys[first + 1]) % 2**32
        return _tally(keys, self._starts[first], self._ends[first + 1], self._zones[first])

    def text_key(self, item: Item) -> str:
        """Equal for copies, which outlets give a headline of their own and cut from the end."""
        start, end = self._page.body
        body = self._keys[(self._starts >= start) & (self._starts < end)]
        telling = body if len(body) >= _WORDS_THAT_NEED_NO_TITLE else self._keys
        words = telling[:_WORDS_THAT_IDENTIFY_A_TEXT].tobytes()
        if len(body) < _WORDS_THAT_NEED_NO_TITLE:
            # In a short text every word counts: "police shot a man" is not "shot by a man".
            words = " ".join(WORD.findall(self._page.text.lower())).encode()
        if item.kind in PICTURES:
            # A photographer gives a whole series one caption.
            words += (item.thumbnail or item.url or item.id).encode()
        return hashlib.blake2b(item.kind.encode() + words, digest_size=10).hexdigest()

    def topics(self, taxonomy: Taxonomy) -> tuple[Topic, ...]:
        counts: Counter[TaxonomyPath] = Counter()
        first: dict[TaxonomyPath, tuple[int, int]] = {}
        for path, start, end in taxonomy.mentions(self._keys.tolist()):
            counts[path] += 1
            first.setdefault(path, (start, end))
        topics = [
            Topic(
                path, (int(self._starts[a]), int(self._ends[b])), Zone(self._zones[a]), counts[path]
            )
            for path, (a, b) in first.items()
        ]
        return tuple(sorted(topics, key=lambda topic: (topic.zone, -topic.mentions))[:_MOST_TOPICS])


def _tally(
    keys: NDArray[np.int64],
    starts: NDArray[np.int64],
    ends: NDArray[np.int64],
    zones: NDArray[np.int64],
) -> NDArray[np.void]:
    by_prominence = np.argsort(zones, kind="stable")
    distinct, places, counts = np.unique(keys[by_prominence], return_index=True, return_counts=True)
    first = by_prominence[places]
    table = np.empty(len(distinct), TERM)
    table["key"], table["start"], table["zone"] = distinct, starts[first], zones[first]
    table["length"] = np.minimum(ends[first] - starts[first], 255)
    table["count"] = np.minimum(counts, 255)
    return table
