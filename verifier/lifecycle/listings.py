"""Which of a feed's entries are deliveries: those that it has changed, and has a right to."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

from verifier.lifecycle.digests import content_digest, digest, listed_digest, superseded
from verifier.lifecycle.table import Order, order_of
from verifier.model.item import Status
from verifier.model.outlets import host_of
from verifier.readers import Record
from verifier.readers.outcome import Feed
from verifier.store import Session
from verifier.store.items import ItemState, Listing


class Listings:
    """For one batch. `changed` is what the store is to remember of it."""

    def __init__(self, session: Session | None, records: Sequence[Record]) -> None:
        self.changed: dict[tuple[str, str], Listing] = {}
        listed = [record.item for record in records if record.feed]
        self._stored = session.items.listings(item.id for item in listed) if session else {}
        wanted = set(map(superseded, listed))
        self._superseded = session.items.receipts(wanted) if session else set()

    def news_in(self, record: Record, old: ItemState) -> Record | None:
        """None if a feed only goes on listing what it did, or lags behind another source."""
        if not record.feed:
            return record
        item, key = record.item, (record.item.id, digest(record.feed.name))
        last, now = self.changed.get(key) or self._stored.get(key), _listing(record)
        if now != last and order_of(item, old) is not Order.EARLIER:
            self.changed[key] = now
        is_superseded = superseded(item) in self._superseded
        is_purged = old.arrival is not None and not old.digest
        if not last:
            is_gone = old.is_taken_down and old.arrival and "status" not in item.model_fields_set
            is_behind = (
                old.version
                and old.digest
                and item.status is Status.USABLE
                and order_of(item, old) is not Order.LATER
            )
            lags = (
                is_superseded or is_purged or is_behind or (is_gone and says_the_same(record, old))
            )
            return None if lags and item.status is Status.USABLE else record
        if now.words != last.words:
            return None if is_purged and is_superseded else record
        is_redated = now.published != last.published and item.published != item.updated
        if (now.media, now.rest) == (last.media, last.rest) and not is_redated:
            return None
        # Another address, date or photo brings no old words back, and outranks no correction.
        if not (old.is_live and says_the_same(record, old)) or (old.expires and not item.expires):
            return None
        holds = record.holds if now.media != last.media else None
        return replace(record, item=item.model_copy(update={"updated": None}), holds=holds)


def _listing(record: Record) -> Listing:
    item = record.item
    rest = digest(item.model_dump_json(exclude={"published", "updated"}))
    published = item.published.timestamp() if item.published else None
    return Listing(listed_digest(item), digest(repr(record.holds)), rest, published)


def says_the_same(record: Record, old: ItemState) -> bool:
    """Whether the record has the stored content, whatever its date of publication."""
    published = None if old.published is None else datetime.fromtimestamp(old.published, UTC)
    return old.content_digest == content_digest(
        record.item.model_copy(update={"published": published})
    )


def speaks_for(feed: Feed, old: ItemState) -> bool:
    """Any feed can link to any site, so only the site's own may change what another brought."""
    site, host = old.source or host_of(old.url or old.id), host_of(f"//{feed.host}")
    is_on_the_site = bool(site and host) and (
        f".{host}".endswith(f".{site}") or f".{site}".endswith(f".{host}")
    )
    return is_on_the_site or not feed.host or old.brought_by in (None, feed.host)
