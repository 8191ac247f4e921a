"""Each item's state: what its source last said, whether it may be shown, and its story."""

import time
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from heapq import nlargest
from itertools import chain
from typing import Any

import msgspec
from sqlalchemy import bindparam, exists, func, select

from verifier.linguistics.language_names import language_code
from verifier.model.addresses import address_key
from verifier.model.item import FAMILIES, Kind, Status
from verifier.model.profile import Gate
from verifier.store.schema import holders, items, seen
from verifier.store.table import Gateway, as_structs


class Visibility(StrEnum):
    """From the most hidden. Only live items are paired, served or quoted."""

    WITHDRAWN = "withdrawn"
    WAITING = "waiting"  # for the item that it came in
    EMBARGOED = "embargoed"
    LIVE = "live"


class Route(StrEnum):
    """How an item came: as news, in a backfill, or only to be judged against given candidates."""

    NEWS = "news"
    ARCHIVE = "archive"
    UNLISTED = "unlisted"


class ItemState(msgspec.Struct, frozen=True, kw_only=True):
    id: str

    # Said. An empty `digest` means that the store has no text.
    kind: Kind = Kind.ARTICLE
    source: str | None = None
    url: str | None = None
    route: Route = Route.NEWS
    status: Status = Status.USABLE
    withdrawn_at: float | None = None  # if the takedown itself gave no time of day
    embargoed_until: float | None = None
    expires: float | None = None
    parent: str | None = None  # the item that its words came in, while they have not been shown
    came_alone: bool = False
    version: str | None = None
    updated: float | None = None
    digest: str = ""
    content_digest: str = ""
    published: float | None = None
    received: float = 0.0
    recency: float = 0.0
    visibility: Visibility = Visibility.WITHDRAWN
    due: float | None = None  # when an embargo or an expiry will change that

    # Places in the log: where it first went live, last got new words, and began to await judging.
    arrival: int | None = None
    revised: int = 0
    unjudged: int | None = None

    # Measured: the text that it repeats, and the story that the chain formed under some weights.
    copy_of: str | None = None
    formed: str | None = None
    formed_by: str | None = None

    # What a front page is filtered by.
    section: str | None = None
    language: str | None = None

    # Why its language could not be judged, if it could not.
    gate: Gate | None = None

    # Served.
    story: str | None = None

    @property
    def is_live(self) -> bool:
        has_expired = self.expires is not None and self.expires <= time.time()
        return self.visibility is Visibility.LIVE and not has_expired

    @property
    def is_searchable(self) -> bool:
        return self.is_live and self.route is not Route.UNLISTED

    def is_in(self, language: str | None) -> bool:
        """True if none is named."""
        return not language or self.language == language_code(language)

    @property
    def moment(self) -> float:
        """When it was published or, if it does not say or that is yet to come, first shown."""
        return self.recency if self.route is not Route.ARCHIVE else self.published or self.received

    @property
    def original(self) -> str:
        """The same for all copies of one text. Only live items are copies, or have any."""
        return self.copy_of or self.id


ITEMS = select(items)
# Written so that SQLite does not take the index of copies, in which nearly all rows are null.
IS_ORIGINAL = items.c.copy_of.concat("").is_(None)
_IDS_BY_ARRIVAL = select(items.c.id).order_by(items.c.arrival)
_ORIGINALS = select(items.c.copy_of).distinct()
_HOLDINGS = select(holders.c.item, holders.c.holder)
_CLAIMS = _HOLDINGS.where(holders.c.is_claimed)
_HELD = ITEMS.where(items.c.id == holders.c.item).order_by(items.c.arrival)
_RECEIPTS = select(seen)
_DUE = (
    select(items.c.id)
    .where(items.c.due <= bindparam("now"))
    .order_by(items.c.due, items.c.received)
)


