"""What the table gateways share."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import Column, ColumnElement, Connection, Select, Table, bindparam
from sqlalchemy.dialects import postgresql, sqlite

_PARAMETERS_A_QUERY = 2000


class Gateway:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def _rows(
        self, query: Select[*tuple[Any, ...]], column: ColumnElement[Any], among: Iterable[Any]
    ) -> list[Any]:
        """The query's rows whose column has one of any number of values."""
        parts = (query.where(column.in_(part)) for part in chunked(among))
        return [row for part in parts for row in self._connection.execute(part)]

    def _set(self, column: Column[Any], values: Mapping[str, Any]) -> None:
        """Give the column a new value in each row named by its id."""
        if values:
            update = column.table.update().where(column.table.c.id == bindparam("key"))
            self._connection.execute(
                update.values({column: bindparam("value")}),
                [{"key": key, "value": value} for key, value in values.items()],
            )

    def _insert(self, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
        if rows:
            self._connection.execute(table.insert(), rows)

    def _upsert(
        self, table: Table, rows: Sequence[Mapping[str, Any]], *, overwrite: bool = True
    ) -> None:
        """Insert rows, or overwrite the given columns of those that exist."""
        if not rows:
            return
        insert = (sqlite if self._connection.dialect.name == "sqlite" else postgresql).insert(table)
        keys = [column.name for column in table.primary_key]
        changes = {name: insert.excluded[name] for name in rows[0] if name not in keys}
        if changes and overwrite:
            self._connection.execute(
                insert.on_conflict_do_update(index_elements=keys, set_=changes), rows
            )
        else:
            self._connection.execute(insert.on_conflict_do_nothing(), rows)


def chunked(values: Iterable[Any]) -> Iterator[list[Any]]:
    """Distinct values, in lists short enough for an IN clause."""
    distinct = list(dict.fromkeys(values))
    for start in range(0, len(distinct), _PARAMETERS_A_QUERY):
        yield distinct[start : start + _PARAMETERS_A_QUERY]
