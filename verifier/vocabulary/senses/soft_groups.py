"""The method once more, on documents: groups, of which a document may be in several."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import nnls

from verifier.analysis.knowledge.packing import Floats, unit
from verifier.analysis.knowledge.senses import Senses
from verifier.vocabulary.senses.deconvolution import cluster

_SMALLEST_SHARE = 0.2


class SoftGroup(NamedTuple):
    """`members` gives a share for each document's row, the most typical document first."""

    about: str
    members: dict[int, float]


def soft_groups(senses: Senses, summaries: Floats, most: int) -> list[SoftGroup]:
    """The largest first. A document without a known word is in none."""
    rows = np.flatnonzero(summaries.any(axis=1))
    if not len(rows):
        return []
    vectors = summaries[rows]
    centres = unit(np.array([vectors[members].mean(axis=0) for members in cluster(vectors, most)]))
    amounts = np.array([nnls(centres.T, vector)[0] for vector in vectors])
    shares = amounts / np.maximum(amounts.sum(axis=1, keepdims=True), 1e-9)
    belongs = (shares >= _SMALLEST_SHARE) | (shares == shares.max(axis=1, keepdims=True))
    groups = []
    for number, centre in enumerate(centres):
        typical_first = [at for at in np.argsort(-amounts[:, number]) if belongs[at, number]]
        members = {int(rows[at]): float(shares[at, number]) for at in typical_first}
        groups.append(SoftGroup(senses.semantic.gloss(senses.concepts_near(centre, 1)[0]), members))
    return sorted(groups, key=lambda group: -len(group.members))
