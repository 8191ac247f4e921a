"""Items' texts and profiles. Callers check an item's state before they show any of it."""

import zlib
from collections.abc import Iterable, Iterator, Sequence

import msgspec
from sqlalchemy import select

from verifier.model.item import Item
from verifier.model.profile import IndexEntry, Profile
from verifier.store.items import ItemState
from verifier.store.schema import documents
from verifier.store.table import Gateway, chunked

_COMPRESSION = 3


class _Searchable(msgspec.Struct):
    """The fields that every version of a profile has, so that start-up need rebuild none."""

    text_key: str
    packed_terms: bytes
    packed_embedding: bytes
    language: str = "en"


class Documents(Gateway):
    def items(self, ids: Iterable[str]) -> dict[str, Item]:
        query = select(documents.c.id, documents.c.item)
        return {
            row.id: _item(row.item)
            for part in chunked(ids)
            for row in self._connection.execute(query.where(documents.c.id.in_(part)))
        }

    def profiles(self, ids: Iterable[str], analysis: str) -> dict[str, Profile | Item]:
        """Each item's profile or, where that is missing or outdated, the bare item."""
        found: dict[str, Profile | Item] = {}
        for part in chunked(ids):
            for row in self._connection.execute(select(documents).where(documents.c.id.in_(part))):
                item = _item(row.item)
                is_current = row.analysis == analysis
                found[row.id] = (
                    Profile.unpack(zlib.decompress(row.profile), item).without_extra()
                    if is_current
                    else item
                )
        return found

    def entries(self, states: Sequence[ItemState]) -> Iterator[IndexEntry]:
        decode = msgspec.msgpack.Decoder(_Searchable).decode
        by_id = {state.id: state for state in states}
        query = select(documents.c.id, documents.c.profile).where(documents.c.profile.is_not(None))
        for part in chunked(by_id):
            rows = self._connection.execute(query.where(documents.c.id.in_(part)))
            packed = {row.id: row.profile for row in rows}
            for item in (by_id[item_id] for item_id in part if item_id in packed):
                found = decode(zlib.decompress(packed[item.id]))
                keys = found.packed_terms, found.packed_embedding, found.language
                yield IndexEntry(
                    item.id, item.kind, found.text_key, item.published, item.recency, *keys
                )

    def save(self, contents: Iterable[Profile | Item]) -> None:
        rows = []
        for content in contents:
            profile = content if isinstance(content, Profile) else None
            item = content.item if isinstance(content, Profile) else content
            rows.append(
                {
                    "id": item.id,
                    "item": zlib.compress(
                        item.model_dump_json(exclude_defaults=True).encode(), _COMPRESSION
                    ),
                    "analysis": profile.version if profile else None,
                    "profile": zlib.compress(profile.pack(), _COMPRESSION) if profile else None,
                }
            )
        self._upsert(documents, rows)

    def delete(self, ids: Iterable[str]) -> None:
        for part in chunked(ids):
            self._connection.execute(documents.delete().where(documents.c.id.in_(part)))


def _item(packed: bytes) -> Item:
    return Item.model_validate_json(zlib.decompress(packed))
