"""An item's way from a record to its decisions, beside any number of other writers.

Items are committed first and judged afterwards, so each finds all that came before it, and only
placing them in stories needs the write lock. Whatever a crash leaves unjudged, others finish.
"""

import logging
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from verifier.editorial.verdicts import give_verdict
from verifier.engine import Engine
from verifier.errors import VerifierError
from verifier.lifecycle.deliveries import Deliveries
from verifier.lifecycle.recording import record
from verifier.model.decision import Decision
from verifier.model.events import Event
from verifier.model.item import Item
from verifier.model.profile import Gate, Profile
from verifier.readers import Record, Refusal
from verifier.requests import PairRequest, Request, Result, Revisit, VerdictRequest
from verifier.retrieval import sagas
from verifier.retrieval.index import Index
from verifier.retrieval.pairing import Pairing
from verifier.retrieval.recent import RecentItems
from verifier.serving.items import not_shown, shown
from verifier.serving.publishing import publish
from verifier.serving.quiet import quiet_unless_known
from verifier.store import Session, Store, StoreUnavailableError
from verifier.store.items import ItemState, Route
from verifier.store.log import Quiet, never
from verifier.stories.draft import StoryDraft
from verifier.stories.placement import Scores, place_all

_LEFT_OVER_AFTER_SECONDS = 60
_TENDED_AT_ONCE = 64

log = logging.getLogger(__name__)


