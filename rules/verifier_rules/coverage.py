"""What the other reports say: two accounts of one event are close to the same third ones."""

import math
from collections.abc import Iterator

import numpy as np

from verifier.model.neighbourhood import EDGES, blend
from verifier.rule import FOR, Finding, Pair, Signal, rule

# How far inside its own circle an item counts as.
_CENTRE = 0.5
# Keeps a few faint neighbours from counting as much as many close ones.
_FAINT = 0.1
_USUAL_SHARE = 0.3


@rule(
    same_circle=Signal("for", _USUAL_SHARE),
    witnesses=FOR,
    crowded=Signal("against", EDGES[0]),
    too_few=Signal("against", stands_in=True),
    own_wording=Signal("for", stands_in=True),
    own_meaning=Signal("for", stands_in=True),
)
def coverage(pair: Pair) -> Iterator[Finding]:
    here, there = pair.seed.neighbourhood, pair.candidate.neighbourhood
    if here.trust < 1:
        yield from _unaided(pair)
        return
    ours, theirs = here.circle(there), there.circle(here)
    shared, our_size, their_size = float(ours @ theirs), float(ours @ ours), float(theirs @ theirs)
    if count := np.count_nonzero(ours * theirs):
        share = shared / math.sqrt((our_size + _FAINT) * (their_size + _FAINT))
        others = f"{count} other reports are" if count > 1 else "One other report is"
        yield Finding("witnesses", share, f"{others} close to both")

    # The two count as members of their own circles, and of each other's as far as they are alike.
    a, b = (max(blend(*pair.likeness) - side.edge, 0) for side in (here, there))
    sizes = (our_size + a**2 + _CENTRE**2) * (their_size + b**2 + _CENTRE**2)
    share = (shared + _CENTRE * (a + b)) / math.sqrt(sizes)
    where = "the same corner" if share > _USUAL_SHARE else "different corners"
    yield Finding("same_circle", share, f"They belong to {where} of the news")
    if (edge := (here.edge + there.edge) / 2) > EDGES[0] and not here.shares_a_flood(there):
        yield Finding("crowded", edge, "There are many reports on subjects like theirs")


def _unaided(pair: Pair) -> Iterator[Finding]:
    """Without other reports to ask, the pair's own likeness has to say more."""
    yield Finding("too_few", 1.0, "There are too few other reports to compare them with")
    reason = "With few other reports to go by, their likeness in {} counts for more"
    yield Finding("own_wording", pair.wording_without_setting, reason.format("wording"))
    yield Finding("own_meaning", max(pair.likeness.meaning, 0), reason.format("meaning"))
