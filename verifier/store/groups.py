"""Named groups of items, which editors save to search by."""

from collections.abc import Collection

from sqlalchemy import Column, Table, Text, func, select

from verifier.errors import VerifierError
from verifier.store.items import Visibility
from verifier.store.schema import items, metadata
from verifier.store.table import Gateway

LONGEST_NAME = 100
MOST_MEMBERS = 100

saved_groups = Table(
    "saved_groups",
    metadata,
    Column("name", Text, primary_key=True),
    Column("item", Text, primary_key=True),
)

_live = saved_groups.join(
    items, (items.c.id == saved_groups.c.item) & (items.c.visibility == Visibility.LIVE)
)


class Groups(Gateway):
    """Only live items are counted and listed."""

    def sizes(self) -> dict[str, int]:
        query = select(saved_groups.c.name, func.count()).select_from(_live)
        rows = self._connection.execute(query.group_by(saved_groups.c.name))
        return dict(sorted((name, size) for name, size in rows))

    def members(self, name: str) -> list[str]:
        query = select(saved_groups.c.item).select_from(_live)
        return sorted(self._connection.scalars(query.where(saved_groups.c.name == _checked(name))))

    def spelled(self, name: str) -> str:
        """As a saved group has it, if one differs only in case."""
        name, saved = _checked(name), self.sizes()
        alike = (other for other in saved if other.casefold() == name.casefold())
        return name if name in saved else next(alike, name)

    def add(self, name: str, ids: Collection[str]) -> None:
        self._upsert(saved_groups, [{"name": _checked(name), "item": item} for item in set(ids)])
        if len(self.members(name)) > MOST_MEMBERS:
            raise VerifierError(f"A group holds at most {MOST_MEMBERS} items.")

    def remove(self, name: str, ids: Collection[str] = ()) -> tuple[str, ...]:
        """Some members, or the whole group. Returns those that left, live or not."""
        query = saved_groups.delete().where(saved_groups.c.name == _checked(name))
        if ids:
            query = query.where(saved_groups.c.item.in_(ids))
        return tuple(self._connection.scalars(query.returning(saved_groups.c.item)))


def _checked(name: str) -> str:
    name = " ".join(name.split())
    if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
        raise VerifierError(f"A group's name has 1 to {LONGEST_NAME} plain characters.")
    return name