class _Judged(NamedTuple):
    """`doubted` are earlier items that a newcomer has made the chain think again about."""

    items: list[ItemState]
    decisions: list[Decision]
    doubted: set[str]
    draft: StoryDraft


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
        days = None if route is Route.ARCHIVE else engine.settings.index_days
        self.recent = RecentItems(Index(index_size, days), routes, engine.analyzer)
        self._route = route
        self._quiet = quiet
        with store.reading() as session:
            self.recent.catch_up(session)
        self.recent.trim()
        self._head_at_last_look = self.recent.follower.seq
        self._next_look = time.monotonic()
        self._to_reread: list[str] = []

    def prepare_to_serve(self) -> None:
        """Load now what would otherwise hold up the first item that needs it."""
        self.engine.analyzer.prepare_to_serve()
        with self.store.reading() as session:
            self.recent.load_older(session)

    def process(self, requests: Sequence[Request], upcoming: Sequence[Record] = ()) -> Result:
        """A request that fails is refused alone. After an outage, send the same again.

        While these are judged, helpers may analyse the `upcoming`, which the next call will bring.
        """
        try:
            result, origins = self._accept(requests, self._to_read_ahead(upcoming))
            given = [request for request in requests if isinstance(request, PairRequest)]
            result.extend(self._judge(origins, given))
            for request in requests:
                if isinstance(request, VerdictRequest):
                    result.events += self._take_verdict(request)
            return result
        except (StoreUnavailableError, MemoryError):
            raise
        except Exception as error:
            if not requests:
                raise
            if len(requests) == 1:
                log.debug("%s failed", requests[0].origin, exc_info=True)
                cause = str(error) if isinstance(error, VerifierError) else f"it caused {error!r}"
                return Result(refusals=[Refusal(requests[0].origin, cause)])
        result = self.process(requests[: len(requests) // 2])
        result.extend(self.process(requests[len(requests) // 2 :]))
        return result

    def tend(self) -> Result:
        """Lift embargoes, end what has expired, and judge what others left. Call it often."""
        with self.store.reading() as session:
            ids = session.items.due(time.time()) if self._route is Route.NEWS else []
            waiting: list[ItemState] = []
            if time.monotonic() >= self._next_look:
                routes = {self._route, Route.UNLISTED}
                ids += session.items.unjudged(self._head_at_last_look, routes)
                waiting = session.items.gated([Gate.AWAITING_MODEL], routes)
                self._head_at_last_look = session.log.head()
                self._next_look = time.monotonic() + _LEFT_OVER_AFTER_SECONDS
        if waiting and self.engine.analyzer.has_multilingual_model():
            self._to_reread = [item.id for item in waiting]
        result = Result()
        for start in range(0, len(ids), _TENDED_AT_ONCE):
            result.extend(self.process(list(map(Revisit, ids[start : start + _TENDED_AT_ONCE]))))
        # A long wait leaves many, which must not hold up the news.
        part, self._to_reread = self._to_reread[:_TENDED_AT_ONCE], self._to_reread[_TENDED_AT_ONCE:]
        result.extend(
            self.process([Revisit(key, reread=True) for key in part]) if part else Result()
        )
        return result

    def tend_fully(self) -> Result:
        """For a process that is about to end."""
        result = self.tend()
        while self._to_reread:
            result.extend(self.tend())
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

    def _accept(
        self, requests: Sequence[Request], upcoming: Sequence[Item]
    ) -> tuple[Result, dict[str, str]]:
        """Analyse what is new, and commit it. Also returns the origin of each item concerned."""
        records = [(request, self._route) for request in requests if isinstance(request, Record)]
        for request in requests:
            if isinstance(request, PairRequest):
                records += ((inline, Route.UNLISTED) for inline in request.inline)
        due = [request for request in requests if isinstance(request, Revisit)]
        profiles: dict[str, Profile] = {}
        while True:
            with self.store.reading() as session:
                batch = Deliveries.apply(session, records, due)
                if batch.is_empty:
                    return Result(refusals=batch.refusals, skips=batch.skips), batch.origins
                self._use_versions_in_force(session)
                unread = _unread(session, batch, profiles)
            profiles |= self.recent.analyze(unread, batch.changed, upcoming)
            with self._locked() as session:
                # Another writer may have changed what the same deliveries mean.
                batch = Deliveries.apply(session, records, due)
                if not _unread(session, batch, profiles):
                    is_quiet = self._quiet_for(session, batch.states)
                    return record(session, batch, profiles, is_quiet), batch.origins

    def _to_read_ahead(self, records: Sequence[Record]) -> list[Item]:
        """Whatever fails here fails again in its turn, and is refused then."""
        if records and self.recent.pool.helpers:
            with suppress(Exception), self.store.reading() as session:
                batch = Deliveries.apply(session, [(record, self._route) for record in records])
                return _unread(session, batch, {})
        return []

    def _judge(self, origins: dict[str, str], given: Sequence[PairRequest]) -> Result:
        """Search and judge, without the lock."""
        with self.store.reading() as session:
            pairing = self.pairing(session)
            items = _unjudged(session, origins)
            pairing.pair_up(items)
            doubted = pairing.look_again(items)
            refusals = [r for request in given for r in _judge_given(session, pairing, request)]
            failed = {key: cause for key, cause in pairing.failures.items() if key in origins}
            refusals += (Refusal(origins[key], cause) for key, cause in failed.items())
            items = [item for item in items if item.id not in failed]
            # A rehearsal, which judges the further pairs that placing them will ask about.
            scores = Scores(pairing.margins, pairing.same_text, pairing.judge)
            draft = place_all(items, scores, StoryDraft(session, items), doubted)
        self.recent.trim()
        named = {*doubted, *(item.id for item in items), *(request.seed for request in given)}
        new = [d for d in pairing.decisions.values() if d.seed in named or d.candidate in named]
        judged = _Judged(items, new, doubted, draft)
        events = self._place(pairing, judged, origins) if items or new else []
        if events is None:
            return self._judge(origins, given)
        return Result(events=events + self._thread(pairing, items), refusals=refusals)

    def _place(self, pairing: Pairing, judged: _Judged, ids: Iterable[str]) -> list[Event] | None:
        """Place and publish. None, if other weights or knowledge have come into force meanwhile."""
        items, new, doubted, draft = judged
        with self._locked() as session:
            if session.versions.active() != self.engine.versions:
                return None
            if session.log.head() != self.recent.follower.seq:
                new = pairing.still_good(session, new)
                waiting = _unjudged(session, (item.id for item in items))
                items = list(filter(pairing.is_unchanged, waiting))
                scores = Scores(pairing.margins_now(session, items), pairing.same_text)
                doubted &= {end for d in new for end in (d.seed, d.candidate)}
                draft = place_all(items, scores, StoryDraft(session, items), doubted)
            session.items.mark_judged(item.id for item in items)
            return commit(session, pairing, draft, new, items, self._quiet_for(session, ids))

    def _thread(self, pairing: Pairing, items: Sequence[ItemState]) -> list[Event]:
        """Join the items' stories to the sagas that they continue."""
        with self.store.reading() as session:
            joins = sagas.find_joins(session, pairing.reading(session), items)
        if not joins:
            return []
        with self._locked() as session:
            return sagas.join(session, joins, self._quiet_for(session, ()))

    def _take_verdict(self, asked: VerdictRequest) -> list[Event]:
        with self._locked() as session:
            pair = asked.seed, asked.candidate
            return give_verdict(session, asked.editor, *pair, asked.verdict, asked.at)

    def _use_versions_in_force(self, session: Session) -> None:
        self.engine = self.engine.current(session)
        self.recent.analyzer = self.engine.analyzer

    def _quiet_for(self, session: Session, ids: Iterable[str]) -> Quiet:
        return quiet_unless_known(session, ids) if self._quiet else never

    @contextmanager
    def _locked(self) -> Iterator[Session]:
        with self.store.writing() as session:
            started = time.perf_counter()
            yield session
        self.seconds_under_lock += time.perf_counter() - started


def commit(
    session: Session,
    pairing: Pairing,
    draft: StoryDraft,
    decisions: Sequence[Decision],
    items: Iterable[ItemState],
    is_quiet: Quiet,
) -> list[Event]:
    """Under the lock: keep what the chain measured, and publish what follows from it."""
    pairing.save_rebuilt(session)
    events, moved = draft.write(session, pairing.chain.label, is_quiet)
    changed = [*moved, *(item.id for item in items)]
    return events + publish(session, changed, decisions, draft.merged, is_quiet)


def _unread(session: Session, batch: Deliveries, profiles: dict[str, Profile]) -> list[Item]:
    """Hidden items are not analysed until they may be shown."""
    live = [item for item in batch.changed if item.is_live]
    items = {item.id: batch.contents[item.id] for item in live if item.id in batch.contents}
    items |= session.documents.items(
        s.id for s in live if batch.is_entering(s) and s.id not in items
    )
    return [
        item for key, item in items.items() if key not in profiles or profiles[key].item != item
    ]


def _unjudged(session: Session, ids: Iterable[str]) -> list[ItemState]:
    items = (item for item in session.items.get(ids).values() if item.unjudged and item.is_live)
    return sorted(items, key=lambda item: item.unjudged or 0)


def _judge_given(session: Session, pairing: Pairing, request: PairRequest) -> list[Refusal]:
    """A pair that has been measured keeps its decision."""
    seed, named = request.seed, [request.seed, *request.candidates]
    done = {link.other_than(seed) for link in session.decisions.links_of([seed]) if link.measured}
    pairing.judge(((seed, key) for key in named if key not in done and key != seed), as_given=True)
    live = {key for key, item in session.items.get(named).items() if item.is_live}
    causes = [pairing.failures.get(key) if key in live else str(not_shown(key)) for key in named]
    return [Refusal(request.origin, cause) for cause in causes if cause]
