"""CSV and TSV as people and spreadsheets save them."""

import csv
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from verifier.readers.lines import MAX_DOCUMENT, TOO_LONG, UNDECODABLE, Line, is_decoded
from verifier.readers.markup import storable
from verifier.readers.outcome import Refusal, quoted
from verifier.readers.restrictions import may_restrict

HEADER_WITHIN = 20  # lines: titles and notes may stand above it
_DELIMITERS = "\t,;|"
_MAX_REREADS = 5  # of each line on average, lest stray quotes take quadratic time
# A numeric column with a gap in it leaves pandas as 7.0, 8.0.
_KEY_COLUMNS = {"id", "parent", "version", "seed", "candidate", "relevant", "story"}
_WHOLE_NUMBER = re.compile(r"(\d+)\.0")

csv.field_size_limit(MAX_DOCUMENT)


@dataclass(frozen=True, slots=True)
class TableRow:
    origin: str
    cells: dict[str, str]


@dataclass(frozen=True, slots=True)
class Header:
    line: int
    delimiter: str
    names: list[str]


def find_header(lines: Iterable[Line], fits: Callable[[list[str]], bool]) -> Header | None:
    """The first line whose names fit. The delimiter is the one that makes them fit."""
    for line in lines:
        if "\0" in line.text:
            continue  # binary data
        for delimiter in _DELIMITERS:
            text = re.sub(r"[\r\n]", " ", line.text)  # a workbook's row may hold line breaks
            names = _names(next(csv.reader([text], delimiter=delimiter, skipinitialspace=True)))
            if fits(names):
                return Header(line.number, delimiter, names)
    return None


def read_rows(lines: Iterable[Line], header: Header, name: str) -> Iterator[TableRow | Refusal]:
    """The rows below the header, with a cell for every named column."""
    uses = Counter(filter(None, header.names))
    if twice := next((column for column, count in uses.items() if count > 1), None):
        yield Refusal(f"{name}:{header.line}", f"two columns are named {quoted(twice)}")
        return
    body = (line for line in lines if line.number > header.line)
    for number, cells in _Records(body, header):
        origin = f"{name}:{number}"
        if isinstance(cells, str):
            yield Refusal(origin, cells)
        elif any(map(str.strip, cells)) and _names(cells) != header.names:  # joined files repeat it
            yield _row(cells, header, origin)


def _names(cells: list[str]) -> list[str]:
    return [storable(cell[:200]).strip("\ufeff \t\xa0").lower() for cell in cells]


def _row(cells: list[str], header: Header, origin: str) -> TableRow | Refusal:
    if not all(map(is_decoded, cells)):
        return Refusal(origin, f"the row {UNDECODABLE}")
    width = len(header.names)
    if any(map(str.strip, cells[width:])):
        return Refusal(
            origin,
            f"the row has {len(cells)} cells and the header {width}; "
            f"put quotes around cells that contain {header.delimiter!r}",
        )
    values = [storable(cell).strip() for cell in cells[:width]] + [""] * (width - len(cells))
    columns = enumerate(zip(header.names, values, strict=True), 1)
    row = {name or f"column {n}": value for n, (name, value) in columns if name or value}
    for name in _KEY_COLUMNS.intersection(row):
        if whole := _WHOLE_NUMBER.fullmatch(row[name]):
            row[name] = whole[1]
    return TableRow(origin, row)


class _Records:
    """Each record's first line, with its cells or the reason why it has none.

    A stray quote makes a CSV parser swallow the rows after it, so these are read again.
    """

    def __init__(self, lines: Iterator[Line], header: Header) -> None:
        self._lines = lines
        self._header = header
        self._again: deque[Line] = deque()
        self._taken: list[Line] = []

    def __iter__(self) -> Iterator[tuple[int, list[str] | str]]:
        delimiter, width = self._header.delimiter, len(self._header.names)
        rereads = 0
        while True:
            suspect, self._taken = bool(self._again), []
            try:
                reader = csv.reader(
                    self._take(), delimiter=delimiter, skipinitialspace=True, strict=True
                )
                if (cells := next(reader, None)) is None:
                    return
            except OverflowError:
                yield self._taken[0].number, f"the row {TOO_LONG}"
            except csv.Error:
                first, *swallowed = self._taken
                rereads += len(swallowed)
                if swallowed and rereads > _MAX_REREADS * swallowed[-1].number:
                    yield first.number, f"a stray quote spoils lines up to {swallowed[-1].number}"
                    continue
                self._again.extendleft(reversed(swallowed))
                yield first.number, self._unquoted(first)
            else:
                # Prose from inside the broken cell must not pass for a short row.
                fragment = suspect and 0 < len(cells) < width
                cause = "the line is part of a broken row" if fragment else self._cut_short(cells)
                yield self._taken[0].number, cause or cells

    def _cut_short(self, cells: list[str]) -> str | None:
        """A file that is still being written must not lose an embargo."""
        lost = next(filter(may_restrict, self._header.names[len(cells) :]), None)
        is_cut = lost and any(map(str.strip, cells)) and self._taken[-1].text[-1] not in "\r\n"
        return f"the file ends in the middle of a row, before {quoted(lost)}" if is_cut else None

    def _take(self) -> Iterator[str]:
        size = 0
        while line := (self._again.popleft() if self._again else next(self._lines, None)):
            self._taken.append(line)
            size += len(line.text)
            if line.too_long:
                raise OverflowError
            if size > MAX_DOCUMENT:
                raise csv.Error
            yield line.text

    def _unquoted(self, line: Line) -> list[str] | str:
        """Most programs write TSV with no quoting at all, so there a quote is just a quote."""
        cells = line.text.rstrip("\r\n").split("\t")
        if self._header.delimiter == "\t" and len(cells) == len(self._header.names):
            return cells
        return 'a quote is not closed, or one inside a quoted cell is not doubled ("")'
