"""Ages, tolls, sums, scores and times of day that agree or clash."""

import math
from collections import defaultdict
from collections.abc import Iterator

from verifier.model.profile import Measure, Quantity, Zone
from verifier.rule import AGAINST, FOR, Finding, Pair, Side, Signal, quoted, rule
from verifier_rules._matching import PROMINENCE, Match, agreement

_SIGNALS = {
    Measure.AGE: "age",
    Measure.DEAD: "toll",
    Measure.INJURED: "toll",
    Measure.CLOCK: "clock",
    Measure.SUM: "figure",
    Measure.SCORE: "figure",
    Measure.FIGURE: "figure",
}
_NOUNS = {"age": "ages", "toll": "tolls", "clock": "times of day", "figure": "figures"}
_SAME_TIME_MINUTES = 45
_ROUNDING = 0.03


@rule(
    same_age=Signal("for", kin="numbers.same_figure"),
    same_toll=Signal("for", kin="numbers.same_figure"),
    same_clock=Signal("for", kin="numbers.same_figure"),
    same_figure=FOR,
    other_age=Signal("against", kin="numbers.other_figure"),
    other_toll=Signal("against", kin="numbers.other_figure"),
    other_clock=Signal("against", kin="numbers.other_figure"),
    other_figure=AGAINST,
)
def numbers(pair: Pair) -> Iterator[Finding]:
    ours, theirs = _by_measure(pair.seed), _by_measure(pair.candidate)
    matches: dict[str, list[Match]] = defaultdict(list)
    clashes: dict[str, Match] = {}
    for measure, signal in _SIGNALS.items():
        here, there = ours[measure], theirs[measure]
        if not (here and there):
            continue
        agreeing = [(a, b) for a in here for b in there if _agree(a, b)]
        for a, b in agreeing:
            prominence = (PROMINENCE[a.zone] + PROMINENCE[b.zone]) / 2
            matches[signal].append(Match(prominence * min(_detail(a), _detail(b)), a.span, b.span))
        if measure is Measure.FIGURE:
            # Only readings, such as a magnitude or a rate, are likely to be of the same thing.
            here, there = ([q for q in side if not q.value.is_integer()] for side in (here, there))
            agreeing = [(a, b) for a, b in agreeing if a in here]
        if here and there and not agreeing:
            a, b = here[0], there[0]
            clash = Match(PROMINENCE[a.zone] * PROMINENCE[b.zone], a.span, b.span)
            if signal != "figure" or max(a.zone, b.zone) < Zone.BODY:
                clashes[signal] = max(clash, clashes.get(signal, clash))
    for signal, found in matches.items():
        yield from agreement(f"same_{signal}", f"The {_NOUNS[signal]} agree:", pair, found)
    for signal, (strength, ours_span, theirs_span) in clashes.items():
        figures = (
            f"{quoted(pair.seed, [ours_span])} against {quoted(pair.candidate, [theirs_span])}"
        )
        reason = f"The {_NOUNS[signal]} differ: {figures}"
        yield Finding(f"other_{signal}", strength, reason, [ours_span], [theirs_span])
    if not (matches or clashes):
        yield Finding("same_figure", None, "They give no figures to compare")


def _by_measure(side: Side) -> dict[Measure, list[Quantity]]:
    found: dict[Measure, list[Quantity]] = defaultdict(list)
    for quantity in side.profile.quantities:
        found[quantity.measure].append(quantity)
    return found


def _agree(a: Quantity, b: Quantity) -> bool:
    if a.measure is Measure.CLOCK:
        return abs(a.value - b.value) <= _SAME_TIME_MINUTES
    if a.measure is Measure.SUM:
        return math.isclose(a.value, b.value, rel_tol=_ROUNDING)
    return a.value == b.value


def _detail(quantity: Quantity) -> float:
    """Round numbers agree by chance."""
    if quantity.measure not in (Measure.FIGURE, Measure.SUM):
        return 1.0
    digits = f"{quantity.value:e}".split("e")[0].replace(".", "").rstrip("0")
    return min(len(digits), 3) / 3
