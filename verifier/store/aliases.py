"""What feeds' entries are known by. Marks are digests, so a purge has no address to erase."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import Column, Double, Table, Text, select

from verifier.store.schema import metadata
from verifier.store.table import Gateway

aliases = Table(
    "aliases",
    metadata,
    Column("mark", Text, primary_key=True),
    Column("item", Text, primary_key=True, index=True),
    Column("feed", Text, primary_key=True),
    Column("guid", Text, nullable=False),
    Column("link", Text, nullable=False),
    Column("published", Double),
    sqlite_with_rowid=False,
)


class Alias(NamedTuple):
    """One mark of an item, and how its entry looked when it last came with that mark."""

    mark: str
    item: str
    feed: str
    guid: str
    link: str
    published: float | None


class Aliases(Gateway):
    def find(self, marks: Iterable[str]) -> list[Alias]:
        return [Alias(*row) for row in self._rows(select(aliases), aliases.c.mark, marks)]

    def items_with_any(self, ids: Iterable[str]) -> set[str]:
        return {row.item for row in self._rows(select(aliases.c.item), aliases.c.item, ids)}
