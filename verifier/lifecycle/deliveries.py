"""Applies deliveries to the states of the items that they touch, in memory."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from msgspec.structs import replace

from verifier.lifecycle.digests import content_digest, digest, superseded
from verifier.lifecycle.holdings import Holdings
from verifier.lifecycle.identity import Identities
from verifier.lifecycle.listings import Listings, says_the_same, speaks_for
from verifier.lifecycle.table import Effect, Order, already_past, effect_of, latest_meant, order_of
from verifier.model.addresses import picture_keys
from verifier.model.item import Item, Status
from verifier.model.look import Look
from verifier.model.outlets import outlet_of
from verifier.readers import Record, Refusal, Skip
from verifier.requests import Revisit
from verifier.store import Session
from verifier.store.aliases import Alias
from verifier.store.items import ItemState, Route, Visibility

Delivery = tuple[Record, Route]

# An archive's items rank below all news in the index, and among themselves by arrival.
_ARCHIVE_RECENCY = -1e12


class Deliveries(Holdings):
    """`deferred` are corrections, by item and holder, that wait until that holder is shown."""

    def __init__(
        self, session: Session | None, records: Sequence[Record], due: Sequence[Revisit]
    ) -> None:
        super().__init__(session)
        named = (key for record in records for key in (record.item.id, *(record.holds or ())))
        holders = [
            key for r in records for key in (r.item.parent, *(p.id for p in r.packages)) if key
        ]
        self._load([*named, *(each.origin for each in due)], holders)
        self.contents: dict[str, Item] = {}
        self.looks: dict[str, Look] = {}
        self.deferred_before = session.items.deferred(self._all_held()) if session else {}
        self.deferred = dict(self.deferred_before)
        self.receipts: set[tuple[str, str]] = set()
        self.aliases: set[Alias] = set()
        self.listings = Listings(session, records)
        self.origins: dict[str, str] = {}
        self.refusals: list[Refusal] = []
        self.skips: list[Skip] = []
        receipts = {_receipt(record) for record in records if record.receipt}
        self._replayed = session.items.receipts(receipts) if session else set()
        self._refused: set[str] = set()
        self._usurped: set[str] = set()
        self._reread = {r.origin for r in due if r.reread} & {
            k for k, s in self.before.items() if s.gate
        }

    @classmethod
    def apply(
        cls, session: Session | None, deliveries: Sequence[Delivery], due: Sequence[Revisit] = ()
    ) -> "Deliveries":
        """Without a session, to an empty store. `due` are items whose time has come."""
        identities = Identities(session, [record for record, _ in deliveries])
        records = [identities.resolve(record) for record, _ in deliveries]
        batch = cls(session, records, due)
        for record, (_, route) in zip(records, deliveries, strict=True):
            if delivery := batch._delivery_in(record):
                batch._take(delivery, route)
        batch.settle()
        batch._take_deferred()
        batch.aliases = {alias for alias in identities.learned if alias.item not in batch._usurped}
        batch.origins = {key: key for key in batch.states} | {r.item.id: r.origin for r in records}
        return batch

    @property
    def changed(self) -> list[ItemState]:
        return [
            s for key, s in self.states.items() if s != self.before.get(key) or key in self._reread
        ]

    @property
    def is_empty(self) -> bool:
        is_regrouped = (
            self.holdings != self.holdings_before or self.deferred != self.deferred_before
        )
        return not (
            self.changed or self.receipts or self.aliases or self.listings.changed or is_regrouped
        )

    def is_entering(self, new: ItemState) -> bool:
        """Whether it is to be judged: it has come into sight, says something else, or is reread."""
        old = self.before.get(new.id) or ItemState(id=new.id)
        said = [(s.visibility, s.content_digest, s.route) for s in (old, new)]
        return new.visibility is Visibility.LIVE and (said[0] != said[1] or new.id in self._reread)

    def _all_held(self) -> list[str]:
        return [key for key in self.states if self._holders[key]]

    def _delivery_in(self, record: Record) -> Record | None:
        """None if it is refused, is read a second time, or is no news from its feed."""
        item = record.item
        old = self.states.get(item.id) or ItemState(id=item.id)
        if record.receipt and _receipt(record) in self._replayed:
            return None
        if cause := self._fault(record, old):
            self.refusals.append(Refusal(record.origin, cause))
            self._refused.add(item.id)
            return None
        self._refused.discard(item.id)
        if record.receipt:
            self._replayed.add(_receipt(record))
            self.receipts.add(_receipt(record))
        if item.status is Status.USABLE and self._came_in_vain(record, old):
            return None
        if not (news := self.listings.news_in(record, old)):
            return None
        if record.feed and not speaks_for(record.feed, old):
            self._usurped.add(item.id)
            if item.status is not Status.USABLE or not says_the_same(record, old):
                self._skip(
                    record, f"came from elsewhere, so a feed of {record.feed.host} cannot change it"
                )
            return None
        return news

    def _take(self, record: Record, route: Route) -> None:
        item = record.item
        new = old = self.states.get(item.id) or ItemState(
            id=item.id, route=route, received=self._now
        )
        match effect_of(item, old):
            case Effect.TAKE if _is_a_mere_mention(item, old, route):
                if content_digest(item) != old.content_digest:
                    self._skip(record, "is judged as stored; send corrections as items")
            case Effect.TAKE:
                new = self._taken(record, old, route)
            case Effect.TAKE_IF_RELEASED if _is_released(record, old):
                new = self._taken(record, old, route)
            case Effect.TAKE_IF_RELEASED:
                new = _located(item, _noted(item, old))
                self._skip(record, "stays withheld until a later version, or one marked usable")
            case Effect.HIDE:
                new = self._hidden(record, old)
            case Effect.STAY_HIDDEN:
                new = _located(item, old)
                self._skip(record, "stays canceled until it comes in a later version")
            case Effect.STALE if item.status is not Status.USABLE:
                self._skip(record, "has a later revision than this takedown, which is ignored")
        # A kill's pixels are kept to know its copies by, unless the item was purged.
        if record.look and new is not old and (new.digest or not new.arrival):
            self.looks[item.id] = record.look
        if new is not old:
            otherwise = old.brought_by if old.digest else ""
            self._show(replace(new, brought_by=record.feed.host if record.feed else otherwise))

    def _take_deferred(self) -> None:
        for key, holder in list(self.deferred):
            is_held = holder in self._holders[key]
            if not is_held or self._visibility_of(holder) is Visibility.LIVE:
                correction = self.deferred.pop((key, holder), None)
                if correction and is_held and not self.states[key].is_taken_down:
                    inside = Item.model_construct(id=holder)
                    self._take(Record(key, correction, inside=inside), self.states[key].route)
                    self.settle()

    def _fault(self, record: Record, old: ItemState) -> str | None:
        item = record.item
        # An aggregator may name another publisher for an entry of its own.
        is_its_own = record.feed and record.feed.host in (old.brought_by, old.source)
        if item.source and old.source and item.source != old.source and not is_its_own:
            return f"the id {item.id!r} belongs to the source {old.source!r}, not {item.source!r}"
        if item.parent in self._refused:
            return f"it came inside {item.parent!r}, which was refused"
        return None

    def _came_in_vain(self, record: Record, old: ItemState) -> bool:
        """Whether it is nested in a delivery that was not taken."""
        if not (container := record.inside):
            return False
        known = self._state(container.id)
        is_stale = known is not None and order_of(container, known) is Order.EARLIER
        may_wait = container.status is Status.WITHHELD and old.is_live
        return is_stale or not (may_wait or container.id in self._holders[record.item.id])

    def _skip(self, record: Record, fate: str) -> None:
        self.skips.append(Skip(record.origin, f"the item {record.item.id!r} {fate}"))

    def _hidden(self, record: Record, old: ItemState) -> ItemState:
        item = record.item
        # The kill of a known picture under another id is not in vain.
        if item.id not in self.states and "first_seen" not in (item.extra or {}):
            self._skip(record, "is not stored; its takedown is kept, in case it comes")
        new = _located(item, replace(_noted(item, old), status=item.status))
        if new == old:
            return old
        at = min(latest_meant(item) or self._now, self._now)
        return replace(new, withdrawn_at=max(at, already_past(old.withdrawn_at) or 0))

    def _taken(self, record: Record, old: ItemState, route: Route) -> ItemState:
        item, content = record.item, content_digest(record.item)
        parent = item.parent if item.parent != item.id else None
        self._regroup(record, parent, old)
        # What is on show must not take its words from something hidden.
        is_on_show = self._visibility(old) is Visibility.LIVE
        if parent and is_on_show and self._visibility_of(parent) is not Visibility.LIVE:
            self.deferred.pop((item.id, parent), None)
            if content != old.content_digest:
                self.deferred[item.id, parent] = item
                self._skip(record, f"keeps its words until {parent!r} is on show")
            return old
        if content != old.content_digest and old.digest:
            self._supersede(item)
            self.deferred = {key: each for key, each in self.deferred.items() if key[0] != item.id}
        if (
            old.is_taken_down
            and old.addresses
            and old.addresses.isdisjoint(picture_keys(item).values())
        ):
            # Another picture has taken its id, and the first is to stay down.
            gone = f"taken down {min(old.addresses)}"
            self.states[gone] = replace(
                _located(item, ItemState(id=gone)),
                status=old.status,
                picture_key=old.picture_key,
                thumbnail_key=old.thumbnail_key,
            )
        self.contents[item.id] = item
        route = old.route if old.digest and old.route is not Route.UNLISTED else route
        published, embargo = _seconds(item.published), _seconds(item.embargoed_until)
        # The arrival of a draft does not count.
        received = old.received if old.arrival or old.digest else self._now
        # A date in the future must not hold a place in the index for ever.
        recency = min(filter(None, (published, max(received, embargo or 0))))
        if old.arrival and old.is_dated and old.route is route and says_the_same(record, old):
            recency = min(recency, max(old.recency, embargo or 0))  # A new date alone is no news.
        return replace(
            _noted(item, old),
            outlet=outlet_of(
                item.source or old.source, item.url, record.feed.host if record.feed else None
            ),
            kind=item.kind,
            url=item.url,
            route=route,
            status=Status.USABLE,
            withdrawn_at=None,
            embargoed_until=embargo,
            expires=_seconds(item.expires),
            parent=parent,
            came_alone=old.came_alone or not (parent or record.packages),
            is_package=False,
            digest=digest(item.model_dump_json(exclude={"parent", "expires"})),
            content_digest=content,
            published=published,
            received=received,
            recency=_ARCHIVE_RECENCY + received if route is Route.ARCHIVE else recency,
            **picture_keys(item),
        )

    def _supersede(self, item: Item) -> None:
        stored = self._session.documents.items([item.id]) if self._session else {}
        former = self.contents.get(item.id) or stored.get(item.id)
        if former and superseded(former) != superseded(item):
            self.receipts.add(superseded(former))

    def _regroup(self, record: Record, parent: str | None, old: ItemState) -> None:
        """What the item now holds, and what holds it."""
        item = record.item
        if record.holds is not None:
            for dropped in self._held[item.id] - {*record.holds}:
                if (dropped, item.id) not in self.claims:
                    self._drop(dropped, item.id)
            for held in record.holds:
                self._hold(held, item.id)
        if parent:
            self._hold(item.id, parent)
        if parent and not record.inside:
            # A later revision corrects the parent that the item named. Any other adds one.
            for former in self._holders[item.id] - {parent}:
                if (item.id, former) in self.claims and order_of(item, old) is Order.LATER:
                    self._drop(item.id, former)
            self.claims.add((item.id, parent))
        for package in () if parent else record.packages:
            self._note_package(package)
            self._hold(item.id, package.id)

    def _note_package(self, package: Item) -> None:
        """A member stays though a later version leaves it out. Only the package's kill takes it."""
        old = self._state(package.id) or ItemState(id=package.id, received=self._now)
        effect = effect_of(package, old)
        is_released = effect is Effect.TAKE_IF_RELEASED and "status" in package.model_fields_set
        if old.digest or not (effect is Effect.TAKE or is_released):
            return
        if old.is_taken_down:
            self._load([package.id])
        elif package.id in self._outside:
            self.before.setdefault(package.id, old)
        revived = replace(_noted(package, old), status=Status.USABLE, withdrawn_at=None)
        self.states[package.id] = replace(revived, is_package=True)


