"""A decision for an editor: a waterfall, and the texts with their evidence marked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from verifier.model.decision import Decision, Row
from verifier.model.item import Item
from verifier.model.profile import fields_of
from verifier.scoring.summary import Line, by_rule

_WORTH_MARKING = 0.11
_SMALLEST_DRAWN = 0.005
_LONGEST_UNMARKED = 1600
_KEPT_BESIDE_A_MARK = 600


@dataclass(frozen=True)
class Step:
    """`left` and `width` are percentages."""

    line: Line
    left: float
    width: float


@dataclass(frozen=True)
class Waterfall:
    """`silent` are the rules that earned nothing. `threshold` and `end` are percentages."""

    prior: Step
    rules: list[Step]
    silent: list[Line]
    threshold: float
    end: float


@dataclass(frozen=True)
class Stretch:
    """A run of text, the rows that cite it, and the points of the weightiest of them."""

    text: str
    rows: tuple[int, ...] = ()
    score: float = 0.0

    @property
    def tone(self) -> str:
        return "" if abs(self.score) < _WORTH_MARKING else "for" if self.score > 0 else "against"


def waterfall(decision: Decision) -> Waterfall:
    prior, lines = decision.breakdown[0], by_rule(decision)
    count = sum(abs(line.score) >= _SMALLEST_DRAWN for line in lines)
    drawn = [Line(prior.rule, prior.score, prior.reason, {}), *lines[:count]]
    totals = list(accumulate((line.score for line in drawn), initial=0.0))
    low, high = min(*totals, decision.threshold), max(*totals, decision.threshold)

    def percent(value: float) -> float:
        return round(100 * (value - low) / (high - low or 1), 2)

    def step(line: Line, ends: tuple[float, float]) -> Step:
        left, right = sorted(map(percent, ends))
        return Step(line, left, round(right - left, 2))

    first, *steps = map(step, drawn, pairwise(totals))
    return Waterfall(first, steps, lines[count:], percent(decision.threshold), percent(totals[-1]))


def marked_fields(item: Item, side: str, rows: Sequence[Row]) -> dict[str, list[Stretch]]:
    """Each field that has text, cut wherever evidence starts or ends."""
    return {
        name: list(_pieces(text, _spans(side, name, text, rows), rows))
        for name, text in fields_of(item).items()
        if text
    }


def _spans(side: str, field: str, text: str, rows: Sequence[Row]) -> list[tuple[int, int, int]]:
    return [
        (e.start, e.end, number)
        for number, row in enumerate(rows)
        for e in row.evidence
        if (e.side, e.field) == (side, field) and text[e.start : e.end] == e.text
    ]


def _pieces(
    text: str, spans: Sequence[tuple[int, int, int]], rows: Sequence[Row]
) -> Iterator[Stretch]:
    cuts = sorted({0, len(text), *(edge for start, end, _ in spans for edge in (start, end))})
    for left, right in pairwise(cuts):
        citing = tuple(dict.fromkeys(n for start, end, n in spans if start <= left < end))
        run = text[left:right]
        if citing:
            yield Stretch(run, citing, max((rows[number].score for number in citing), key=abs))
        elif len(run) > _LONGEST_UNMARKED:
            head = run[:_KEPT_BESIDE_A_MARK].rsplit(" ", 1)[0]
            tail = run[-_KEPT_BESIDE_A_MARK:].split(" ", 1)[-1] if right < len(text) else ""
            yield Stretch(f"{head} […] {tail}")
        else:
            yield Stretch(run)
