"""A stream as numbered lines of bounded length."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from itertools import count
from typing import IO, NamedTuple, cast

import chardet

# The most that is held at once: a line, a table's row, or a JSON or XML document.
MAX_DOCUMENT = 20_000_000
TOO_LONG = f"is longer than the limit of {MAX_DOCUMENT:,} characters"
UNDECODABLE = "cannot be decoded; save the file as UTF-8"

_SAMPLE, _ENOUGH_TO_TELL = 2**22, 2**16
# What Excel and Notepad save as.
_ENCODINGS = (
    "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32",
    "cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256",
    "cp874", "cp932", "cp949", "big5", "gb18030",
)  # fmt: skip
# If this much is UTF-8, a stray byte further on must not make the file pass for something else.
_THROUGH_FIRST_ACCENT = re.compile(rb"[\0-\x7f]*+[^\r\n]*+[\r\n\0]*")

# Bytes that cannot be decoded are marked, so that they spoil only their own record.
_UNDECODED = "\udcff"
codecs.register_error("mark", lambda error: (_UNDECODED, cast(UnicodeDecodeError, error).end))


class Line(NamedTuple):
    number: int
    text: str  # with its line ending; only the start of a line that is too long
    too_long: bool = False


def peekable(stream: IO[bytes]) -> io.BufferedReader:
    """A file shows a good sample of itself, and a pipe what it has delivered."""
    if stream.seekable() or not isinstance(stream, io.BufferedReader):
        return io.BufferedReader(cast(io.RawIOBase, stream), _SAMPLE)
    return stream


def encoding_of(stream: io.BufferedReader) -> str:
    sample = cast(re.Match[bytes], _THROUGH_FIRST_ACCENT.match(stream.peek()))[0]
    if not is_decoded(sample.decode(errors="mark")):
        sample = stream.peek()[: len(sample) + _ENOUGH_TO_TELL]
    found = chardet.detect(sample, max_bytes=_SAMPLE, include_encodings=_ENCODINGS)
    return found["encoding"] or "utf-8"


def read_lines(stream: IO[bytes], encoding: str) -> Iterator[Line]:
    text = io.TextIOWrapper(stream, encoding=encoding, errors="mark", newline="")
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


def is_decoded(text: str) -> bool:
    return _UNDECODED not in text


def whole_document(lines: Iterable[Line]) -> str | None:
    """The lines as one text, or None as soon as they pass the limit."""
    document = io.StringIO(newline="")
    for line in lines:
        document.write(line.text)
        if line.too_long or document.tell() > MAX_DOCUMENT:
            return None
    return document.getvalue()