def live_among(records: Iterable[Record]) -> tuple[dict[str, Item], Deliveries]:
    """What an empty store would show after these records."""
    batch = Deliveries.apply(None, [(record, Route.NEWS) for record in records])
    return {key: item for key, item in batch.contents.items() if batch.states[key].is_live}, batch


def _is_a_mere_mention(item: Item, old: ItemState, route: Route) -> bool:
    """An item inside a pair request may be older than the stored one, unless it says otherwise."""
    is_listed = bool(old.digest) and old.route is not Route.UNLISTED
    return route is Route.UNLISTED and is_listed and order_of(item, old) is Order.UNORDERED


def _is_released(record: Record, old: ItemState) -> bool:
    """It is marked usable, or a feed has published what was only a draft.

    That does not go for the revision that was on show, nor for one that its takedown overtook.
    """
    item = record.item
    is_published = "status" in item.model_fields_set or bool(record.feed and not old.arrival)
    is_dated = item.version or latest_meant(item)
    is_sent_again = is_dated and old.digest and old.content_digest == content_digest(item)
    return is_published and bool(old.content_digest or old.addresses) and not is_sent_again


def _located(item: Item, old: ItemState) -> ItemState:
    """A picture that was taken down before it came bars its addresses, once they are known."""
    is_unseen = not (old.digest or old.arrival or old.addresses)
    return replace(old, kind=item.kind, **picture_keys(item)) if is_unseen else old


def _noted(item: Item, old: ItemState) -> ItemState:
    """The old state, with this delivery's source, version and date."""
    times = list(filter(None, map(already_past, (_seconds(item.updated), old.updated))))
    is_takedown = item.status is not Status.USABLE
    return replace(
        old,
        source=old.source or item.source,
        version=item.version or old.version,
        updated=max(times if is_takedown else times[:1], default=None),
        content_digest=old.content_digest
        or (content_digest(item) if item.title or item.text else ""),
    )


def _receipt(record: Record) -> tuple[str, str]:
    return record.item.id, digest(record.receipt or "")


def _seconds(moment: datetime | None) -> float | None:
    return moment.timestamp() if moment else None
