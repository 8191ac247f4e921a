"""A breakdown drawn as a waterfall from the prior to the score."""

from itertools import accumulate

from rich import box
from rich.console import Group
from rich.table import Column, Table
from rich.text import Text

from verifier.commands.display.terminal import printable
from verifier.model.decision import Decision
from verifier.scoring.summary import Line, by_rule, percent

_WIDTH = 22
_SMALLEST_DRAWN = 0.005


def waterfall(decision: Decision, *, signals: bool = False) -> Group:
    """One line a rule. `signals` opens each, and adds the rules that earned nothing."""
    prior = decision.breakdown[0]
    lines = [
        Line(prior.rule, prior.score, prior.reason, {}),
        *(line for line in by_rule(decision) if signals or abs(line.score) >= _SMALLEST_DRAWN),
        *(
            Line(row.rule, 0, row.reason, {})
            for row in decision.breakdown[1:]
            if row.rule == "gate"
        ),
    ]
    totals = list(accumulate((line.score for line in lines), initial=0.0))
    low, high = min(*totals, decision.threshold), max(*totals, decision.threshold)

    def column(value: float) -> int:
        return round((value - low) / (high - low or 1) * (_WIDTH - 1))

    def bar(start: float, end: float) -> Text:
        cells = [" "] * _WIDTH
        cells[column(decision.threshold)] = "┊"
        if abs(end - start) >= _SMALLEST_DRAWN:
            first, last = sorted((column(start), column(end)))
            cells[first : last + 1] = ("█" if end > start else "░") * (last + 1 - first)
        return Text(
            "".join(cells), style="green" if end > start else "red" if end < start else "dim"
        )

    table = Table(
        Column("rule", no_wrap=True),
        Column("points", justify="right", no_wrap=True),
        Column("┊ threshold", no_wrap=True, min_width=_WIDTH),
        Column("reason", overflow="fold"),
        box=box.SIMPLE_HEAD,
        pad_edge=False,
    )
    for line, before, after in zip(lines, totals, totals[1:], strict=False):
        reason = Text(printable(line.reason))
        table.add_row(line.rule, f"{line.score:+.2f}", bar(before, after), reason)
        for row in line.rows.values() if signals else ():
            reason = Text(printable(row.reason))
            table.add_row(f"  {row.signal}", f"{row.score:+.2f}", "", reason, style="dim")
    table.add_row(
        "score", f"{decision.score:+.2f}", bar(decision.threshold, decision.score), style="bold"
    )
    return Group(heading(decision), table)


def heading(decision: Decision) -> Text:
    gate = f", decided by the gate {decision.gate}" if decision.gate else ""
    return Text.assemble(
        (decision.decision.value, "bold green" if decision.passed else "bold red"),
        printable(f"  {decision.seed} ↔ {decision.candidate} ({decision.kind})\n"),
        f"score {decision.score:+.2f}, threshold {decision.threshold:+.2f}, ",
        f"probability {percent(decision.probability)}{gate}",
    )
