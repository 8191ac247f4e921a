"""Named groups of items, which editors save to search by."""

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

    def add(self, name: str, ids: list[str]) -> None:
        if len({*self.members(name), *ids}) > MOST_MEMBERS:
            raise VerifierError(f"A group holds at most {MOST_MEMBERS} items.")
        self._upsert(saved_groups, [{"name": _checked(name), "item": item} for item in set(ids)])

    def remove(self, name: str, item: str | None = None) -> None:
        """One member, or the whole group."""
        query = saved_groups.delete().where(saved_groups.c.name == _checked(name))
        self._connection.execute(query.where(saved_groups.c.item == item) if item else query)


def _checked(name: str) -> str:
    name = " ".join(name.split())
    if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
        raise VerifierError(f"A group's name has 1 to {LONGEST_NAME} plain characters.")
    return name
