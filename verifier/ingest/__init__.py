"""An item's way from a record to its decisions, beside any number of other writers.

Items are committed first and judged afterwards, so each finds all that came before it, and only
placing them in stories needs the write lock. Whatever a crash leaves unjudged, others finish.
"""

import logging
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress

from verifier.editorial.verdicts import give_verdict
from verifier.engine import Engine
from verifier.errors import VerifierError
from verifier.ingest.committing import Judged, brought_up_to_date, commit, unjudged
from verifier.ingest.picture_desk import PictureDesk
from verifier.ingest.renewal import Renewal
from verifier.ingest.tending import Tending
from verifier.lifecycle.deliveries import Deliveries
from verifier.lifecycle.recording import record, unread
from verifier.model.decision import Decision
from verifier.model.item import Item
from verifier.model.profile import Profile
from verifier.readers import Record, Refusal
from verifier.requests import PairRequest, Request, Result, Revisit, VerdictRequest
from verifier.retrieval.index import Index
from verifier.retrieval.pairing import Pairing
from verifier.retrieval.recent import RecentItems
from verifier.retrieval.second_look import look_again
from verifier.retrieval.walking import pair_up
from verifier.serving.items import not_shown, shown
from verifier.serving.quiet import quiet_unless_known
from verifier.store import Session, Store, StoreUnavailableError
from verifier.store.items import Route
from verifier.store.log import Quiet, never
from verifier.stories.draft import StoryDraft
from verifier.stories.pictures import unmet_pictures
from verifier.stories.placement import Scores, place_all
from verifier.stories.threads import ThreadDraft

_HARMLESS = Item(id="harmless", title="Library opens", text="A new library opened on Monday.")

log = logging.getLogger(__name__)


