"""What the other reports say: two accounts of one event are close to the same third ones."""

import math
from collections.abc import Iterator
from statistics import fmean

from verifier.model.neighbourhood import blend, faded, staleness
from verifier.rule import Finding, Pair, Signal, rule
from verifier_rules.wording import shared_words

# How far inside its own circle an item counts as.
_CENTRE = 0.5
_USUAL_SHARE = 0.3
_LEAST_TIE = 0.6
_HEARD, _NAMED = 3, 2


@rule(
    same_circle=Signal("for", _USUAL_SHARE, reach=2, heeds_others=True),
    ties=Signal("for", reach=2, heeds_others=True),
    outranked=Signal("against", reach=2, heeds_others=True),
    timely=Signal("for", reach=2, heeds_others=True),
    too_few=Signal("against", reach=4, stands_in=True),
    own_wording=Signal("for", reach=4, stands_in=True),
    own_meaning=Signal("for", reach=4, stands_in=True),
)
def coverage(pair: Pair) -> Iterator[Finding]:
    here, there = pair.seed.neighbourhood, pair.candidate.neighbourhood
    if here.trust < 1:
        yield from _unaided(pair)
        return
    ties = {key: tie for key, tie in here.ties(there, _HEARD).items() if tie > _LEAST_TIE}
    named = list(ties)[:_NAMED]
    if ties:
        strength = sum(tie - _LEAST_TIE for tie in ties.values()) / _HEARD
        others = "Other reports are" if len(named) > 1 else "Another report is"
        yield Finding("ties", strength, f"{others} close to both", reports=named)
    yield _circles(pair, named)
    yield from _timely(pair)
    if not here.shares_a_flood(there):
        yield from _outranked(pair)


def _circles(pair: Pair, named: list[str]) -> Finding:
    here, there = pair.seed.neighbourhood, pair.candidate.neighbourhood
    ours, theirs = here.circle(there), there.circle(here)
    # The two count as members of their own circles, and of each other's as far as they are alike.
    a, b = (max(blend(*pair.likeness) - side.edge, 0) for side in (here, there))
    sizes = (float(ours @ ours) + a**2 + _CENTRE**2) * (float(theirs @ theirs) + b**2 + _CENTRE**2)
    share = (float(ours @ theirs) + _CENTRE * (a + b)) / math.sqrt(sizes)
    if share <= _USUAL_SHARE:
        return Finding("same_circle", share, "Their closest other reports differ")
    if not named:
        return Finding("same_circle", share, "Each stands out among the reports close to the other")
    return Finding("same_circle", share, "They have close reports in common", reports=named)


def _timely(pair: Pair) -> Iterator[Finding]:
    """The same day says much in an archive, and nothing in a day's news."""
    sides = pair.seed, pair.candidate
    lead = fmean(side.neighbourhood.staleness for side in sides) - staleness(pair.days_apart)
    if lead > 0 and all(side.profile.item.published for side in sides):
        yield Finding("timely", lead, "They came closer together in time than similar reports did")


def _outranked(pair: Pair) -> Iterator[Finding]:
    """A rank means the same on a feed of one subject, where all reports are somewhat alike."""
    closeness = faded(blend(*pair.likeness), pair.days_apart)
    counts = [
        side.neighbourhood.closer(closeness, other.neighbourhood) for side, other in pair.directions
    ]
    if most := max(counts):
        others = "Another report is" if most == 1 else f"{most} other reports are"
        reason = f"{others} closer to one of them than they are to each other"
        yield Finding("outranked", fmean(map(math.log1p, counts)), reason)


def _unaided(pair: Pair) -> Iterator[Finding]:
    """Without other reports to ask, the pair's own likeness has to say more."""
    yield Finding("too_few", 1.0, "Too few other reports have come to bear them out")
    yield shared_words("own_wording", pair)
    meaning = max(pair.likeness.meaning, 0)
    yield Finding("own_meaning", meaning, f"The openings are {meaning:.0%} alike in meaning")
