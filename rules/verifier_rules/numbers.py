"""Ages, tolls, sums, scores and the like that agree or clash. A revised figure does neither."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from verifier.model.mentions import Level, Measure, Quantity, Zone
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
_NOUNS["serial"] = "serial numbers"
_SAME_TIME_MINUTES = 45
_ROUNDING = 0.03
_REVISION = 0.1
_LOW_SCORES = 10_000  # 9-9 and under
_TOLLS = Measure.DEAD, Measure.INJURED
_COMMON_BY_CHANCE = Measure.AGE, Measure.SCORE


@rule(
    same_age=Signal("for", kin="numbers.same_figure"),
    same_toll=Signal("for", kin="numbers.same_figure"),
    same_clock=Signal("for", kin="numbers.same_figure"),
    same_figure=FOR,
    toll_rose=Signal("for", kin="numbers.same_toll"),
    other_age=Signal("against", kin="numbers.other_figure"),
    other_toll=Signal("against", kin="numbers.other_figure"),
    other_clock=Signal("against", kin="numbers.other_figure"),
    other_figure=AGAINST,
    other_serial=Signal("against", kin="generalization.template"),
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
        is_telling = measure not in _COMMON_BY_CHANCE or _share_a_name(pair)
        for a, b in agreeing if is_telling else ():
            prominence = (PROMINENCE[a.zone] + PROMINENCE[b.zone]) / 2
            matches[signal].append(Match(prominence * min(_detail(a), _detail(b)), a.span, b.span))
        if measure is Measure.FIGURE:
            # Only readings, such as a magnitude or a rate, are likely to be of the same thing.
            here, there = ([q for q in side if not q.value.is_integer()] for side in (here, there))
        if here and there and not any(_may_be_one(a, b, pair) for a in here for b in there):
            a, b = here[0], there[0]
            clash = Match(PROMINENCE[a.zone] * PROMINENCE[b.zone], a.span, b.span)
            if signal != "figure" or max(a.zone, b.zone) < Zone.BODY:
                clashes[signal] = max(clash, clashes.get(signal, clash))
    if clash_of_serials := _other_serial(ours[Measure.SERIAL], theirs[Measure.SERIAL]):
        clashes["serial"] = clash_of_serials
    for signal, found in matches.items():
        yield from agreement(f"same_{signal}", f"The {_NOUNS[signal]} agree:", pair, found)
    for signal, (strength, ours_span, theirs_span) in clashes.items():
        figures = (
            f"{quoted(pair.seed, [ours_span])} against {quoted(pair.candidate, [theirs_span])}"
        )
        reason = f"The {_NOUNS[signal]} differ: {figures}"
        yield Finding(f"other_{signal}", strength, reason, [ours_span], [theirs_span])
    if not matches.get("toll") and (rise := _rise(ours[Measure.DEAD], theirs[Measure.DEAD], pair)):
        yield rise
    elif not (matches or clashes):
        yield Finding("same_figure", None, "No figures agree or clash")


def _by_measure(side: Side) -> dict[Measure, list[Quantity]]:
    found: dict[Measure, list[Quantity]] = defaultdict(list)
    for quantity in side.profile.quantities:
        found[quantity.measure].append(quantity)
    return found


def _rise(ours: list[Quantity], theirs: list[Quantity], pair: Pair) -> Finding | None:
    """One says that the toll has risen, from a figure such as the other gives."""
    for a, b in product(ours, theirs):
        low, high = sorted((a, b), key=lambda toll: toll.value)
        if high.bounds == (0, high.value) and _share_a_name(pair):
            before, after = (pair.seed, pair.candidate)[:: 1 if low is a else -1]
            reason = (
                f"The toll rises: {quoted(before, [low.span])}, then {quoted(after, [high.span])}"
            )
            strength = PROMINENCE[a.zone] * PROMINENCE[b.zone]
            return Finding("toll_rose", strength, reason, [a.span], [b.span])
    return None


def _other_serial(ours: list[Quantity], theirs: list[Quantity]) -> Match | None:
    """Two of one series, such as two flights or two advisories."""
    alike = [(a, b) for a in ours for b in theirs if a.series == b.series]
    if not alike or any(a.value == b.value for a, b in alike):
        return None
    return max(Match(PROMINENCE[a.zone] * PROMINENCE[b.zone], a.span, b.span) for a, b in alike)


def _agree(a: Quantity, b: Quantity) -> bool:
    if a.measure is Measure.CLOCK:
        return abs(a.value - b.value) <= _SAME_TIME_MINUTES
    if a.measure is Measure.SUM:
        return math.isclose(a.value, b.value, rel_tol=_ROUNDING)
    return a.value == b.value


def _may_be_one(ours: Quantity, theirs: Quantity, pair: Pair) -> bool:
    """Figures are hedged, rounded and revised, and tolls rise."""
    if _agree(ours, theirs):
        return True
    if ours.measure in (*_COMMON_BY_CHANCE, Measure.CLOCK):
        return False
    (low, high), (their_low, their_high) = (q.bounds or (q.value,) * 2 for q in (ours, theirs))
    if max(low, their_low) <= min(high, their_high) * (1 + _REVISION):
        return True
    here, there = pair.seed.profile.item.published, pair.candidate.profile.item.published
    if not (ours.measure in _TOLLS and here and there and here != there):
        return False
    return (here > there) == (ours.value > theirs.value)


def _share_a_name(pair: Pair) -> bool:
    """Of a person, a thing or a town. Without one, strangers are of one age often enough."""
    seed, candidate = pair.seed.profile, pair.candidate.profile
    if not seed.names_by_term.keys().isdisjoint(candidate.names_by_term):
        return True
    towns = {mention.place.name for mention in seed.places if mention.place.level is Level.CITY}
    return any(mention.place.name in towns for mention in candidate.places)


def _detail(quantity: Quantity) -> float:
    """Round numbers and low scores agree by chance."""
    if quantity.measure is Measure.SCORE and quantity.value < _LOW_SCORES:
        return 1 / 3
    if quantity.measure not in (Measure.FIGURE, Measure.SUM):
        return 1.0
    digits = f"{quantity.value:e}".split("e")[0].replace(".", "").rstrip("0")
    return min(len(digits), 3) / 3
