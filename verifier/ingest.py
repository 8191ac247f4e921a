"""An item's way from a record to its decisions, beside any number of other writers.

Items are committed first and judged afterwards, so each finds all that came before it, and only
placing them in stories needs the write lock. Whatever a crash leaves unjudged, others finish.
"""

import logging
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from verifier.editorial.verdicts import give_verdict
from verifier.engine import Engine
from verifier.errors import VerifierError
from verifier.lifecycle.deliveries import Deliveries, Delivery
from verifier.lifecycle.recording import record
from verifier.model.decision import Decision
from verifier.model.events import Event
from verifier.model.item import Item
from verifier.model.profile import Profile
from verifier.readers import Record, Refusal
from verifier.requests import PairRequest, Request, Result, VerdictRequest
from verifier.retrieval.follower import Follower
from verifier.retrieval.pairing import Pairing
from verifier.retrieval.recent import RecentItems
from verifier.serving.items import not_shown, shown
from verifier.serving.publishing import publish
from verifier.store import Session, Store, StoreUnavailableError
from verifier.store.items import ItemState, Route
from verifier.stories.draft import StoryDraft
from verifier.stories.placement import Scores, place_all

_LEFT_OVER_AFTER_SECONDS = 60
_TENDED_AT_ONCE = 64

log = logging.getLogger(__name__)


