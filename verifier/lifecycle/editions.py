"""Tells a file that is as it was, or has only grown, from one that was written anew."""

import hashlib
import os
import secrets
import time
from pathlib import Path

from verifier.store import Store
from verifier.store.editions import Edition, Editions

_CHUNK = 2**20


def edition_of(store: Store, path: Path) -> str:
    """The name that the receipts of the file's records begin with."""
    status = path.stat()
    now = Edition(
        name=f"{status.st_size} {status.st_mtime_ns}",
        path=hashlib.sha256(os.fsencode(path.resolve())).hexdigest(),
        inode=f"{status.st_dev} {status.st_ino}",
        size=status.st_size,
        modified=status.st_mtime_ns,
        content=_digest(path, status.st_size),
        read_at=time.time(),
    )
    with store.reading() as session:
        earlier = session.of(Editions).latest(now.path, now.inode)
    same = next((old for old in earlier if _continues(old, now, path)), None)
    if same and same == now._replace(name=same.name, read_at=same.read_at):
        return same.name
    with store.writing() as session:
        editions = session.of(Editions)
        if same:
            now = now._replace(name=same.name)
        elif editions.is_taken(now.name):
            now = now._replace(name=f"{now.name} {secrets.token_hex(8)}")
        editions.save(now)
    return now.name


def _continues(old: Edition, now: Edition, path: Path) -> bool:
    if now.size > old.size:
        return _digest(path, old.size) == old.content
    return (now.modified, now.content) == (old.modified, old.content)


def _digest(path: Path, size: int) -> str:
    """Of the file's first so many bytes."""
    digest = hashlib.sha256()
    with path.open("rb") as file:
        for start in range(0, size, _CHUNK):
            digest.update(file.read(min(_CHUNK, size - start)))
    return digest.hexdigest()
