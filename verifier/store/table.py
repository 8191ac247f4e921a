"""What the table gateways share."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Table
from sqlalchemy.dialects import postgresql, sqlite

_PARAMETERS_A_QUERY = 2000


class Gateway:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def _insert(self, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
        if rows:
            self._connection.execute(table.insert(), rows)

    def _upsert(self, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
        """Insert rows, or overwrite the given columns of those that exist."""
        if not rows:
            return
        insert = (sqlite if self._connection.dialect.name == "sqlite" else postgresql).insert(table)
        keys = [column.name for column in table.primary_key]
        changes = {name: insert.excluded[name] for name in rows[0] if name not in keys}
        if changes:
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
