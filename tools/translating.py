"""Finds words' English counterparts with the multilingual model."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import wordfreq
from numpy.typing import NDArray
from rapidfuzz.distance import Indel

from tools.locales import is_of_a_country
from verifier.analysis.embedder import Embedder
from verifier.analysis.knowledge.background import shipped_background
from verifier.linguistics.sounds import sound_of
from verifier.linguistics.words import FUNCTION_WORDS, stem

_ENGLISH_WORDS = 40_000
_ENGLISH_CUE = "and the"
_WORDS_AT_ONCE = 48
_COMPARED_AT_ONCE = 2000
_RUNNERS_UP = 8
# Of near equals, the better is about as common as the word, and sounds like it.
_FOR_EACH_FACTOR_OF_RANK = 0.02
_FOR_SOUNDING_ALIKE = 0.08
# "Français" is French sooner than francs.
_FOR_A_COUNTRY = 0.03


class Counterpart(NamedTuple):
    """`sureness` is about a cosine."""

    english: str
    sureness: float


class Translator:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        background = shipped_background()
        common = [w for w in wordfreq.top_n_list("en", _ENGLISH_WORDS) if w.isalpha() and w[1:]]
        ordinary = background.ordinary_words | FUNCTION_WORDS
        self._english = [
            word if word in ordinary else word.capitalize()
            for word in common
            if word.isascii() and (word in ordinary or stem(word) in background.frequencies)
        ]
        self._vectors = self.read(self._english, _ENGLISH_CUE)

    def counterparts(self, words: Sequence[str], cue: str) -> Iterator[Counterpart]:
        """For words in order of frequency. An English name has a capital."""
        vectors = self.read(words, cue)
        for start in range(0, len(words), _COMPARED_AT_ONCE):
            cosines = vectors[start : start + _COMPARED_AT_ONCE] @ self._vectors.T
            for rank, row in enumerate(cosines, start):
                nearest = row.argpartition(-_RUNNERS_UP)[-_RUNNERS_UP:].tolist()
                options = (self._weighed(words[rank], rank, at, row[at]) for at in nearest)
                yield max(options, key=lambda option: option.sureness)

    def read(self, words: Sequence[str], cue: str) -> NDArray[np.float32]:
        """After a cue in their language, without which the German "Tier" is the English "tier"."""
        *before, end = self._embedder.tokens(cue)
        tokens = [self._embedder.tokens(word)[1:-1] or [end] for word in words]
        by_length = defaultdict(list)
        for row, own in enumerate(tokens):
            by_length[len(own)].append(row)
        found = {}
        for rows in by_length.values():
            for part in np.array_split(rows, len(rows) // _WORDS_AT_ONCE + 1):
                states = self._embedder.states([[*before, *tokens[row], end] for row in part])
                found.update(zip(part, states[:, len(before) : -1].mean(axis=1), strict=True))
        vectors = np.array([found[row] for row in range(len(words))])
        vectors -= vectors.mean(axis=0)
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))

    def _weighed(self, word: str, rank: int, at: int, cosine: float) -> Counterpart:
        english = self._english[at]
        alike = Indel.normalized_similarity(sound_of(word).spoken, sound_of(english).spoken)
        # Inflected languages have several forms for each English word, so a commoner one is fine.
        rarer = max(np.log((at + 100) / (rank + 100)), 0)
        sureness = cosine - _FOR_EACH_FACTOR_OF_RANK * (rarer + np.log10(at + 100) - 3)
        sureness += _FOR_SOUNDING_ALIKE * alike + _FOR_A_COUNTRY * is_of_a_country(english)
        return Counterpart(english, float(sureness))