class Ingest:
    """Not for sharing between threads. `route` ARCHIVE makes it a backfill, paired among itself."""

    def __init__(
        self,
        store: Store,
        engine: Engine,
        index_size: int,
        route: Route = Route.NEWS,
        quiet: bool = False,
    ) -> None:
        self.store = store
        self.engine = engine
        self.seconds_under_lock = 0.0
        routes = [route] if route is Route.ARCHIVE else [Route.NEWS, Route.ARCHIVE]
        self.recent = RecentItems(Follower(index_size, routes), engine.analyzer, index_size)
        self._route = route
        self._quiet = quiet
        self._given_up: set[str] = set()
        with store.reading() as session:
            self.recent.catch_up(session)
        self.recent.trim()
        self._last_look = -_LEFT_OVER_AFTER_SECONDS + time.monotonic(), self.recent.follower.seq

    def process(self, requests: Sequence[Request]) -> Result:
        """A request that fails is refused alone. After an outage, send the same again."""
        given = [request for request in requests if isinstance(request, PairRequest)]
        deliveries = [(r, self._route) for r in requests if isinstance(r, Record)]
        deliveries += [(inline, Route.UNLISTED) for request in given for inline in request.inline]

        result = self._accept_all_sound(deliveries)
        origins = {item.id: item.id for item in result.changed}
        origins |= {delivered.item.id: delivered.origin for delivered, _ in deliveries}
        result.extend(self._judge(origins, given))
        for request in requests:
            if isinstance(request, VerdictRequest):
                result.extend(self._take_verdict(request))
        return result

    def tend(self) -> Result:
        """Lift embargoes, end what has expired, and judge what others left. Call it often."""
        result, (looked_at, head_then) = Result(), self._last_look
        with self.store.reading() as session:
            due = session.items.due(time.time()) if self._route is Route.NEWS else []
            left = []
            if time.monotonic() >= looked_at + _LEFT_OVER_AFTER_SECONDS:
                routes = {self._route, Route.UNLISTED}
                left = session.items.unjudged(head_then, list(routes))
                self._last_look = time.monotonic(), session.log.head()
        ids = [key for key in dict.fromkeys(left + due) if key not in self._given_up]
        for start in range(0, len(ids), _TENDED_AT_ONCE):
            part = ids[start : start + _TENDED_AT_ONCE]
            result.extend(accepted := self._accept((), due=part))
            result.extend(self._judge({k: k for k in (*part, *(s.id for s in accepted.changed))}))
        self._given_up.update(refusal.origin for refusal in result.refusals)
        return result

    def judge(self, seed: str | Item, candidate: str | Item) -> Decision:
        """A fresh decision on two items, stored or not, by the chain alone. Nothing is kept."""
        with self.store.reading() as session:
            pairing = self.pairing(session)

            def profile(item: str | Item) -> Profile:
                if isinstance(item, Item):
                    return self.engine.analyzer.analyze([item], self.recent.furniture)[0]
                if side := pairing.sides([shown(session, item).id]).get(item):
                    return side.profile
                raise not_shown(item)

            return pairing.judge_alone(profile(seed), profile(candidate))

    def pairing(self, session: Session) -> Pairing:
        """Caught up with the store: its items, and the weights and knowledge in force."""
        self._use_versions_in_force(session)
        self.recent.catch_up(session)
        return Pairing(session, self.recent, self.engine.chain)

    def _accept(self, deliveries: Sequence[Delivery], due: Sequence[str] = ()) -> Result:
        """Step 1: analyse what is new, and commit it. Takedowns take effect here."""
        profiles: dict[str, Profile] = {}
        while True:
            with self.store.reading() as session:
                batch = Deliveries.apply(session, deliveries, due)
                if batch.is_empty:
                    return Result(refusals=batch.refusals, skips=batch.skips)
                self._use_versions_in_force(session)
                unread = _unread(session, batch, profiles)
            profiles |= self.recent.analyze(unread, batch.changed)
            with self._locked() as session:
                batch = Deliveries.apply(session, deliveries, due)
                # Another writer may have changed what the same deliveries mean.
                if not _unread(session, batch, profiles):
                    live = {
                        s.id: profiles[s.id]
                        for s in batch.changed
                        if s.is_live and s.id in profiles
                    }
                    return record(session, batch, live, self._is_quiet)

    def _judge(self, origins: dict[str, str], given: Sequence[PairRequest] = ()) -> Result:
        """Step 2: search and judge without the lock. Step 3: place and publish under it."""
        with self.store.reading() as session:
            pairing = self.pairing(session)
            items = _unjudged(session, origins)
            indexed = filter(self.recent.follower.admits, items)
            self.recent.take_in(session, [s for s in indexed if s.id not in self.recent.index])
            pairing.pair_up(items)
            refusals = [r for request in given for r in _judge_given(session, pairing, request)]
            asked = {*pairing.decisions}
            refusals += [
                Refusal(origins[k], why) for k, why in pairing.failures.items() if k in origins
            ]
            items = [item for item in items if item.id not in pairing.failures]
            # A rehearsal, which judges the further pairs that placing them will ask about.
            scores = Scores(pairing.margins, pairing.same_text, pairing.judge)
            draft = place_all(_listed(items), scores, StoryDraft(session, items))
        self.recent.trim()
        if not (items or asked):
            return Result(refusals=refusals)

        ours = {item.id for item in items}
        new = [
            d for d in pairing.decisions.values() if d.id in asked or ours & {d.seed, d.candidate}
        ]
        with self._locked() as session:
            if session.log.head() != self.recent.follower.seq:
                new = pairing.still_good(session, new)
                items = [s for s in _unjudged(session, ours) if pairing.is_unchanged(s)]
                scores = Scores(pairing.margins_now(session, items), pairing.same_text)
                draft = place_all(_listed(items), scores, StoryDraft(session, items))
            if session.versions.active() == self.engine.versions:
                return Result([], self.commit(session, pairing, draft, new, items), refusals)
        return self._judge(origins, given)  # Other weights or knowledge came into force meanwhile.

    def commit(
        self,
        session: Session,
        pairing: Pairing,
        draft: StoryDraft,
        decisions: Sequence[Decision],
        judged: Sequence[ItemState] = (),
        is_quiet: Callable[[Event], bool] | None = None,
    ) -> list[Event]:
        """Under the lock: keep what the chain measured, and publish what follows from it."""
        is_quiet = is_quiet or self._is_quiet
        now = session.items.get(profile.item.id for profile in pairing.rebuilt)
        session.documents.save(
            p for p in pairing.rebuilt if now[p.item.id].digest == pairing.states[p.item.id].digest
        )
        session.items.mark_judged(item.id for item in judged)
        events, moved = draft.write(session, pairing.chain.label, is_quiet)
        changed = [*moved, *(item.id for item in judged)]
        return events + publish(session, changed, decisions, draft.merged, is_quiet)

    def _accept_all_sound(self, deliveries: Sequence[Delivery]) -> Result:
        """Halve a batch that fails, down to the record that is to blame."""
        try:
            return self._accept(deliveries)
        except (StoreUnavailableError, MemoryError):
            raise
        except Exception as error:
            if len(deliveries) <= 1:
                log.debug("A record failed", exc_info=True)
                cause = str(error) if isinstance(error, VerifierError) else f"it caused {error!r}"
                return Result(refusals=[Refusal(deliveries[0][0].origin, cause)])
        result = self._accept_all_sound(deliveries[: len(deliveries) // 2])
        result.extend(self._accept_all_sound(deliveries[len(deliveries) // 2 :]))
        return result

    def _take_verdict(self, asked: VerdictRequest) -> Result:
        try:
            with self._locked() as session:
                pair = asked.seed, asked.candidate
                return Result(
                    events=give_verdict(session, asked.editor, *pair, asked.verdict, asked.at)
                )
        except StoreUnavailableError:
            raise
        except VerifierError as error:
            return Result(refusals=[Refusal(asked.origin, str(error))])

    def _use_versions_in_force(self, session: Session) -> None:
        self.engine = self.engine.current(session)
        self.recent.analyzer = self.engine.analyzer

    def _is_quiet(self, event: Event) -> bool:
        return self._quiet

    @contextmanager
    def _locked(self) -> Iterator[Session]:
        with self.store.writing() as session:
            started = time.perf_counter()
            yield session
        self.seconds_under_lock += time.perf_counter() - started


def _unread(session: Session, batch: Deliveries, profiles: dict[str, Profile]) -> list[Item]:
    """Hidden items are not analysed until they may be shown."""
    wanted = [
        s.id
        for s in batch.changed
        if batch.is_entering(s) or (s.is_live and s.id in batch.contents)
    ]
    items = (
        session.documents.items(key for key in wanted if key not in batch.contents) | batch.contents
    )
    return [
        items[k]
        for k in wanted
        if k in items and (k not in profiles or profiles[k].item != items[k])
    ]


def _unjudged(session: Session, ids: Iterable[str]) -> list[ItemState]:
    items = (item for item in session.items.get(ids).values() if item.unjudged and item.is_live)
    return sorted(items, key=lambda item: item.unjudged or 0)


def _listed(items: Iterable[ItemState]) -> list[ItemState]:
    return [item for item in items if item.is_searchable]


def _judge_given(session: Session, pairing: Pairing, request: PairRequest) -> list[Refusal]:
    """A pair that has been measured keeps its decision."""
    named = [request.seed, *request.candidates]
    live = {key for key, item in session.items.get(named).items() if item.is_live}
    measured = {
        k.other_than(request.seed) for k in session.decisions.links_of(named[:1]) if k.measured
    }
    pairs = [
        (request.seed, key) for key in request.candidates if key not in {*measured, request.seed}
    ]
    pairing.judge(pairs, as_given=True)
    causes = [pairing.failures.get(key) if key in live else str(not_shown(key)) for key in named]
    return [Refusal(request.origin, cause) for cause in causes if cause]
