"""Each item's state: what its source last said, whether it may be shown, and its story."""

import time
from collections.abc import Iterable, Sequence
from enum import StrEnum
from heapq import nlargest
from itertools import chain
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import ColumnElement, FromClause, bindparam, exists, func, or_, select

from verifier.linguistics.language_names import language_code
from verifier.model.addresses import address_key
from verifier.model.item import FAMILIES, PICTURES, Item, Kind, Status
from verifier.model.profile import Gate
from verifier.store.schema import deferred, events, holders, items, listings, pairs, seen
from verifier.store.table import Gateway, as_structs

# Seconds by which a wrong time zone can put a date ahead.
CLOCK_SLACK = 86_400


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
    picture_key: str | None = None
    thumbnail_key: str | None = None
    # The host of the feed that it came in; empty if it came otherwise, and None if unknown.
    brought_by: str | None = None
    is_package: bool = False  # it is never shown, and only upholds its members

    # Places in the log: where it first went live, last got new words, and began to await judging.
    arrival: int | None = None
    revised: int = 0
    unjudged: int | None = None

    # Measured: the text that it repeats, and the story that the chain formed under some weights.
    copy_of: str | None = None
    formed: str | None = None
    formed_by: str | None = None

    # What a front page counts, and is filtered by.
    outlet: str | None = None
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
    def is_taken_down(self) -> bool:
        return self.status is not Status.USABLE

    @property
    def addresses(self) -> set[str]:
        """Keys that other items with the same photo or video share. A video's poster is none."""
        poster = self.thumbnail_key if self.kind is Kind.IMAGE else None
        return set(filter(None, (self.picture_key, poster)))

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
    def is_dated(self) -> bool:
        """Its date is neither a computer's zero nor far ahead of its arrival."""
        return 0 < (self.published or 0) <= self.moment + CLOCK_SLACK

    @property
    def newsroom(self) -> str | None:
        """The outlet, unless anyone may have written it."""
        return None if self.kind is Kind.BLOG else self.outlet

    @property
    def original(self) -> str:
        """The same for all copies of one text. Only live items are copies, or have any."""
        return self.copy_of or self.id


class Listing(NamedTuple):
    """Digests of an entry as a feed last listed it: of its words, its media and all else."""

    words: str
    media: str
    rest: str
    published: float | None


ITEMS = select(items)
# Written so that SQLite does not take the index of copies, in which nearly all rows are null.
IS_ORIGINAL = items.c.copy_of.concat("").is_(None)
_IDS_BY_ARRIVAL = select(items.c.id).order_by(items.c.arrival)
_ORIGINALS = select(items.c.copy_of).distinct()
_HOLDINGS = select(holders.c.item, holders.c.holder)
_CLAIMS = _HOLDINGS.where(holders.c.is_claimed)
_HELD = ITEMS.where(items.c.id == holders.c.item).order_by(items.c.arrival)
_RECEIPTS = select(seen)
_LISTINGS = select(listings)
_DEFERRED = select(deferred)
_PICTURES = ITEMS.where(or_(*(items.c.kind == kind for kind in PICTURES)))
_STORIES = select(items.c.story).distinct()
_DUE = (
    select(items.c.id)
    .where(items.c.due <= bindparam("now"))
    .order_by(items.c.due, items.c.received)
)


class Items(Gateway):
    def get(self, ids: Iterable[str]) -> dict[str, ItemState]:
        ids, known = list(ids), self._known(ITEMS)
        unread = self._rows(ITEMS, items.c.id, (key for key in ids if key not in known))
        known.update((state.id, state) for state in item_states(unread))
        return {key: known[key] for key in ids if key in known}

    def at_address(self, url: str) -> list[ItemState]:
        """The live ones, in order of arrival."""
        found = item_states(self._rows(ITEMS, items.c.address, filter(None, [address_key(url)])))
        return sorted((item for item in found if item.is_live), key=lambda item: item.arrival or 0)

    def pictures_at(self, keys: Iterable[str | None]) -> list[ItemState]:
        """The photos and videos, live or not, with any of these picture or thumbnail keys."""
        columns = items.c.picture_key, items.c.thumbnail_key
        rows = self._rows(_PICTURES, columns, filter(None, keys))
        return list(dict.fromkeys(item_states(rows)))

    def stories_with_thumbnails(self, keys: Iterable[str]) -> set[str]:
        return {row.story for row in self._rows(_STORIES, items.c.thumbnail_key, keys) if row.story}

    def copies(self, *originals: str) -> list[str]:
        """The originals themselves, then their copies in order of arrival."""
        return [
            *originals,
            *(row.id for row in self._rows(_IDS_BY_ARRIVAL, items.c.copy_of, originals)),
        ]

    def having_copies(self, ids: Iterable[str]) -> set[str]:
        return {row.copy_of for row in self._rows(_ORIGINALS, items.c.copy_of, ids)}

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

    def receipts(self, wanted: set[tuple[str, str]]) -> set[tuple[str, str]]:
        """Those of these ids and receipts that have come before."""
        rows = self._rows(_RECEIPTS, seen.c.item, (item for item, _ in wanted))
        return wanted.intersection(map(tuple, rows))

    def listings(self, ids: Iterable[str]) -> dict[tuple[str, str], Listing]:
        """By item and feed."""
        rows = self._rows(_LISTINGS, listings.c.item, ids)
        return {(row.item, row.feed): Listing(*row[2:]) for row in rows}

    def deferred(self, ids: Iterable[str]) -> dict[tuple[str, str], Item]:
        """Corrections to these items that wait for a hidden holder, by item and holder."""
        rows = self._rows(_DEFERRED, deferred.c.item, ids)
        return {(row.item, row.holder): Item.model_validate_json(row.content) for row in rows}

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
        """Items from a source, or that nothing has kept current since a time, or both."""
        query = select(items.c.id).where(items.c.digest != "")
        if source is not None:
            query = query.where(items.c.source == source)
        if before is not None:
            other = items.alias()
            is_news = other.c.digest != "", _is_current(other, before)
            is_held = exists().where(
                holders.c.item == items.c.id, holders.c.holder == other.c.id, *is_news
            )
            is_attached = exists().where(
                pairs.c.candidate == items.c.id,
                pairs.c.passed,
                pairs.c.seed == other.c.id,
                items.c.kind.in_(PICTURES),
                *is_news,
            )
            query = query.where(~_is_current(items, before), ~is_held, ~is_attached)
        return list(self._connection.scalars(query))


def _is_current(item: FromClause, since: float) -> ColumnElement[bool]:
    """It was published (if undated, received), updated, corrected or under embargo since then."""
    is_corrected = exists().where(
        events.c.seq == item.c.revised, item.c.revised > item.c.arrival, events.c.at >= since
    )
    return or_(
        func.coalesce(item.c.published, item.c.received) >= since,
        func.coalesce(item.c.updated, 0).between(since, time.time()),
        func.coalesce(item.c.embargoed_until, 0) >= since,
        is_corrected.correlate(item),
    )


def item_states(rows: Sequence[Any]) -> list[ItemState]:
    return as_structs(rows, ItemState)


def section_of(category: str | None) -> str | None:
    return (category or "").strip().casefold() or None
