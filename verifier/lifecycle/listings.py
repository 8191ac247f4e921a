"""Which of a feed's entries are deliveries: those that it has changed, and has a right to."""

from collections.abc import Sequence
from datetime import UTC, datetime

from verifier.lifecycle.digests import content_digest, digest, listed_digest
from verifier.readers import Record
from verifier.readers.identity import host_of
from verifier.readers.outcome import Feed
from verifier.store import Session
from verifier.store.items import ItemState, Listing


class Listings:
    """For one batch. `changed` is what the store is to remember of it."""

    def __init__(self, session: Session | None, records: Sequence[Record]) -> None:
        self.changed: dict[tuple[str, str], Listing] = {}
        listed = [record.item for record in records if record.feed]
        self._stored = session.items.listings(item.id for item in listed) if session else {}
        wanted = {superseded(item.id, content_digest(item)) for item in listed}
        self._superseded = session.items.receipts(wanted) if session else set()

    def is_old_news(self, record: Record, old: ItemState) -> bool:
        """Whether a feed only goes on listing what it did, or lags behind a correction."""
        if not record.feed:
            return False
        item, key = record.item, (record.item.id, digest(record.feed.name))
        now = Listing(listed_digest(item), digest(f"{item.model_dump_json()} {record.holds}"))
        last = self.changed.get(key) or self._stored.get(key)
        if now == last:
            return True
        self.changed[key] = now
        if last:
            # A new date or address may freshen what is on show, but brings no old words back.
            return now.words == last.words and not (old.is_live and says_the_same(record, old))
        is_purged = old.arrival is not None and not old.digest
        return is_purged or superseded(item.id, content_digest(item)) in self._superseded


def superseded(item_id: str, content: str) -> tuple[str, str]:
    """The receipt that marks some words as corrected away."""
    return item_id, f"superseded {content}"


def says_the_same(record: Record, old: ItemState) -> bool:
    """Its date aside."""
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
