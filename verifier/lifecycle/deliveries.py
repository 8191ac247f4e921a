"""Applies deliveries to the states of the items that they touch, in memory."""

import hashlib
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime

from msgspec.structs import replace

from verifier.lifecycle.identity import Identities
from verifier.lifecycle.table import Effect, Order, effect_of, latest_meant, order_of
from verifier.model.item import Item, Status
from verifier.readers import Record, Refusal, Skip
from verifier.requests import Revisit
from verifier.store import Session
from verifier.store.aliases import Alias
from verifier.store.items import ItemState, Route, Visibility

Delivery = tuple[Record, Route]

_JUDGED = {
    "kind",
    "title",
    "text",
    "published",
    "language",
    "category",
    "tags",
    "location",
    "credit",
}
# An archive's items rank below all news in the index, and among themselves by arrival.
_ARCHIVE_RECENCY = -1e12
_SHOWN_LAST = list(Visibility).index


class Deliveries:
    """`before` is what the store had; `states`, `holdings` and `contents` what it is to have."""

    def __init__(self) -> None:
        self.before: dict[str, ItemState] = {}
        self.states: dict[str, ItemState] = {}
        self.contents: dict[str, Item] = {}
        self.holdings_before: set[tuple[str, str]] = set()
        # Holdings that the held item itself named, and that its holder therefore cannot drop.
        self.claims: set[tuple[str, str]] = set()
        self.receipts: set[tuple[str, str]] = set()
        self.aliases: set[Alias] = set()
        self.origins: dict[str, str] = {}
        self.refusals: list[Refusal] = []
        self.skips: list[Skip] = []
        self._holders: dict[str, set[str]] = defaultdict(set)
        self._held: dict[str, set[str]] = defaultdict(set)
        self._outside: dict[str, ItemState] = {}
        self._replayed: set[tuple[str, str]] = set()
        self._refused: set[str] = set()
        self._reread: set[str] = set()
        self._now = time.time()

    @classmethod
    def apply(
        cls, session: Session | None, deliveries: Sequence[Delivery], due: Sequence[Revisit] = ()
    ) -> "Deliveries":
        """Without a session, to an empty store. `due` are items whose time has come."""
        batch = cls()
        identities = Identities(session, [record for record, _ in deliveries])
        deliveries = [(identities.resolve(record), route) for record, route in deliveries]
        batch.aliases = identities.learned
        if session:
            batch._read(
                session, [record for record, _ in deliveries], (each.origin for each in due)
            )
        batch._reread = {r.origin for r in due if r.reread} & {
            s.id for s in batch.before.values() if s.gate
        }
        for record, route in deliveries:
            batch._take(record, route)
        batch.settle()
        batch.origins = {key: key for key in batch.states} | {
            r.item.id: r.origin for r, _ in deliveries
        }
        return batch

    @property
    def changed(self) -> list[ItemState]:
        return [
            state
            for key, state in self.states.items()
            if state != self.before.get(key) or key in self._reread
        ]

    @property
    def holdings(self) -> set[tuple[str, str]]:
        return {(item, holder) for item, holders in self._holders.items() for holder in holders}

    @property
    def is_empty(self) -> bool:
        return not (
            self.changed or self.receipts or self.aliases or self.holdings != self.holdings_before
        )

    def is_entering(self, new: ItemState) -> bool:
        """Whether it is to be judged: it has come into sight, says something else, or is reread."""
        old = self.before.get(new.id) or ItemState(id=new.id)
        said = [(s.visibility, s.content_digest, s.route) for s in (old, new)]
        return new.visibility is Visibility.LIVE and (said[0] != said[1] or new.id in self._reread)

    def _read(self, session: Session, records: Sequence[Record], due: Iterable[str]) -> None:
        named = (key for record in records for key in (record.item.id, *(record.holds or ())))
        touched = session.items.with_contents([*named, *due])
        self.before = session.items.get(touched)
        self.states = dict(sorted(self.before.items(), key=lambda found: found[1].received))
        self.holdings_before = session.items.holders(touched)
        self.claims = session.items.holders(touched, only_claimed=True)
        for item, holder in self.holdings_before:
            self._hold(item, holder)
        parents = {record.item.parent for record in records if record.item.parent}
        self._outside = session.items.get((parents | self._held.keys()) - touched)
        self._replayed = session.items.receipts({_receipt(r) for r in records if r.receipt})

    def _take(self, record: Record, route: Route) -> None:
        item = record.item
        old = self.states.get(item.id) or ItemState(id=item.id, route=route, received=self._now)
        if record.receipt and _receipt(record) in self._replayed:
            return
        if cause := self._fault(item, old):
            self.refusals.append(Refusal(record.origin, cause))
            self._refused.add(item.id)
            return
        self._refused.discard(item.id)
        if record.receipt:
            self._replayed.add(_receipt(record))
            self.receipts.add(_receipt(record))
        if item.status is Status.USABLE and self._came_in_vain(record):
            return

        new = old
        match effect_of(item, old):
            case Effect.TAKE if _is_a_mere_mention(item, old, route):
                if _content_digest(item) != old.content_digest:
                    self._skip(record, "is judged as stored; send corrections as items")
            case Effect.TAKE:
                new = self._taken(record, old, route)
            case Effect.TAKE_IF_RELEASED if _is_released(item, old):
                new = self._taken(record, old, route)
            case Effect.TAKE_IF_RELEASED:
                new = _noted(item, old)
                self._skip(
                    record,
                    "stays withheld until a later version, or new text marked usable",
                )
            case Effect.HIDE:
                new = self._hidden(record, old)
            case Effect.STAY_HIDDEN:
                self._skip(record, "stays canceled until it comes in a later version")
            case Effect.STALE if item.status is not Status.USABLE:
                self._skip(record, "has a later revision than this takedown, which is ignored")
        if new is not old:
            self._show(new)

    def _fault(self, item: Item, old: ItemState) -> str | None:
        if item.source and old.source and item.source != old.source:
            return f"the id {item.id!r} belongs to the source {old.source!r}, not {item.source!r}"
        if item.parent in self._refused:
            return f"it came inside {item.parent!r}, which was refused"
        return None

    def _came_in_vain(self, record: Record) -> bool:
        """Whether it is nested in a delivery that was not taken."""
        if not (container := record.inside):
            return False
        known = self._state(container.id)
        is_stale = known is not None and order_of(container, known) is Order.EARLIER
        return is_stale or container.id not in self._holders[record.item.id]

    def _skip(self, record: Record, fate: str) -> None:
        self.skips.append(Skip(record.origin, f"the item {record.item.id!r} {fate}"))

    def _hidden(self, record: Record, old: ItemState) -> ItemState:
        item = record.item
        if item.id not in self.states:
            self._skip(record, "is not stored; its takedown is kept, in case it comes")
        meant = latest_meant(item)
        new = replace(_noted(item, old), status=item.status)
        if new == old:
            return old
        at = max(self._now, old.updated or 0) if meant is None else min(meant, self._now)
        return replace(new, withdrawn_at=max(at, old.withdrawn_at or 0))

    def _taken(self, record: Record, old: ItemState, route: Route) -> ItemState:
        item = record.item
        if record.holds is not None:
            for dropped in self._held[item.id] - {*record.holds}:
                if (dropped, item.id) not in self.claims:
                    self._drop(dropped, item.id)
            for held in record.holds:
                self._hold(held, item.id)
        parent = item.parent if item.parent != item.id else None
        if parent:
            self._hold(item.id, parent)
            if not record.inside:
                self._claim(item, parent, old)
            # What is on show must not take its words from something hidden.
            is_on_show = self._visibility(old) is Visibility.LIVE
            if is_on_show and self._visibility_of(parent) is not Visibility.LIVE:
                if _content_digest(item) != old.content_digest:
                    self._skip(record, f"keeps its words, since {parent!r} is not on show")
                return old
        self.contents[item.id] = item
        route = old.route if old.digest and old.route is not Route.UNLISTED else route
        published, embargo = _seconds(item.published), _seconds(item.embargoed_until)
        # A date in the future must not hold a place in the index for ever.
        recency = min(filter(None, (published, max(old.received, embargo or 0))))
        return replace(
            _noted(item, old),
            kind=item.kind,
            url=item.url,
            route=route,
            status=Status.USABLE,
            withdrawn_at=None,
            embargoed_until=embargo,
            expires=_seconds(item.expires),
            parent=parent,
            came_alone=old.came_alone or not parent,
            digest=_digest(item.model_dump_json(exclude={"parent", "expires"})),
            content_digest=_content_digest(item),
            published=published,
            recency=_ARCHIVE_RECENCY + old.received if route is Route.ARCHIVE else recency,
        )

    def _hold(self, item: str, holder: str) -> None:
        self._holders[item].add(holder)
        self._held[holder].add(item)

    def _drop(self, item: str, holder: str) -> None:
        self._holders[item].discard(holder)
        self._held[holder].discard(item)
        self.claims.discard((item, holder))
        if (orphan := self.states.get(item)) and not (self._holders[item] or orphan.came_alone):
            # So that a purge of the holder still finds it.
            self.states[item] = replace(orphan, parent=holder)

    def _claim(self, item: Item, parent: str, old: ItemState) -> None:
        """A later revision corrects the parent that the item named. Any other adds one."""
        if order_of(item, old) is Order.LATER:
            for former in self._holders[item.id] - {parent}:
                if (item.id, former) in self.claims:
                    self._drop(item.id, former)
        self.claims.add((item.id, parent))

    def settle(self) -> None:
        """Work out who may be shown from the bottom up, so that no two can uphold each other."""
        for key, state in self.states.items():
            times = (state.embargoed_until, state.expires) if state.status is Status.USABLE else ()
            due = min((at for at in times if at and at > self._now), default=None)
            self.states[key] = replace(state, visibility=Visibility.WITHDRAWN, due=due)
        unsettled = dict.fromkeys(self.states)
        while unsettled:
            state = self.states[unsettled.popitem()[0]]
            if _SHOWN_LAST(self._visibility(state)) > _SHOWN_LAST(state.visibility):
                self._show(state)
                unsettled |= dict.fromkeys(self._held[state.id] & self.states.keys())

    def _show(self, item: ItemState) -> None:
        visibility = self._visibility(item)
        parent = None if visibility is Visibility.LIVE else item.parent
        self.states[item.id] = replace(item, visibility=visibility, parent=parent)

    def _visibility(self, item: ItemState) -> Visibility:
        """It lives while something live holds it, or if it came alone."""
        if item.status is not Status.USABLE or not item.digest:
            return Visibility.WITHDRAWN
        if item.expires and item.expires <= self._now:
            return Visibility.WITHDRAWN
        held = map(self._visibility_of, self._holders[item.id])
        best = max(held, key=_SHOWN_LAST, default=Visibility.WITHDRAWN)
        if not item.came_alone and best is not Visibility.LIVE:
            return best
        # Words that have only ever stood in an embargoed item wait for that one.
        source = self._state(item.parent) if item.parent else None
        until = max(item.embargoed_until or 0, (source and source.embargoed_until) or 0)
        return Visibility.EMBARGOED if until > self._now else Visibility.LIVE

    def _visibility_of(self, key: str) -> Visibility:
        return state.visibility if (state := self._state(key)) else Visibility.WAITING

    def _state(self, key: str) -> ItemState | None:
        return self.states.get(key) or self._outside.get(key)


