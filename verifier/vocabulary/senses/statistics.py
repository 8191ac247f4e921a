"""Texts as one stream of word numbers, and what stands near each word."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from verifier.analysis.knowledge.packing import Floats, Ints, unit
from verifier.analysis.knowledge.word_space import NO_WORD, REACH, spaced_words

# A word that only one or two texts use teaches little, and would outlive their withdrawal.
FEWEST_TEXTS = 3

_LONGEST_WORD = 40
_WINDOW = 15
_DIMENSIONS = 100
_FRAME_WORDS = 200
_SMOOTHING = 0.75


@dataclass(frozen=True)
class Stream:
    """`words` are in order of frequency. Runs of `NO_WORD` keep the texts out of earshot."""

    words: tuple[str, ...]
    rows: Ints
    counts: Ints

    @classmethod
    def of(cls, texts: Iterable[str], vocabulary_size: int) -> "Stream":
        numbers: dict[str, int] = defaultdict(count().__next__)
        gap, stream, texts_using = [numbers[""]] * REACH, array("i"), Counter[str]()
        for text in texts:
            words = spaced_words(text)
            texts_using.update(dict.fromkeys(words, 1))
            stream.extend([*map(numbers.__getitem__, words), *gap])
        uses = np.bincount(np.asarray(stream, np.int32), minlength=1).tolist()
        known = [w for w, n in texts_using.items() if n >= FEWEST_TEXTS and len(w) <= _LONGEST_WORD]
        kept = ("", *sorted(known, key=lambda word: (-uses[numbers[word]], word))[:vocabulary_size])
        row_of = np.full(len(numbers), NO_WORD, np.int32)
        row_of[[numbers[word] for word in kept]] = np.arange(len(kept))
        counts = np.array([0, *(uses[numbers[word]] for word in kept[1:])], np.int32)
        return cls(kept, row_of[np.asarray(stream, np.int32)], counts)

    def pairs(self, distance: int) -> sparse.csr_array:
        """How often each word stands that many places before each other word."""
        first, second = self.rows[:-distance], self.rows[distance:]
        known = (first != NO_WORD) & (second != NO_WORD)
        ones, size = np.ones(known.sum(), np.float32), len(self.words)
        return sparse.csr_array((ones, (first[known], second[known])), shape=(size, size))


def semantic_vectors(stream: Stream) -> Floats:
    """Words that share neighbours more than chance would have it get similar vectors."""
    near = sum(map(stream.pairs, range(2, _WINDOW + 1)), stream.pairs(1))
    surprise = positive_pmi(near + near.T)
    size = min(_DIMENSIONS, len(stream.words) // 4)
    left, strengths, _ = randomized_svd(surprise, size, n_iter=3, random_state=0)
    vectors = unit(left * np.sqrt(strengths))
    vectors = unit(vectors - vectors[1:].mean(axis=0))
    vectors[NO_WORD] = 0
    return vectors


def syntactic_frames(stream: Stream) -> Floats:
    """For each word, the chance of each very common word just before it, and just after it."""
    before, common = stream.pairs(1), slice(1, _FRAME_WORDS + 1)
    frames = np.hstack([before[common].T.toarray(), before[:, common].toarray()])
    return np.asarray(frames / np.maximum(frames.sum(axis=1, keepdims=True), 1), np.float32)


def positive_pmi(counts: sparse.csr_array) -> sparse.csr_array:
    """Pointwise mutual information above zero, smoothed so that rare columns do not dominate."""
    table = counts.tocoo()
    columns = table.sum(axis=0) ** _SMOOTHING
    expected = table.sum(axis=1)[table.row] * (columns / columns.sum())[table.col]
    table.data = np.maximum(np.log(table.data / expected), 0).astype(np.float32)
    table.eliminate_zeros()
    return table.tocsr()
