"""Writes what sources said. Only `verifier.lifecycle` may."""

from collections.abc import Iterable, Mapping

from msgspec.structs import asdict

from verifier.model.addresses import address_key
from verifier.model.item import Item
from verifier.model.profile import Profile
from verifier.store.aliases import Alias, aliases
from verifier.store.documents import document_row
from verifier.store.gists import Gists
from verifier.store.items import ItemState, Listing
from verifier.store.looks import looks
from verifier.store.schema import deferred, documents, holders, items, listings, seen
from verifier.store.table import Gateway

_NOT_SAID = {"copy_of", "formed", "formed_by", "story"}


class Said(Gateway):
    def save_states(self, states: Iterable[ItemState]) -> None:
        rows = (asdict(state) | {"address": address_key(state.url)} for state in states)
        self._upsert(items, [{k: v for k, v in r.items() if k not in _NOT_SAID} for r in rows])

    def save_contents(self, contents: Iterable[Profile | Item]) -> None:
        contents, gists = list(contents), Gists(self._connection)
        self._upsert(documents, list(map(document_row, contents)))
        gists.save([content for content in contents if isinstance(content, Profile)])
        gists.delete([content.id for content in contents if isinstance(content, Item)])

    def erase_contents(self, ids: Iterable[str]) -> None:
        ids = list(ids)
        for column in (documents.c.id, deferred.c.item, deferred.c.holder, looks.c.id):
            self._delete(column, ids)
        Gists(self._connection).delete(ids)

    def change_holders(
        self, old: set[tuple[str, str]], new: set[tuple[str, str]], claims: set[tuple[str, str]]
    ) -> None:
        for item, holder in old - new:
            self._connection.execute(holders.delete().filter_by(item=item, holder=holder))
        rows = [
            {"item": item, "holder": holder, "is_claimed": (item, holder) in claims}
            for item, holder in new - old | claims
        ]
        self._upsert(holders, rows)

    def keep_receipts(self, receipts: Iterable[tuple[str, str]]) -> None:
        self._upsert(seen, [{"item": item, "digest": digest} for item, digest in receipts])

    def save_aliases(self, found: Iterable[Alias]) -> None:
        self._upsert(aliases, [alias._asdict() for alias in found])

    def save_listings(self, listed: Mapping[tuple[str, str], Listing]) -> None:
        rows = [{"item": item, "feed": feed, **v._asdict()} for (item, feed), v in listed.items()]
        self._upsert(listings, rows)

    def change_deferred(
        self, old: Mapping[tuple[str, str], Item], new: Mapping[tuple[str, str], Item]
    ) -> None:
        for item, holder in old.keys() - new.keys():
            self._connection.execute(deferred.delete().filter_by(item=item, holder=holder))
        rows = [
            {"item": item, "holder": holder, "content": content.model_dump_json(exclude_unset=True)}
            for (item, holder), content in new.items()
        ]
        self._upsert(deferred, rows)
