"""A JSON Lines file that follows the log: each decision once, whenever the writer is killed."""

import os
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import msgspec

from verifier.errors import VerifierError
from verifier.model.decision import Decision
from verifier.store import Store
from verifier.store.cursors import Cursor

_PAGE = 1000
_LINE_START = b'{"id":"'


class OutFile:
    def __init__(self, path: Path, store: Store) -> None:
        self._path = path
        self._store = store
        self._name = f"out:{path.resolve()}"
        if path.exists() and (not path.is_file() or path.resolve() == Path(store.name).resolve()):
            raise VerifierError(f"{path} is not a file that decisions can be added to.")
        self.catch_up()

    def catch_up(self) -> None:
        """Pages are written under the store's lock, so that two runs can share one file."""
        while True:
            with self._store.writing() as session, self._path.open("a+b") as file:
                stored = session.cursors.get(self._name)
                if stored is None:
                    # Whatever the file already holds is not ours, and stays.
                    session.cursors.set(self._name, Cursor(0, _end_last_line(file)))
                    continue
                start = _recover(file, stored)
                events, seq = session.log.page(start, _PAGE)
                file.write(
                    msgspec.json.Encoder().encode_lines(
                        e for e in events if isinstance(e, Decision)
                    )
                )
                file.flush()
                os.fsync(file.fileno())
                session.cursors.set(self._name, Cursor(seq, file.tell()))
                if seq == start or seq == session.log.head():
                    return


def _recover(file: BinaryIO, cursor: Cursor) -> int:
    """The file's last decision. A killed run may have written past its cursor, or half a line."""
    seq = cursor.seq
    file.seek(cursor.position)
    for line in file.readlines():
        if not line.endswith(b"\n") and _LINE_START.startswith(line[: len(_LINE_START)]):
            file.truncate(file.tell() - len(line))
        else:
            with suppress(msgspec.DecodeError):
                seq = max(seq, msgspec.json.decode(line, type=Decision).seq or 0)
    _end_last_line(file)
    return seq


def _end_last_line(file: BinaryIO) -> int:
    if file.seek(0, os.SEEK_END):
        file.seek(-1, os.SEEK_END)
        if file.read(1) != b"\n":
            file.write(b"\n")
    return file.tell()
