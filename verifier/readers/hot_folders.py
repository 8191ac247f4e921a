"""Folders into which files keep coming."""

import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from verifier.readers.files import EditionOf, read_found, sidecar_of
from verifier.readers.outcome import Outcome

_STILL_SECONDS = 2.0
_FILES_AT_ONCE = 4
_UNFINISHED = {".part", ".partial", ".tmp", ".crdownload", ".filepart"}

# The size and the time of a file, and of its sidecar.
_Status = list[tuple[int, int]]


class HotFolder:
    """A file is read once it and its sidecar have lain still, and again whenever either changes."""

    def __init__(self, folder: Path, edition_of: EditionOf) -> None:
        self._folder = folder
        self._edition_of = edition_of
        self._seen: dict[Path, tuple[_Status, float]] = {}
        self._read: dict[Path, _Status] = {}
        self._ready: list[Path] = []

    def fetch(self) -> list[Outcome]:
        """A few files at a time, so that a burst of photos holds up no feed."""
        if not self._ready:
            self._look()
        outcomes: list[Outcome] = []
        for _ in range(min(_FILES_AT_ONCE, len(self._ready))):
            path = self._ready.pop()
            with suppress(FileNotFoundError):
                if (status := _status(path)) == self._seen[path][0]:
                    outcomes += read_found(path, self._edition_of)
                    self._read[path] = status
        return outcomes

    def pause(self, interval: float) -> float:
        return 0 if self._ready else 1

    def _look(self) -> None:
        now, before, self._seen = time.monotonic(), self._seen, {}
        for path in self._files():
            with suppress(OSError):
                status = _status(path)
                was, since = before.get(path, ([], now))
                self._seen[path] = status, since if status == was else now
        self._read = {path: status for path, status in self._read.items() if path in self._seen}
        # A sidecar that is tidied away changes nothing.
        ready = (
            path
            for path, (status, since) in self._seen.items()
            if now - since >= _STILL_SECONDS and status != self._read.get(path, [])[: len(status)]
        )
        self._ready = sorted(ready, reverse=True)

    def _files(self) -> Iterator[Path]:
        for path in self._folder.rglob("*"):
            is_hidden = any(part.startswith(".") for part in path.relative_to(self._folder).parts)
            if not is_hidden and path.suffix.lower() not in _UNFINISHED and path.is_file():
                yield path


def _status(path: Path) -> _Status:
    found = (each.stat() for each in (path, sidecar_of(path)) if each)
    return [(each.st_size, each.st_mtime_ns) for each in found]
