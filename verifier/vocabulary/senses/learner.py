"""From raw texts to word senses."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from verifier.analysis.knowledge.packing import Floats, quantized, unit
from verifier.analysis.knowledge.senses import Mixtures, Senses
from verifier.analysis.knowledge.word_space import WordSpace
from verifier.errors import VerifierError
from verifier.vocabulary.senses.deconvolution import cluster, split_into_senses, unmix
from verifier.vocabulary.senses.statistics import (
    FEWEST_TEXTS,
    Stream,
    semantic_vectors,
    syntactic_frames,
)
from verifier.vocabulary.texts import Progress

Recipe = tuple[NDArray[np.intp], Floats]

VOCABULARY_SIZE = 20_000
SAMPLE_WORDS = 6_000_000

_FEWEST_WORDS = 40
_WORDS_A_CONCEPT = 13
_CLUSTERED_WORDS = 8000
_GRAMMAR_SHARE = 0.007  # of the vocabulary, from the top: too common to be about anything
_FRAMED_WORDS = 3000
_SYNTACTIC_EXEMPLARS = 24
_SMALLEST_ROLE = 0.2  # of a word's largest
_EXEMPLAR_WORDS = 8
_MOST_USES = 1000
_USES_THAT_SHOW_THE_USUAL = 5000


def learn_senses(
    texts: Iterable[str],
    vocabulary_size: int = VOCABULARY_SIZE,
    progress: Progress = lambda done, total: None,
) -> Senses:
    """The same texts give the same senses. `progress` counts the words that are done."""
    stream = Stream.of(texts, vocabulary_size)
    if len(stream.words) <= _FEWEST_WORDS:
        raise VerifierError(
            f"There is too little text: learning needs at least {_FEWEST_WORDS} different words "
            f"that {FEWEST_TEXTS} texts each use."
        )
    random = np.random.default_rng(0)
    space = _word_space(stream, random)
    concepts, exemplars = _concepts(space)
    recipes, vectors = [], []
    for done, places in enumerate(_uses(stream, random), 1):
        parts, shares, typical = split_into_senses(space.contexts(stream.rows, places), concepts)
        recipes.append((parts, shares))
        vectors.append(quantized(typical))
        progress(done, len(stream.words) - 1)
    semantic = _mixtures(exemplars, recipes)
    return Senses(1, space, semantic, _roles(stream), concepts, np.vstack(vectors))


def _word_space(stream: Stream, random: np.random.Generator) -> WordSpace:
    vectors = quantized(semantic_vectors(stream))
    space = WordSpace(stream.words, stream.counts, vectors, np.zeros(vectors.shape[1], np.float32))
    anywhere = random.choice(np.flatnonzero(stream.rows), _USES_THAT_SHOW_THE_USUAL)
    return replace(space, usual=space.contexts(stream.rows, anywhere).mean(axis=0))


def _uses(stream: Stream, random: np.random.Generator) -> Iterator[NDArray[np.intp]]:
    """For each word in turn, a sample of the places where it stands."""
    places = np.flatnonzero(stream.rows)
    by_word = places[np.argsort(stream.rows[places], kind="stable")]
    for uses in np.split(by_word, np.cumsum(stream.counts[1:-1])):
        yield random.choice(uses, min(len(uses), _MOST_USES), replace=False)


def _concepts(space: WordSpace) -> tuple[Floats, list[tuple[str, ...]]]:
    first = 1 + int(_GRAMMAR_SHARE * len(space.words))
    vectors = space.vectors[first : first + _CLUSTERED_WORDS]
    groups = [first + rows for rows in cluster(vectors, len(vectors) // _WORDS_A_CONCEPT)]
    centres = unit(np.array([space.vectors[rows].mean(axis=0) for rows in groups]))
    return centres, [_typical(rows, space.vectors, space.words) for rows in groups]


def _roles(stream: Stream) -> Mixtures:
    frames = syntactic_frames(stream)
    # With square roots, distance between distributions is not ruled by their largest entry.
    shapes = np.sqrt(frames)
    groups = [1 + rows for rows in cluster(shapes[1 : _FRAMED_WORDS + 1], _SYNTACTIC_EXEMPLARS)]
    recipes = []
    for shares in unmix(frames[1:], np.array([frames[rows].mean(axis=0) for rows in groups])):
        parts = np.argsort(-shares)[: np.count_nonzero(shares > _SMALLEST_ROLE * shares.max())]
        recipes.append((parts, shares[parts] / shares[parts].sum()))
    return _mixtures([_typical(rows, shapes, stream.words) for rows in groups], recipes)


def _typical(rows: NDArray[np.intp], vectors: Floats, words: Sequence[str]) -> tuple[str, ...]:
    """The words nearest the middle of a group, the commonest of them first."""
    nearest = rows[np.argsort(-(vectors[rows] @ vectors[rows].mean(axis=0)))[:_EXEMPLAR_WORDS]]
    return tuple(words[row] for row in sorted(nearest))


def _mixtures(exemplars: Sequence[tuple[str, ...]], recipes: Sequence[Recipe]) -> Mixtures:
    parts, shares = zip(*recipes, strict=True)
    return Mixtures(
        tuple(exemplars),
        np.cumsum([0, 0, *map(len, parts)], dtype=np.int32),
        np.concatenate(parts).astype(np.int32),
        np.concatenate(shares).astype(np.float32),
    )