def live_among(records: Iterable[Record]) -> tuple[dict[str, Item], Deliveries]:
    """What an empty store would show after these records."""
    batch = Deliveries.apply(None, [(record, Route.NEWS) for record in records])
    return {key: item for key, item in batch.contents.items() if batch.states[key].is_live}, batch


def _is_a_mere_mention(item: Item, old: ItemState, route: Route) -> bool:
    """A pair's message has no order with the items' own, so its text may be from before them."""
    is_listed = bool(old.digest) and old.route is not Route.UNLISTED
    return route is Route.UNLISTED and is_listed and order_of(item, old) is Order.UNORDERED


def _is_released(item: Item, old: ItemState) -> bool:
    is_changed = old.content_digest not in ("", _content_digest(item))
    return is_changed and "status" in item.model_fields_set


def _noted(item: Item, old: ItemState) -> ItemState:
    """With what later deliveries will be compared to."""
    has_words = bool(item.title or item.text)
    updated = _seconds(item.updated)
    is_takedown = item.status is not Status.USABLE
    return replace(
        old,
        source=old.source or item.source,
        version=item.version or old.version,
        updated=max(updated, old.updated or 0)
        if updated and is_takedown
        else updated or old.updated,
        content_digest=old.content_digest or (_content_digest(item) if has_words else ""),
    )


def _receipt(record: Record) -> tuple[str, str]:
    return record.item.id, _digest(record.receipt or "")


def _content_digest(item: Item) -> str:
    return _digest(item.model_dump_json(include=_JUDGED))


def _seconds(moment: datetime | None) -> float | None:
    return moment.timestamp() if moment else None


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=10).hexdigest()
