"""The input files that have been read, as they then were."""

from typing import NamedTuple

from sqlalchemy import BigInteger, Column, Double, Table, Text, select

from verifier.store.schema import metadata
from verifier.store.table import Gateway

editions = Table(
    "editions",
    metadata,
    Column("name", Text, primary_key=True),
    Column("path", Text, nullable=False, index=True),
    Column("inode", Text, nullable=False, index=True),
    Column("size", BigInteger, nullable=False),
    Column("modified", BigInteger, nullable=False),
    Column("content", Text, nullable=False),
    Column("read_at", Double, nullable=False),
)


class Edition(NamedTuple):
    """`path` and `content` are digests, and `modified` is in nanoseconds."""

    name: str
    path: str
    inode: str
    size: int
    modified: int
    content: str
    read_at: float


class Editions(Gateway):
    def latest(self, path: str, inode: str) -> list[Edition]:
        """What was last read at this path, and then from this file under any name."""
        newest = select(editions).order_by(editions.c.read_at.desc()).limit(1)
        queries = newest.filter_by(path=path), newest.filter_by(inode=inode)
        return [Edition(*row) for query in queries for row in self._connection.execute(query)]

    def is_taken(self, name: str) -> bool:
        return bool(self._rows(select(editions.c.name), editions.c.name, [name]))

    def save(self, edition: Edition) -> None:
        self._upsert(editions, [edition._asdict()])
