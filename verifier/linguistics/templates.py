"""Generalizes two whole passages: the wording that they share, and what its wildcards replaced."""

from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from verifier.linguistics.syntax import Token

# A wildcard stands for a name or a figure with its trimmings, not for a clause.
_LONGEST_FILLER = 5
_FEWEST_SHARED_WORDS = 3

Words = Sequence[Token]


class Template(NamedTuple):
    """`share` is how much of the passages is the same words in the same order."""

    share: float
    slots: list[tuple[Words, Words]]


def common_template(left: Words, right: Words) -> Template | None:
    """The same whichever passage is given first."""
    ours, theirs = [token.lemma for token in left], [token.lemma for token in right]
    if ours > theirs:
        mirrored = common_template(right, left)
        return mirrored and Template(mirrored.share, [(b, a) for a, b in mirrored.slots])
    if (shared := LCSseq.similarity(ours, theirs)) < _FEWEST_SHARED_WORDS:
        return None
    slots: list[tuple[Words, Words]] = []
    i = j = 0
    for block in LCSseq.editops(ours, theirs).as_matching_blocks():
        # One shared word does not part two fillers: "Bank of England", "Swiss National Bank".
        if block.size == 1 and (block.a > i) != (block.b > j):
            continue
        if 0 < block.a - i <= _LONGEST_FILLER and 0 < block.b - j <= _LONGEST_FILLER:
            slots.append((left[i : block.a], right[j : block.b]))
        i, j = block.a + block.size, block.b + block.size
    return Template(2 * shared / (len(left) + len(right)), slots)
