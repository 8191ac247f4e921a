"""Words as vectors, and the context of a word as the sum of its neighbours.

Nothing here knows a language: a word is what stands between spaces and punctuation.
"""

import re
import unicodedata
from functools import cache, cached_property

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from verifier.analysis.knowledge.packing import Bytes, Floats, Ints, unit
from verifier.linguistics.words import Span

NO_WORD = 0
REACH = 20

_OFFSETS = np.r_[-REACH:0, 1 : REACH + 1]
_NEARNESS = (np.abs(_OFFSETS) ** -0.5).astype(np.float32)
# A word that is this share of all text counts half; so no language needs a list of stop words.
_COMMON = 1e-3


@cache
def _word_pattern() -> re.Pattern[str]:
    # To `re`, a vowel sign of Hindi or Tamil is no letter, and would cut its word in two.
    marks = "".join(c for c in map(chr, range(0x2000)) if unicodedata.category(c)[0] == "M")
    return re.compile(rf"[^\W_][\w{marks}]*")


def spaced_words(text: str) -> list[str]:
    return list(map(str.lower, _word_pattern().findall(text)))


def word_spans(text: str) -> list[Span]:
    return [match.span() for match in _word_pattern().finditer(text)]


class WordSpace(Struct, frozen=True, dict=True, eq=False):
    """Row `NO_WORD` stands for unknown words. `usual` is the mean of all contexts."""

    words: tuple[str, ...]
    counts: Ints
    packed_vectors: Bytes
    usual: Floats

    def __post_init__(self) -> None:
        size = len(self.words)
        if self.counts.shape != (size,) or self.packed_vectors.shape != (size, *self.usual.shape):
            raise ValueError("words, counts and vectors do not match")

    @cached_property
    def rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words) if row != NO_WORD}

    @cached_property
    def vectors(self) -> Floats:
        return unit(self.packed_vectors)

    @cached_property
    def weights(self) -> Floats:
        weights = _COMMON / (_COMMON + self.counts / self.counts.sum())
        return np.where(self.counts > 0, weights, 0).astype(np.float32)

    def encode(self, text: str) -> Ints:
        return np.array([self.rows.get(word, NO_WORD) for word in spaced_words(text)], np.int32)

    def contexts(self, stream: Ints, places: NDArray[np.intp]) -> Floats:
        """What is unusual about the words around each place; zeros where none is known."""
        around = places[:, None] + _OFFSETS
        neighbours = stream.take(around, mode="clip")
        counts = (around >= 0) & (around < len(stream)) & (neighbours != stream[places, None])
        weights = self.weights[neighbours] * _NEARNESS * counts
        sums = unit((weights[:, None, :] @ self.vectors[neighbours])[:, 0])
        return unit(sums - self.usual * sums.any(axis=1, keepdims=True))
