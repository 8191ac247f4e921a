"""What the table gateways share.

Building a statement costs several times as much as running it, so the frequent ones are constants.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, TypeVar

import msgspec
from sqlalchemy import (
    BindParameter,
    Column,
    ColumnElement,
    Connection,
    Executable,
    Select,
    Table,
    bindparam,
    or_,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.sql.util import find_tables

_PARAMETERS_A_QUERY = 2000
_KNOWN_UNDER_LOCK = "verifier_known_under_lock"

AnyStruct = TypeVar("AnyStruct", bound=msgspec.Struct)
Query = Select[*tuple[Any, ...]]
Columns = ColumnElement[Any] | tuple[ColumnElement[Any], ...]


class Gateway:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def _known(self, query: Query, topic: object = None) -> dict[Any, Any]:
        """Under the lock, what a query has shown, until we write to its tables. Else empty."""
        known = _known_to(self._connection).setdefault(_tables_of(query), {})
        found: dict[Any, Any] = known.setdefault((query, topic), {})
        return found

    def _begin_knowing(self) -> None:
        self._connection.execution_options(**{_KNOWN_UNDER_LOCK: {}})

    def _rows(self, query: Query, where: Columns, among: Iterable[Any]) -> list[Any]:
        """The query's rows that have one of any number of values in a column, or any of several."""
        rows: list[Any] = []
        known = self._known(query, where)
        for part in chunked(value for value in among if known.get((value,)) != []):
            if (key := tuple(part)) not in known:
                is_one = len(part) == 1
                given = {"among": part[0] if is_one else part}
                known[key] = self._connection.execute(_narrowed(query, where, is_one), given).all()
                if not known[key]:
                    known.update(((value,), []) for value in part)
            rows += known[key]
        return rows

    def _set(self, column: Column[Any], values: Mapping[str, Any]) -> None:
        """Give the column a new value in each row named by its id."""
        if values:
            rows = [{"key": key, "value": value} for key, value in values.items()]
            self._connection.execute(_update(column), rows)

    def _insert(self, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
        if rows:
            self._connection.execute(_insert(table), rows)

    def _upsert(
        self, table: Table, rows: Sequence[Mapping[str, Any]], *, overwrite: bool = True
    ) -> None:
        """Insert rows, or overwrite the given columns of those that exist."""
        if rows:
            changing = tuple(rows[0]) if overwrite else ()
            self._connection.execute(_upsert(self._connection.dialect.name, table, changing), rows)

    def _delete(self, column: Column[Any], among: Iterable[Any]) -> None:
        for part in chunked(among):
            self._connection.execute(_delete(column), {"among": part})


def forget_what_changes(connection: Connection, table: object) -> None:
    known = _known_to(connection)
    for tables in [tables for tables in known if table in tables]:
        del known[tables]


def _known_to(connection: Connection) -> dict[frozenset[object], dict[object, Any]]:
    return connection.get_execution_options().get(_KNOWN_UNDER_LOCK, {})  # type: ignore[no-any-return]


@lru_cache(maxsize=200)
def _tables_of(query: Query) -> frozenset[object]:
    found = find_tables(query, check_columns=True)
    return frozenset(getattr(table, "element", table) for table in found)


@lru_cache(maxsize=200)
def _narrowed(query: Query, where: Columns, is_one: bool) -> Query:
    among: BindParameter[Any] = bindparam("among", expanding=not is_one)
    columns = where if isinstance(where, tuple) else (where,)
    return query.where(or_(*(c == among if is_one else c.in_(among) for c in columns)))


@cache
def _update(column: Column[Any]) -> Executable:
    update = column.table.update().where(column.table.c.id == bindparam("key"))
    return update.values({column: bindparam("value")})


@cache
def _insert(table: Table) -> Executable:
    return table.insert()


@cache
def _upsert(dialect: str, table: Table, changing: tuple[str, ...]) -> Executable:
    insert = (sqlite if dialect == "sqlite" else postgresql).insert(table)
    keys = [column.name for column in table.primary_key]
    upsert: Executable = insert.on_conflict_do_nothing()
    if changes := {name: insert.excluded[name] for name in changing if name not in keys}:
        upsert = insert.on_conflict_do_update(index_elements=keys, set_=changes)
    return upsert


@cache
def _delete(column: Column[Any]) -> Executable:
    return column.table.delete().where(column.in_(bindparam("among", expanding=True)))


def chunked(values: Iterable[Any]) -> Iterator[list[Any]]:
    """Distinct values, in lists short enough for an IN clause."""
    distinct = list(dict.fromkeys(values))
    for start in range(0, len(distinct), _PARAMETERS_A_QUERY):
        yield distinct[start : start + _PARAMETERS_A_QUERY]


def as_structs(rows: Sequence[Any], kind: type[AnyStruct]) -> list[AnyStruct]:
    """By way of dicts, since a row is slow to give its columns by name."""
    # Joining makes plain strings, the only keys that msgspec takes, of SQLAlchemy's names.
    names = list(map("".join, rows[0]._fields)) if rows else []
    return [msgspec.convert(dict(zip(names, row, strict=True)), kind) for row in rows]
