"""Which format a stream is in, told from its first lines."""

import io
import re
from collections.abc import Iterator
from itertools import chain, dropwhile, islice
from typing import IO

from verifier.readers.fields import field_named, to_outcome
from verifier.readers.json_values import (
    is_json_object,
    opens_document,
    read_json_document,
    read_json_lines,
)
from verifier.readers.lines import MAX_DOCUMENT, Line, encoding_of, peekable, read_lines
from verifier.readers.outcome import Outcome, Refusal, Skip
from verifier.readers.restrictions import may_withdraw
from verifier.readers.spreadsheets import SIGNATURE, WorkbookError, read_sheets
from verifier.readers.tables import HEADER_WITHIN, Header, TableRow, find_header, read_rows

UNKNOWN_FORMAT = (
    "not JSON, XML, or a table with a column named id and one named title, text, tags or status"
)
_XML = re.compile(rb"[\s\0\xef\xbb\xbf\xfe\xff]*+<")
IMAGE = re.compile(rb"\xff\xd8\xff|\x89PNG|RIFF....WEBP", re.DOTALL)
_SUBTITLES = re.compile(r"WEBVTT\b|(?:\d+\s+)?\d+:\d\d:\d\d[,.]\d+ *-->")
PAGE = re.compile(
    rb"(?:[\s\xef\xbb\xbf]|<\?xml[^>]*+>|<!--(?>.*?-->))*+<(?:!doctype html|html|head|meta)\b",
    re.IGNORECASE | re.DOTALL,
)
_LONGEST_PREAMBLE = 2**14
_JSON = re.compile(rb"[\s\[]*+\{[^\0]")


def read_message(payload: bytes, origin: str) -> list[Outcome]:
    """Everything in one Kafka message or HTTP body, in any supported format."""
    if not payload.strip():
        return [Refusal(origin, "the message is empty")]
    return list(read_stream(io.BytesIO(payload), origin))


def read_stream(stream: IO[bytes], name: str, sidecar: bytes = b"") -> Iterator[Outcome]:
    source = peekable(stream)
    start = source.peek()
    if IMAGE.match(start):
        from verifier.readers.images import MAX_IMAGE_BYTES
        from verifier.readers.photos import read_photo

        return read_photo(source.read(MAX_IMAGE_BYTES + 1), name, sidecar)
    if start.startswith(SIGNATURE):
        return _read_workbook(source.read(), name)
    if PAGE.match(start[:_LONGEST_PREAMBLE]):
        from verifier.readers.pages import read_page

        return read_page(source.read(MAX_DOCUMENT + 1), name)
    if _XML.match(start):
        # Imported here: feedparser is slow to load, and most runs never need it.
        from verifier.readers.xml_documents import read_xml

        return read_xml(source.read(MAX_DOCUMENT + 1), name)
    # JSON's standard leaves no room for a code page.
    encoding = "utf-8" if _JSON.match(start) else encoding_of(source)
    return _read_text(read_lines(source, encoding), name)


def _read_text(lines: Iterator[Line], name: str) -> Iterator[Outcome]:
    rest = dropwhile(lambda line: line.text.isspace(), lines)
    if (first := next(rest, None)) is None:
        yield Skip(name, "it is empty")
        return
    # Decided on one line where possible, so that a live pipe's first item does not wait.
    if first.too_long or is_json_object(first):
        yield from read_json_lines(chain([first], rest), name)
        return
    opening = first.text.lstrip()[:1]
    is_header = opening not in "{[" and find_header([first], _describes_items)
    head = [first] if is_header else [first, *islice(rest, HEADER_WITHIN - 1)]
    lines = chain(head, rest)
    if _SUBTITLES.match("\n".join(line.text for line in head[:2]).lstrip()):
        from verifier.readers.subtitles import read_subtitles

        yield from read_subtitles(lines, name)
    elif any(map(is_json_object, head)) and not (opening in "{[" and opens_document(head)):
        yield from read_json_lines(lines, name)
    elif opening != "{" and (header := find_header(head, _describes_items)):
        yield from _read_table(lines, header, name)
    elif opening in "{[":
        yield from read_json_document(lines, name, first.number)
    else:
        yield Refusal(name, UNKNOWN_FORMAT)


def _read_workbook(content: bytes, name: str) -> Iterator[Outcome]:
    others: list[Outcome] = []
    has_items = False
    try:
        for sheet, lines in read_sheets(content, name):
            head = list(islice(lines, HEADER_WITHIN))
            if header := find_header(head, _describes_items):
                has_items = True
                yield from _read_table(chain(head, lines), header, sheet)
            elif head:
                others.append(Skip(sheet, "the sheet has no header that describes items"))
    except WorkbookError as error:
        yield Refusal(name, str(error))
    else:
        yield from others if has_items else [Refusal(name, UNKNOWN_FORMAT)]


def _read_table(lines: Iterator[Line], header: Header, name: str) -> Iterator[Outcome]:
    for row in read_rows(lines, header, name):
        yield to_outcome(row.cells, row.origin) if isinstance(row, TableRow) else row


def _describes_items(columns: list[str]) -> bool:
    fields = set(map(field_named, columns))
    has_words = not fields.isdisjoint({"title", "text", "tags"})
    return "id" in fields and (has_words or any(map(may_withdraw, columns)))
