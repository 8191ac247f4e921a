"""Which items hold which, and which of them may therefore be shown."""

import time
from collections import defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from verifier.store import Session
from verifier.store.items import ItemState, Visibility

_SHOWN_LAST = list(Visibility).index


class Holdings:
    """Some items in memory. `before` is what the store had, and `states` what it is to have."""

    def __init__(self, session: Session | None) -> None:
        self.before: dict[str, ItemState] = {}
        self.states: dict[str, ItemState] = {}
        self.holdings_before: set[tuple[str, str]] = set()
        # Holdings that the held item itself named, and that its holder therefore cannot drop.
        self.claims: set[tuple[str, str]] = set()
        self._session = session
        self._holders: dict[str, set[str]] = defaultdict(set)
        self._held: dict[str, set[str]] = defaultdict(set)
        self._outside: dict[str, ItemState] = {}
        self._taken_down: set[str] = set()
        self._now = time.time()

    @property
    def holdings(self) -> set[tuple[str, str]]:
        return {(item, holder) for item, holders in self._holders.items() for holder in holders}

    def settle(self) -> None:
        """Work out who may be shown, from all hidden, lest two that hold each other stay live."""
        self._find_taken_down_pictures()
        for key, state in self.states.items():
            times = () if state.is_taken_down else (state.embargoed_until, state.expires)
            due = min((at for at in times if at and at > self._now), default=None)
            self.states[key] = replace(state, visibility=Visibility.WITHDRAWN, due=due)
        unsettled = dict.fromkeys(self.states)
        while unsettled:
            state = self.states[unsettled.popitem()[0]]
            if _SHOWN_LAST(self._visibility(state)) > _SHOWN_LAST(state.visibility):
                self._show(state)
                unsettled |= dict.fromkeys(self._held[state.id] & self.states.keys())

    def _load(self, ids: Iterable[str], holders: Iterable[str] = ()) -> None:
        """These items and all that they hold, to change; and their holders, only to consult."""
        if not (session := self._session):
            return
        touched = session.items.with_contents(ids) - self.states.keys()
        found = session.items.get(touched)
        self.before |= found
        self.states |= sorted(found.items(), key=lambda each: each[1].received)
        self.holdings_before |= (holdings := session.items.holders(touched))
        self.claims |= session.items.holders(dict(holdings), only_claimed=True)
        for item, holder in holdings:
            self._hold(item, holder)
        self._outside |= session.items.get({*holders, *(by for _, by in holdings)} - touched)

    def _find_taken_down_pictures(self) -> None:
        """One that is taken down, or put back, takes along all others at its addresses."""
        stored: list[ItemState] = []
        if session := self._session:
            if turned := _taken_down(self.before.values()) ^ _taken_down(self.states.values()):
                self._load(picture.id for picture in session.items.pictures_at(turned))
            addresses = (key for state in self.states.values() for key in state.addresses)
            stored = [p for p in session.items.pictures_at(addresses) if p.id not in self.states]
        self._taken_down = _taken_down([*stored, *self.states.values()])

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

    def _show(self, item: ItemState) -> None:
        visibility = self._visibility(item)
        parent = None if visibility is Visibility.LIVE else item.parent
        self.states[item.id] = replace(item, visibility=visibility, parent=parent)

    def _visibility(self, item: ItemState) -> Visibility:
        """It lives while something live holds it, or if it came alone."""
        if item.is_taken_down or not item.digest or item.addresses & self._taken_down:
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

    def _visibility_of(self, holder: str) -> Visibility:
        if not (state := self._state(holder)):
            return Visibility.WAITING
        return Visibility.LIVE if state.is_package and not state.is_taken_down else state.visibility

    def _state(self, key: str) -> ItemState | None:
        return self.states.get(key) or self._outside.get(key)


def _taken_down(states: Iterable[ItemState]) -> set[str]:
    return {key for state in states if state.is_taken_down for key in state.addresses}
