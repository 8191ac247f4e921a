"""A breakdown as an editor reads it: one line a rule."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from verifier.linguistics.syntax import PhraseType
from verifier.model.decision import Decision, Row
from verifier.model.item import Item

_NOTATION = re.compile(rf": (?:{'|'.join(PhraseType)}) \[.*")
# What can be pointed at in the texts says more than a statistic.
_WORTH_OF_EVIDENCE = 3
_LONGEST_CITED = 110


class Line(NamedTuple):
    """`rows` are the rule's signals, strongest first, by their place in the breakdown."""

    rule: str
    score: float
    reason: str
    rows: dict[int, Row]


def by_rule(decision: Decision) -> list[Line]:
    """Strongest first, without the prior and any gate."""
    rules: dict[str, dict[int, Row]] = defaultdict(dict)
    for number, row in sorted(enumerate(decision.breakdown), key=lambda each: -abs(each[1].score)):
        if row.rule not in ("prior", "gate"):
            rules[row.rule][number] = row
    return sorted(map(_line, rules.values()), key=lambda line: -abs(line.score))


def _line(rows: dict[int, Row]) -> Line:
    score = round(math.fsum(row.score for row in rows.values()), 3)
    telling = max(rows.values(), key=lambda row: weight_of(row) * math.copysign(1, score))
    return Line(telling.rule, score, plain_reason(telling), rows)


def weight_of(row: Row) -> float:
    """How much a row's reason tells, for a match or against it."""
    return row.score * (_WORTH_OF_EVIDENCE if row.evidence or row.reports else 1)


def plain_reason(row: Row) -> str:
    """Without the parts of speech."""
    return _NOTATION.sub("", row.reason)


def naming_reports(decision: Decision, items: Mapping[str, Item]) -> Decision:
    """With the headlines of the reports that it cites, as far as they are among the `items`."""
    cited = (items[key] for key in decision.reports if key in items)
    return decision.citing({i.id: _cut(i.title or i.text) for i in cited})


def _cut(text: str) -> str:
    return " ".join(text[:_LONGEST_CITED].split()) + "…" * (len(text) > _LONGEST_CITED)


def percent(probability: float) -> str:
    """No score makes a match certain, or rules one out."""
    if 0.005 < probability < 0.995:
        return f"{probability:.0%}"
    return "over 99%" if probability > 0.5 else "under 1%"
