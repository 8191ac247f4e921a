"""From parsed texts to a map of their terms."""

import math
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from verifier.analysis.knowledge.packing import Floats, quantized, unit
from verifier.analysis.knowledge.term_map import (
    ArcCounts,
    ArcSpace,
    Context,
    MappedTerm,
    TermMap,
    arc_key,
    hexagonal_grid,
)
from verifier.errors import VerifierError
from verifier.linguistics.syntax import Token
from verifier.vocabulary.terms.arcs import uses_in
from verifier.vocabulary.texts import Progress

FEWEST_ITEMS = 5

_FEWEST_TERMS = 12
_MOST_TERMS = 8000
_TERMS_AN_ARC = 0.00125  # as a share of all terms
_SMOOTHING = 0.75
_DIMENSIONS = 64
_CELLS_FACTOR = 5  # the usual size of a map: this many cells times the root of its data
_ASPECT = 1.2
_PASSES = 20
_FINAL_REACH = 0.35  # cells
_CONTEXTS = 4
_SHOWN_ARCS = 5
_USES_OF_A_SHOWN_ARC = 3


@dataclass
class Usage:
    """All that the texts say of one term."""

    items: int = 0
    uses: int = 0
    arcs: Counter[str] = field(default_factory=Counter)
    contexts: list[Context] = field(default_factory=list)

    @property
    def is_modifier(self) -> bool:
        return 2 * sum(self.arcs[arc] for arc in ("compound<", "amod<", "nmod<")) > self.uses


def gather(parses: Iterable[tuple[str, Sequence[Token]]]) -> dict[str, Usage]:
    """From items' ids and tokens, the commonest terms."""
    found: dict[str, Usage] = defaultdict(Usage)
    for item_id, tokens in parses:
        spans = {}
        for use in uses_in(tokens):
            found[use.term].uses += 1
            found[use.term].arcs.update(map(sys.intern, use.arcs))
            spans[use.term] = use.span
        for term, span in spans.items():
            found[term].items += 1
            if len(found[term].contexts) < _CONTEXTS:
                found[term].contexts.append(Context(item_id, *span))
    common = [term for term, evidence in found.items() if evidence.items >= FEWEST_ITEMS]
    common.sort(key=lambda term: (-found[term].uses, term))
    return {term: found[term] for term in common[:_MOST_TERMS]}


def learn_map(
    terms: Mapping[str, Usage],
    progress: Progress = lambda done, total: None,
) -> TermMap:
    """The same terms give the same map. `progress` counts the passes over them."""
    counts = [evidence.arcs for evidence in terms.values()]
    arcs = _shared_arcs(counts)
    if len(terms) < _FEWEST_TERMS or not len(arcs.keys):
        raise VerifierError(
            f"There is too little text: a map needs at least {_FEWEST_TERMS} nouns "
            f"that {FEWEST_ITEMS} items each use."
        )
    projected = normalize(arcs.project(counts))
    axes = randomized_svd(projected, min(_DIMENSIONS, len(terms) // 2), random_state=0)[2].T
    reduced = unit(projected @ axes)
    middle = reduced.mean(axis=0)
    vectors = unit(reduced - middle)
    columns, codebook = _organize(vectors, progress)
    mapped = tuple(
        MappedTerm(
            text, found.uses, found.is_modifier, _telling_arcs(found.arcs), tuple(found.contexts)
        )
        for text, found in terms.items()
    )
    return TermMap(1, columns, arcs, axes, middle, codebook, mapped, quantized(vectors))


def _shared_arcs(terms: Sequence[ArcCounts]) -> ArcSpace:
    """An arc of very few terms tells what story they were in, not what kind of thing they are."""
    keys = np.array([arc_key(arc) for arcs in terms for arc in arcs], np.uint32)
    distinct, places, term_counts = np.unique(keys, return_inverse=True, return_counts=True)
    uses = np.bincount(places, [count for arcs in terms for count in arcs.values()]) ** _SMOOTHING
    is_shared = term_counts >= max(2, _TERMS_AN_ARC * len(terms))
    return ArcSpace(distinct[is_shared], (uses[is_shared] / uses.sum()).astype(np.float32))


def _organize(vectors: Floats, progress: Progress) -> tuple[int, Floats]:
    """Kohonen's batch training: a cell becomes the mean of the terms in and around it."""
    size = _CELLS_FACTOR * math.sqrt(len(vectors))
    columns = round(math.sqrt(size * _ASPECT))
    grid = hexagonal_grid(columns * round(size / columns), columns)
    distances = cdist(grid, grid, "sqeuclidean")
    codebook = np.random.default_rng(0).choice(vectors, len(grid))
    for done, reach in enumerate(np.geomspace(columns / 3, _FINAL_REACH, _PASSES), 1):
        sums = np.zeros(codebook.shape)
        np.add.at(sums, (vectors @ codebook.T).argmax(axis=1), vectors)
        codebook = unit(np.exp(-distances / (2 * reach**2)) @ sums)
        progress(done, _PASSES)
    return columns, codebook


def _telling_arcs(arcs: Counter[str]) -> tuple[str, ...]:
    wanted = ("dobj<", "nsubj<", "nsubjpass<", "amod>", "compound<", "compound>")
    common = (arc for arc, count in arcs.most_common() if count >= _USES_OF_A_SHOWN_ARC)
    telling = [arc for arc in common if arc.startswith(wanted) and arc not in wanted]
    return tuple(arc for arc in telling if " " not in arc and arc[-1].isalpha())[:_SHOWN_ARCS]
