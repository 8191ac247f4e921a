"""Results on standard output; progress and refusals on standard error."""

import csv
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from enum import StrEnum
from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    from rich.console import Console

    from verifier.readers import Outcome, Record, Refusal, Skip

SOME_REFUSED = 1
COULD_NOT_RUN = 2

_PIPED_WIDTH = 140
# Wrapping a table to the screen takes a second for every 1,500 rows.
_MOST_ROWS_LAID_OUT = 1000
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_FORMULA = re.compile(r"\s*(?:=|[-+@].*[(|!+*/])", re.DOTALL)


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    TSV = "tsv"


def printable(text: str) -> str:
    return _CONTROL.sub(" ", text)


def console() -> "Console":
    from rich.console import Console

    width = None if sys.stdout.isatty() else _PIPED_WIDTH
    return Console(markup=False, emoji=False, highlight=False, width=width)


def note(message: str) -> None:
    print(printable(message), file=sys.stderr)


def print_json(values: Iterable[object]) -> None:
    import msgspec

    for value in values:
        print(msgspec.json.encode(value).decode())


def print_rows(
    columns: list[str],
    rows: Iterable[Mapping[str, object]],
    output: Format,
    title: str | None = None,
) -> None:
    if output is Format.JSON:
        print_json(rows)
    elif output is Format.TSV:
        writer = csv.writer(sys.stdout, delimiter="\t", lineterminator="\n")
        writer.writerow(columns)
        writer.writerows([_spreadsheet_cell(row.get(name)) for name in columns] for row in rows)
    elif len(rows := list(rows)) > _MOST_ROWS_LAID_OUT:
        _print_plainly(
            [columns, *([printable(_cell(row.get(n))) for n in columns] for row in rows)]
        )
    else:
        from rich import box
        from rich.table import Column, Table

        headers = (Column(name, overflow="fold") for name in columns)
        table = Table(*headers, box=box.SIMPLE_HEAD, title=title, title_justify="left")
        for row in rows:
            table.add_row(*(printable(_cell(row.get(name))) for name in columns))
        console().print(table)


def _print_plainly(lines: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    sys.stdout.writelines("  ".join(map(str.ljust, line, widths)).rstrip() + "\n" for line in lines)


def _cell(value: object) -> str:
    return f"{value:.3f}" if isinstance(value, float) else "" if value is None else str(value)


def _spreadsheet_cell(value: object) -> str:
    """A spreadsheet would run "=1+1", and shows "'=1+1"."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else _cell(value)


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int | None], None]]:
    """A bar that shows only on a terminal. Call it with the work done and, if known, the total."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
    )
    with Progress(
        *columns,
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        disable=not sys.stderr.isatty(),
    ) as bar:
        task = bar.add_task(printable(label), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


class Refusals:
    """Names each refused record as it comes, and sets the exit status at the end."""

    def __init__(self) -> None:
        self.count = 0

    def add(self, *refusals: "Refusal") -> None:
        for refusal in refusals:
            self.count += 1
            note(f"{refusal.origin}: refused: {refusal.cause}")

    def skip(self, *skips: "Skip") -> None:
        for skip in skips:
            note(f"{skip.origin}: skipped: {skip.reason}")

    def sift(self, outcomes: Iterable["Outcome"]) -> Iterator["Record"]:
        from verifier.readers import Record, Skip

        for outcome in outcomes:
            if isinstance(outcome, Record):
                yield outcome
            elif isinstance(outcome, Skip):
                self.skip(outcome)
            else:
                self.add(outcome)

    def exit(self) -> None:
        if self.count:
            raise typer.Exit(SOME_REFUSED)
