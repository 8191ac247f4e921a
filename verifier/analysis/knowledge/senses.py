"""Learned word senses: each word as a mixture of exemplars, and its sense in a context."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from verifier.analysis.knowledge.packing import Bytes, FirstFormat, Floats, Ints, pack, unit, unpack
from verifier.analysis.knowledge.word_space import NO_WORD, WordSpace, spaced_words, word_spans
from verifier.linguistics.word_sense import WordSense
from verifier.linguistics.words import Span, term

MOST_SENSES = 8
# The log-likelihood of a context under a sense is its cosine with the sense's vector, times this.
CONCENTRATION = 30.0

_GLOSS_WORDS = 4
_LONGEST_READ = 60_000
_BEYOND_A_SPAN = 300  # characters that hold the context of its last word
_SURE = 0.9
_EXCLUDED = 0.001
_UNLIKE = 0.1
_WIDESPREAD = 5


class Ingredient(NamedTuple):
    exemplar: int
    share: float
    words: tuple[str, ...]


class Mixtures(Struct, frozen=True, eq=False):
    """Word `w` is made of entries `starts[w]` up to `starts[w + 1]`, the largest share first."""

    exemplars: tuple[tuple[str, ...], ...]
    starts: Ints
    parts: Ints
    shares: Floats

    def __post_init__(self) -> None:
        fits = len(self.starts) and self.starts[-1] == len(self.parts) == len(self.shares) > 0
        if not (fits and 0 <= self.parts.min() <= self.parts.max() < len(self.exemplars)):
            raise ValueError("mixtures and exemplars do not match")

    def of(self, row: int) -> list[Ingredient]:
        entries = slice(self.starts[row], self.starts[row + 1])
        found = zip(self.parts[entries].tolist(), self.shares[entries].tolist(), strict=True)
        return [Ingredient(part, share, self.exemplars[part]) for part, share in found]

    def gloss(self, exemplar: int) -> str:
        return ", ".join(self.exemplars[exemplar][:_GLOSS_WORDS])


@dataclass(frozen=True)
class SenseChoice:
    """A text's known words. `entries` and `odds` have a column for each sense that it may have."""

    spans: list[Span]
    rows: Ints
    entries: Ints
    odds: Floats

    @property
    def chosen(self) -> Ints:
        return np.take_along_axis(self.entries, self.odds.argmax(axis=1)[:, None], axis=1)[:, 0]


class Senses(Struct, frozen=True, dict=True, eq=False):
    """`packed_senses` has, for each semantic entry, the typical context of that word and sense."""

    format: FirstFormat
    space: WordSpace
    semantic: Mixtures
    syntactic: Mixtures
    concept_vectors: Floats
    packed_senses: Bytes

    def __post_init__(self) -> None:
        width = len(self.space.usual)
        if (
            {len(self.semantic.starts), len(self.syntactic.starts)} != {len(self.space.words) + 1}
            or np.diff(self.semantic.starts[1:]).min() < 1
            or self.concept_vectors.shape != (len(self.semantic.exemplars), width)
            or self.packed_senses.shape != (len(self.semantic.parts), width)
        ):
            raise ValueError("words, senses and vectors do not match")

    @classmethod
    def from_bytes(cls, content: bytes) -> "Senses":
        return unpack(content, cls, "word senses")

    def to_bytes(self) -> bytes:
        return pack(self)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.to_bytes()).hexdigest()[:8]

    @cached_property
    def sense_vectors(self) -> Floats:
        return unit(self.packed_senses)

    @cached_property
    def is_subject(self) -> NDArray[np.bool_]:
        """For each concept. One that far more words have than usual is only a way of talking."""
        totals = np.bincount(self.semantic.parts, self.semantic.shares, len(self.concept_vectors))
        return np.asarray(totals < _WIDESPREAD * totals.mean())

    def row_of(self, word: str) -> int:
        """`NO_WORD`, which has no senses, for anything but one known word."""
        return self.space.rows.get(" ".join(spaced_words(word)), NO_WORD)

    def read(self, text: str) -> SenseChoice:
        """The probability of each sense of each word, given the words around it."""
        text = text[:_LONGEST_READ]
        stream, spans = self.space.encode(text), word_spans(text)
        places = np.flatnonzero(stream)
        rows = stream[places]
        following = self.semantic.starts[rows, None] + np.arange(MOST_SENSES)
        exists = following < self.semantic.starts[rows + 1, None]
        entries = np.where(exists, following, 0).astype(np.int32)
        contexts = self.space.contexts(stream, places)
        fit = (self.sense_vectors[entries] @ contexts[:, :, None])[:, :, 0]
        odds = np.exp(CONCENTRATION * fit) * self.semantic.shares[entries] * exists
        odds /= odds.sum(axis=1, keepdims=True)
        return SenseChoice([spans[place] for place in places], rows, entries, odds)

    def ambiguous_words(self, text: str, span: Span) -> tuple[WordSense, ...]:
        """Each content word of the span, once, whose context rules out another of its senses."""
        reading = self.read(text[: span[1] + _BEYOND_A_SPAN])
        chosen = reading.chosen
        likeness = self.sense_vectors[reading.entries] @ self.sense_vectors[chosen][:, :, None]
        is_excluded = (reading.odds > 0) & (reading.odds < _EXCLUDED)
        is_ruled_out = (
            is_excluded
            & (likeness[:, :, 0] < _UNLIKE)
            & self.is_subject[self.semantic.parts[reading.entries]]
        )
        is_sure = (reading.odds.max(axis=1) > _SURE) & self.is_subject[self.semantic.parts[chosen]]
        found: dict[str, WordSense] = {}
        for at in np.flatnonzero(is_ruled_out.any(axis=1) & is_sure):
            word, (start, end) = self.space.words[reading.rows[at]], reading.spans[at]
            if span[0] <= start and end <= span[1] and word.isalpha() and term(word):
                concept = int(self.semantic.parts[chosen[at]])
                others = self.semantic.parts[reading.entries[at, is_ruled_out[at]]].tolist()
                gloss = self.semantic.gloss(concept)
                found.setdefault(word, WordSense(word, (start, end), concept, gloss, (*others,)))
        return tuple(found.values())

    def meanings(self, reading: SenseChoice) -> Floats:
        """Each word as the vector of its sense, long for a rare word and short for a common one."""
        senses = (reading.odds[:, None, :] @ self.sense_vectors[reading.entries])[:, 0]
        return np.asarray(senses * self.space.weights[reading.rows, None])

    def summary(self, text: str) -> Floats:
        """The summary vector: the senses of all the words, added up."""
        return unit(self.meanings(self.read(text)).sum(axis=0))

    def concepts_near(self, vector: Floats, count: int) -> list[int]:
        return list(map(int, np.argsort(-(self.concept_vectors @ vector))[:count]))
