"""Which format a stream is in, told from its first lines."""

import io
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
from verifier.readers.lines import NOT_UTF8, is_utf8, read_lines
from verifier.readers.outcome import Outcome, Refusal, Skip
from verifier.readers.tables import HEADER_WITHIN, TableRow, find_header, read_rows

UNKNOWN_FORMAT = (
    "not JSON, XML, or a table with a column named id and one named title, text, tags or status"
)
_BEFORE_XML = " \t\0\udcff\udcfe"  # XML may be in UTF-16, and its parser sees to that


def read_message(payload: bytes, origin: str) -> list[Outcome]:
    """Everything in one Kafka message or HTTP body, in any supported format."""
    if not payload.strip():
        return [Refusal(origin, "the message is empty")]
    return list(read_stream(io.BytesIO(payload), origin))


def read_stream(stream: IO[bytes], name: str) -> Iterator[Outcome]:
    rest = dropwhile(lambda line: line.text.isspace(), read_lines(stream))
    if (first := next(rest, None)) is None:
        yield Skip(name, "it is empty")
        return
    if first.text.lstrip(_BEFORE_XML).startswith("<"):
        # Imported here: feedparser is slow to load, and most runs never need it.
        from verifier.readers.xml_documents import read_xml

        yield from read_xml(chain([first], rest), name, first.number)
        return
    # Decided on one line where possible, so that a live pipe's first item does not wait.
    if first.too_long or is_json_object(first):
        yield from read_json_lines(chain([first], rest), name)
        return
    head = [first, *islice(rest, HEADER_WITHIN - 1)]
    lines = chain(head, rest)
    opening = first.text.lstrip()[:1]
    if any(map(is_json_object, head)) and not (opening in "{[" and opens_document(head)):
        yield from read_json_lines(lines, name)
    elif opening != "{" and (header := find_header(head, _describes_items)):
        for row in read_rows(lines, header, name):
            yield to_outcome(row.cells, row.origin) if isinstance(row, TableRow) else row
    elif opening in "{[":
        yield from read_json_document(lines, name, first.number)
    else:
        yield Refusal(name, UNKNOWN_FORMAT if is_utf8(first.text) else f"the input {NOT_UTF8}")


def _describes_items(columns: list[str]) -> bool:
    fields = set(map(field_named, columns))
    return "id" in fields and not fields.isdisjoint({"title", "text", "tags", "status"})
