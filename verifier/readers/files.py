"""Files, folders and standard input, compressed or not."""

import io
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, TypeVar

from xopen import xopen

from verifier.errors import VerifierError
from verifier.model.item import Status
from verifier.readers.formats import read_stream
from verifier.readers.identity import digest
from verifier.readers.lines import MAX_DOCUMENT, encoding_of, peekable, read_lines
from verifier.readers.markup import storable
from verifier.readers.outcome import Outcome, Record, Refusal, Skip
from verifier.readers.spreadsheets import SIGNATURE, read_sheets
from verifier.readers.tables import HEADER_WITHIN, TableRow, find_header, read_rows

STDIN = "-"
_DATA_SUFFIXES = {
    ".json",
    ".jsonl",
    ".ndjson",
    ".xml",
    ".rss",
    ".atom",
    ".csv",
    ".xlsx",
    ".vtt",
    ".srt",
}
_PHOTO_SUFFIXES = {".jpg", ".jpeg", ".png", ".webp"}

T = TypeVar("T")
# Names what a file holds now. Its records are replays for as long as the name stays.
EditionOf = Callable[[Path], str]


def _by_status(path: Path) -> str:
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ino}"


def read_inputs(inputs: Sequence[str], edition_of: EditionOf = _by_status) -> Iterator[Outcome]:
    """Every record of the inputs, in order. Raises at once if one of them cannot be opened."""
    check_inputs(inputs)
    return chain.from_iterable(_read_input(name, edition_of) for name in inputs)


def check_inputs(inputs: Sequence[str]) -> None:
    for name in inputs:
        _check_readable(name)


def is_pipe(name: str) -> bool:
    return name == STDIN or not (Path(name).is_file() or Path(name).is_dir())


def read_table(path: str, columns: Sequence[str]) -> Iterator[TableRow | Refusal]:
    """The rows of a CSV, TSV or xlsx file whose header names at least these columns."""
    _check_readable(path)
    if Path(path).is_dir():
        raise VerifierError(f"cannot read {path}: it is a folder")
    rows = _read_file(path, partial(_read_columns, columns=columns))
    return chain(list(islice(rows, 1)), rows)  # so that a missing column raises here


def _check_readable(name: str) -> None:
    if name == STDIN:
        return
    try:
        os.stat(name)  # noqa: PTH116 - Path("") would mean the current folder
    except (OSError, ValueError) as error:
        raise VerifierError(f"cannot read {name}: {_cause(error)}") from None
    # Not tried by opening it: a named pipe can be opened only once.
    if not os.access(name, os.R_OK):
        raise VerifierError(f"cannot read {name}: permission denied")


def _read_input(name: str, edition_of: EditionOf) -> Iterator[Outcome]:
    if is_pipe(name):
        return _read_file(name, read_stream)
    if Path(name).is_dir():
        return _read_folder(Path(name), edition_of)
    return _read_records(name, edition_of)


def _read_records(path: str, edition_of: EditionOf) -> Iterator[Outcome]:
    edition = None
    for number, outcome in enumerate(_read_file(path, partial(_with_its_sidecar, Path(path)))):
        if isinstance(outcome, Record):
            edition = edition or edition_of(Path(path))
            receipt = f"{edition} {number}"
            # A row that was read while half written is another delivery once it is whole.
            if outcome.item.status is Status.USABLE:
                receipt += f" {digest(outcome.item.model_dump_json(exclude_defaults=True))}"
            outcome = replace(outcome, receipt=receipt)
        yield outcome


def sidecar_of(path: Path) -> Path | None:
    """photo.jpg.xmp or photo.xmp."""
    if path.suffix.lower() not in _PHOTO_SUFFIXES:
        return None
    names = (f"{stem}.{suffix}" for stem in (path.name, path.stem) for suffix in ("xmp", "XMP"))
    return next(filter(Path.is_file, map(path.with_name, names)), None)


def _with_its_sidecar(path: Path, stream: IO[bytes], name: str) -> Iterator[Outcome]:
    if not (sidecar := sidecar_of(path)):
        return read_stream(stream, name)
    with sidecar.open("rb") as beside:
        return read_stream(stream, name, beside.read(MAX_DOCUMENT))


def _read_folder(folder: Path, edition_of: EditionOf) -> Iterator[Outcome]:
    try:
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        yield Refusal(storable(str(folder)), f"cannot be read: {_cause(error)}")
        return
    for path in paths:
        if not path.is_dir():
            yield from read_found(path, edition_of)
        elif path.is_symlink():
            yield Skip(storable(str(path)), "a link to a folder; name it as an input to read it")
        else:
            yield from _read_folder(path, edition_of)


def read_found(path: Path, edition_of: EditionOf) -> Iterator[Outcome]:
    """Notes and films lie beside the news in a folder, and are nobody's mistake."""
    if path.suffix.lower() == ".xmp":
        return
    name = storable(str(path))
    if not path.is_file():
        yield Skip(name, "not a regular file")
        return
    meant_as_data = not (_DATA_SUFFIXES | _PHOTO_SUFFIXES).isdisjoint(map(str.lower, path.suffixes))
    for outcome in _read_records(str(path), edition_of):
        if isinstance(outcome, Refusal) and outcome.origin == name and not meant_as_data:
            yield Skip(name, outcome.cause)
        else:
            yield outcome


def _read_file(path: str, read: Callable[[IO[bytes], str], Iterator[T]]) -> Iterator[T | Refusal]:
    name = "stdin" if path == STDIN else storable(path)
    try:
        with xopen(_standard_input() if path == STDIN else path, "rb", threads=0) as stream:
            yield from read(stream, name)
    except Exception as error:
        if not _is_read_failure(error):
            raise
        yield Refusal(name, f"cannot be read to its end: {_cause(error)}")


def _standard_input() -> IO[bytes]:
    """A reader of our own: Python cannot exit while a thread is waiting in the usual one."""
    return io.BufferedReader(getattr(sys.stdin.buffer, "raw", sys.stdin.buffer))  # type: ignore[type-var]


def _is_read_failure(error: Exception) -> bool:
    # Each decompressor has an error class of its own, and xopen picks among them at run time.
    library = type(error).__module__.lower()
    decompressors = ("zlib", "igzip", "isal", "lzma", "zstd")
    return isinstance(error, OSError | EOFError) or any(d in library for d in decompressors)


def _cause(error: Exception) -> str:
    return (getattr(error, "strerror", None) or str(error)).lower()


def _read_columns(
    stream: IO[bytes], name: str, columns: Sequence[str]
) -> Iterator[TableRow | Refusal]:
    source = peekable(stream)
    if source.peek().startswith(SIGNATURE):
        tables = read_sheets(source.read(), name)
    else:
        tables = iter([(name, read_lines(source, encoding_of(source)))])
    heads = []
    for table, lines in tables:
        head = list(islice(lines, HEADER_WITHIN))
        if header := find_header(head, set(columns).issubset):
            rows = read_rows(chain(head, lines), header, table)
            return (_complete(row, columns) for row in rows)
        heads += head
    nearest = find_header(heads, lambda names: not set(columns).isdisjoint(names))
    missing = [column for column in columns if not nearest or column not in nearest.names]
    raise VerifierError(
        f"{name} has no column named {' or '.join(missing)}; "
        f"it needs a header row with {', '.join(columns)}"
    )


def _complete(row: TableRow | Refusal, columns: Sequence[str]) -> TableRow | Refusal:
    if isinstance(row, TableRow) and (empty := [name for name in columns if not row.cells[name]]):
        return Refusal(row.origin, f"the row has no {' and no '.join(empty)}")
    return row