class Items(Gateway):
    def get(self, ids: Iterable[str]) -> dict[str, ItemState]:
        return {s.id: s for s in item_states(self._rows(ITEMS, items.c.id, ids))}

    def save(self, states: Iterable[ItemState]) -> None:
        self._upsert(
            items, [msgspec.structs.asdict(s) | {"address": address_key(s.url)} for s in states]
        )

    def at_address(self, url: str) -> list[ItemState]:
        """The live ones, in order of arrival."""
        found = item_states(self._rows(ITEMS, items.c.address, filter(None, [address_key(url)])))
        return sorted((item for item in found if item.is_live), key=lambda item: item.arrival or 0)

    def copies(self, *originals: str) -> list[str]:
        """The originals themselves, then their copies in order of arrival."""
        return [
            *originals,
            *(row.id for row in self._rows(_IDS_BY_ARRIVAL, items.c.copy_of, originals)),
        ]

    def having_copies(self, ids: Iterable[str]) -> set[str]:
        return {row.copy_of for row in self._rows(_ORIGINALS, items.c.copy_of, ids)}

    def mark_copies(self, originals: Mapping[str, str | None]) -> None:
        self._set(items.c.copy_of, originals)

    def holders(self, ids: Iterable[str], *, only_claimed: bool = False) -> set[tuple[str, str]]:
        """Each of these items with each item that holds it."""
        query = _CLAIMS if only_claimed else _HOLDINGS
        return set(map(tuple, self._rows(query, holders.c.item, ids)))

    def held_by(self, ids: Iterable[str]) -> list[ItemState]:
        return item_states(self._rows(_HELD, holders.c.holder, ids))

    def dropped_by(self, ids: Iterable[str]) -> set[str]:
        """What last came in one of these items, and is now held by nothing."""
        is_held = exists().where(holders.c.item == items.c.id)
        query = select(items.c.id).where(~is_held, ~items.c.came_alone)
        return {row.id for row in self._rows(query, items.c.parent, ids)}

    def with_contents(self, ids: Iterable[str]) -> set[str]:
        """These ids, and those of everything that they hold, however deep."""
        found = newest = set(ids)
        while newest := {r.item for r in self._rows(_HOLDINGS, holders.c.holder, newest)} - found:
            found = found | newest
        return found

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

    def receipts(self, wanted: set[tuple[str, str]]) -> set[tuple[str, str]]:
        """Those of these ids and receipts that have come before."""
        rows = self._rows(_RECEIPTS, seen.c.item, (item for item, _ in wanted))
        return wanted.intersection(map(tuple, rows))

    def keep_receipts(self, receipts: Iterable[tuple[str, str]]) -> None:
        self._upsert(seen, [{"item": item, "digest": digest} for item, digest in receipts])

    def due(self, now: float) -> list[str]:
        return list(self._connection.scalars(_DUE, {"now": now}))

    def unjudged(self, until: int, routes: Iterable[Route]) -> list[str]:
        query = select(items.c.id).where(items.c.unjudged <= until, items.c.route.in_(routes))
        return list(self._connection.scalars(query.order_by(items.c.unjudged)))

    def gated(self, gates: Iterable[Gate], routes: Iterable[Route]) -> list[ItemState]:
        """The live ones, in order of arrival."""
        query = select(items).where(
            items.c.gate.in_(gates),
            items.c.route.in_(routes),
            items.c.visibility == Visibility.LIVE,
        )
        return item_states(self._connection.execute(query.order_by(items.c.arrival)).all())

    def mark_judged(self, ids: Iterable[str]) -> None:
        self._set(items.c.unjudged, dict.fromkeys(ids))

    def most_recent(self, limit: int, routes: Sequence[Route]) -> list[ItemState]:
        """The live items of the most recent texts of each family, in order of arrival."""
        found = []
        live = ITEMS.where(items.c.visibility == Visibility.LIVE, items.c.route.in_(routes))
        latest = live.with_only_columns(items.c.recency).where(IS_ORIGINAL)
        latest = latest.order_by(items.c.recency.desc()).limit(limit)
        for kinds in FAMILIES:
            # Kind by kind, since only then does an index give the order.
            each = (self._connection.scalars(latest.where(items.c.kind == kind)) for kind in kinds)
            ages = nlargest(limit, chain.from_iterable(each))
            recent = [items.c.recency >= ages[-1]] if len(ages) == limit else []
            query = live.where(items.c.kind.in_(kinds), *recent)
            found += item_states(self._connection.execute(query).all())
        return sorted(found, key=lambda state: state.arrival or 0)

    def with_text(self, *, source: str | None, before: float | None) -> list[str]:
        """Items from a source, or published (if undated, received) before a time, or both."""
        query = select(items.c.id).where(items.c.digest != "")
        if source is not None:
            query = query.where(items.c.source == source)
        if before is not None:
            query = query.where(func.coalesce(items.c.published, items.c.received) < before)
        return list(self._connection.scalars(query))


def item_states(rows: Sequence[Any]) -> list[ItemState]:
    return as_structs(rows, ItemState)


def section_of(category: str | None) -> str | None:
    return (category or "").strip().casefold() or None
