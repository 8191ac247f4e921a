"""Items' texts and profiles. Callers check an item's state before they show any of it."""

from collections.abc import Iterable

from sqlalchemy import select

from verifier.model.item import Item
from verifier.model.profile import Profile
from verifier.store.packing import compress, decompress
from verifier.store.schema import documents
from verifier.store.table import Gateway, chunked

_ITEMS = select(documents.c.id, documents.c.item)
_WHOLE = select(documents)


class Documents(Gateway):
    def items(self, ids: Iterable[str]) -> dict[str, Item]:
        return {key: _item(packed) for key, packed in self._rows(_ITEMS, documents.c.id, ids)}

    def outdated(self, revision: str, after: str, limit: int) -> list[str]:
        """The next ids of items whose analysis does not start with `revision`."""
        is_due = documents.c.id > after, ~documents.c.analysis.startswith(revision)
        query = select(documents.c.id).where(*is_due).order_by(documents.c.id).limit(limit)
        return list(self._connection.scalars(query))

    def profiles(self, ids: Iterable[str], analysis: str) -> dict[str, Profile | Item]:
        """Each item's profile or, where that is missing or outdated, the bare item."""
        found: dict[str, Profile | Item] = {}
        for part in chunked(ids):
            for row in self._rows(_WHOLE, documents.c.id, part):
                item = _item(row.item)
                is_current = row.analysis == analysis
                found[row.id] = (
                    Profile.unpack(decompress(row.profile), item).without_large_extra()
                    if is_current
                    else item
                )
        return found


def document_row(content: Profile | Item) -> dict[str, object]:
    profile = content if isinstance(content, Profile) else None
    item = content.item if isinstance(content, Profile) else content
    return {
        "id": item.id,
        "item": compress(item.model_dump_json(exclude_defaults=True).encode()),
        "analysis": profile and profile.version,
        "profile": profile and compress(profile.pack()),
    }


def _item(packed: bytes) -> Item:
    return Item.model_validate_json(decompress(packed))
