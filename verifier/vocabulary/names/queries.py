"""Reads a log of readers' queries."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from verifier.errors import VerifierError
from verifier.readers import TableRow, read_table
from verifier.readers.lines import Line
from verifier.readers.tables import find_header
from verifier.vocabulary.texts import Refuse, plain_lines


def read_queries(path: Path, refuse: Refuse) -> Iterator[str]:
    """From a table with a `query` column, or else one a line."""
    first_line = list(islice(plain_lines(path, lambda refusal: None), 1))
    is_named_as_table = not {".csv", ".tsv"}.isdisjoint(path.suffixes)
    if not first_line:
        raise VerifierError(f"{path} has no queries in UTF-8.")
    if is_named_as_table or find_header([Line(1, first_line[0])], lambda names: "query" in names):
        for row in read_table(str(path), ["query"]):
            if isinstance(row, TableRow):
                yield row.cells["query"]
            else:
                refuse(row)
    else:
        yield from plain_lines(path, refuse)