class OwnFaultError(VerifierError):
    """Even a harmless item fails, so no item is to blame."""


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
        self._tending = Tending(store, route, self.recent.follower.seq)
        self.renewal = Renewal(store, self.recent)
        self.picture_desk = PictureDesk(store, engine.settings)

    def prepare_to_serve(self) -> None:
        """Load now what would otherwise hold up the first item that needs it."""
        self.engine.analyzer.prepare_to_serve()
        self.picture_desk.downloads_in_background = True
        with self.store.reading() as session:
            self.recent.load_older(session)

    def process(self, requests: Sequence[Request], upcoming: Sequence[Record] = ()) -> Result:
        """A request that fails is refused alone. After an outage, send the same again.

        While these are judged, helpers may analyse the `upcoming`, which the next call will bring.
        """
        try:
            result, origins = self._accept(requests, self._to_read_ahead(upcoming))
            result.extend(self._judge(origins, [r for r in requests if isinstance(r, PairRequest)]))
            for asked in (request for request in requests if isinstance(request, VerdictRequest)):
                with self._locked() as session:
                    said = asked.editor, asked.seed, asked.candidate, asked.verdict, asked.at
                    result.events += give_verdict(session, *said)
            return result
        except (StoreUnavailableError, OwnFaultError, MemoryError):
            raise
        except Exception as error:
            if not requests:
                raise
            if len(requests) == 1:
                return Result(refusals=[Refusal(requests[0].origin, self._cause_of(error))])
        result = self.process(requests[: len(requests) // 2])
        result.extend(self.process(requests[len(requests) // 2 :]))
        return result

    def tend(self, *, fully: bool = False) -> Result:
        """Lift embargoes, end what has expired, and judge what others left. Call it often."""
        result = Result()
        self.renewal.step()
        while self.picture_desk.step() and fully:
            pass
        while True:
            for batch in self._tending.batches(self.engine.analyzer):
                result.extend(self.process(batch))
            if not (fully and self._tending.backlog):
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
        self.recent.catch_up(session)
        self._use_versions_in_force(session)
        return Pairing(session, self.recent, self.engine.chain)

    def _accept(
        self, requests: Sequence[Request], upcoming: Sequence[Item]
    ) -> tuple[Result, dict[str, str]]:
        """Analyse what is new, and commit it. Also returns the origin of each item concerned."""
        delivered = self.picture_desk.prepared([r for r in requests if isinstance(r, Record)])
        records = [(each, self._route) for each in delivered]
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
                items = unread(session, batch, profiles)
            profiles |= self.recent.analyze(items, batch.changed, upcoming)
            with self._locked() as session:
                # Another writer may have changed what the same deliveries mean.
                batch = Deliveries.apply(session, records, due)
                if not unread(session, batch, profiles):
                    is_quiet = self._quiet_for(session, batch.states)
                    return record(session, batch, profiles, is_quiet), batch.origins

    def _judge(self, origins: dict[str, str], given: Sequence[PairRequest]) -> Result:
        with self.store.reading() as session:
            pairing = self.pairing(session)
            weights, items = pairing.chain.weights, unjudged(session, origins)
            # 1. Judge each item with its candidates, and with those that a request names.
            pair_up(pairing, items)
            doubted = look_again(pairing, items)
            refusals = [r for request in given for r in _judge_given(session, pairing, request)]
            failed = {key: cause for key, cause in pairing.failures.items() if key in origins}
            refusals += (Refusal(origins[key], cause) for key, cause in failed.items())
            items = [item for item in items if item.id not in failed]
            # 2. Draft the stories, and judge the further pairs that they call for.
            scores = Scores(weights.stories, pairing.margins, pairing.same_text, pairing.judge)
            draft = place_all(items, scores, StoryDraft(session, items), doubted)
            named = {*doubted, *(item.id for item in items), *(request.seed for request in given)}
            pictures = list(unmet_pictures(session, draft, scores, weights.search)) if items else []
            pairing.judge(pictures)
            named.update(picture for _, picture in pictures)
            # 3. Draft the threads.
            threads = ThreadDraft(session, draft, pairing.sides, weights.threads)
            joins = threads.find_joins(items, pairing.margins)
        if failed:
            self._check_own_health()
        self.recent.trim()
        new = [d for d in pairing.decisions.values() if d.seed in named or d.candidate in named]
        if not (items or new):
            return Result(refusals=refusals)
        # 4. Commit it all, unless other weights or knowledge have come into force meanwhile.
        with self._locked() as session:
            is_as_read = session.log.head() == self.recent.follower.seq
            if is_as_read or session.versions.active() == self.engine.versions:
                judged = Judged(items, new, draft, frozenset(doubted), joins)
                judged = brought_up_to_date(session, pairing, judged)
                events = commit(session, pairing, judged, self._quiet_for(session, origins))
                return Result(events=events, refusals=refusals)
        return self._judge(origins, given)

    def _to_read_ahead(self, records: Sequence[Record]) -> list[Item]:
        """Whatever fails here fails again in its turn, and is refused then."""
        if records and self.recent.pool.helpers:
            with suppress(Exception), self.store.reading() as session:
                batch = Deliveries.apply(session, [(record, self._route) for record in records])
                return unread(session, batch, {})
        return []

    def _cause_of(self, error: Exception) -> str:
        if isinstance(error, VerifierError):
            return str(error)
        log.debug("A request failed", exc_info=error)
        self._check_own_health()
        return f"it caused {error!r}"

    def _check_own_health(self) -> None:
        """Before an item is blamed, a harmless one is stored, analysed and judged as a trial."""
        try:
            profiles = self.recent.analyze([_HARMLESS], ())
            with self.store.rehearsing() as session:
                trial = Deliveries.apply(None, [(Record("", _HARMLESS), Route.NEWS)])
                record(session, trial, profiles)
            self.judge(_HARMLESS, _HARMLESS)
            self._judge({}, ())
        except StoreUnavailableError:
            raise
        except Exception as error:
            raise OwnFaultError(
                f"The verifier itself has a fault, and no item: {error!r}"
            ) from error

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


def _judge_given(session: Session, pairing: Pairing, request: PairRequest) -> list[Refusal]:
    """A pair that has been measured keeps its decision."""
    seed, named = request.seed, [request.seed, *request.candidates]
    done = {link.other_than(seed) for link in session.decisions.links_of([seed]) if link.measured}
    pairing.judge(((seed, key) for key in named if key not in done and key != seed), as_given=True)
    live = {key for key, item in session.items.get(named).items() if item.is_live}
    causes = [pairing.failures.get(key) if key in live else str(not_shown(key)) for key in named]
    return [Refusal(request.origin, cause) for cause in causes if cause]
