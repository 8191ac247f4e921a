"""All that is served, a page at a time."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import Select, select

from verifier.model.decision import Override
from verifier.store.schema import items, pairs
from verifier.store.table import Gateway

_PAGE = 1000


class Snapshot(Gateway):
    def passed(self) -> Iterator[list[int]]:
        """The seqs of the PASSED decisions in force, and of editors' overrules."""
        matters = pairs.c.passed | (pairs.c.override == Override.OVERRULED)
        for rows in self._pages(select(pairs.c.id, pairs.c.seq).where(matters)):
            yield [row.seq for row in rows]

    def places(self) -> Iterator[tuple[str, str | None, str | None]]:
        """Each item that is in a story or is a copy, with its story and its original."""
        is_placed = items.c.story.is_not(None) | items.c.copy_of.is_not(None)
        query = select(items.c.id, items.c.story, items.c.copy_of).where(is_placed)
        for rows in self._pages(query):
            yield from rows

    def _pages(self, query: Select[*tuple[Any, ...]]) -> Iterator[list[Any]]:
        key, after = query.selected_columns[0], ""
        query = query.order_by(key).limit(_PAGE)
        while rows := list(self._connection.execute(query.where(key > after))):
            yield rows
            after = rows[-1].id
