"""A stream as numbered lines of bounded length."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import count
from typing import IO, NamedTuple

# The most that is held at once: a line, a table's row, or a JSON or XML document.
MAX_DOCUMENT = 20_000_000
TOO_LONG = f"is longer than the limit of {MAX_DOCUMENT:,} characters"
NOT_UTF8 = "is not UTF-8; save the file as UTF-8"

_UNDECODED = re.compile("[\udc80-\udcff]")


class Line(NamedTuple):
    number: int
    text: str  # with its line ending; only the start of a line that is too long
    too_long: bool = False


def read_lines(stream: IO[bytes]) -> Iterator[Line]:
    # Bytes that are not UTF-8 are carried along, so that they spoil only their own record.
    text = io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape", newline="")
    try:
        for number in count(1):
            if not (line := text.readline(MAX_DOCUMENT + 1)):
                return
            if len(line) <= MAX_DOCUMENT:
                yield Line(number, line)
                continue
            yield Line(number, line[:100], too_long=True)
            while line and not line.endswith(("\n", "\r")):
                line = text.readline(MAX_DOCUMENT)
    finally:
        if not text.closed:
            text.detach()  # the stream is the caller's to close


def is_utf8(text: str) -> bool:
    return text.isascii() or not _UNDECODED.search(text)


def whole_document(lines: Iterable[Line]) -> str | None:
    """The lines as one text, or None as soon as they pass the limit."""
    document = io.StringIO(newline="")
    for line in lines:
        document.write(line.text)
        if line.too_long or document.tell() > MAX_DOCUMENT:
            return None
    return document.getvalue()
