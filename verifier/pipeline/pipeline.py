"""Runs batches against a store that other processes may be writing to."""

import gc
import logging
import time
from collections.abc import Sequence

from verifier.engine import Engine
from verifier.errors import VerifierError
from verifier.model.decision import Decision
from verifier.pipeline.batch import Release, Request, Result
from verifier.pipeline.bench import Bench
from verifier.pipeline.docket import Docket
from verifier.pipeline.plan import Plan
from verifier.pipeline.queries import live_standing
from verifier.pipeline.window import Window
from verifier.readers import Refusal
from verifier.store import Session, Store, StoreUnavailableError
from verifier.store.items import Shelf

_RELEASES_AT_ONCE = 50

log = logging.getLogger(__name__)


class Pipeline:
    """Not for sharing between threads. `shelf` ARCHIVE makes it a backfill, paired among itself."""

    def __init__(
        self,
        store: Store,
        engine: Engine,
        index_size: int,
        shelf: Shelf = Shelf.NEWS,
        quiet: bool = False,
    ) -> None:
        self.store = store
        self.engine = engine
        self.seconds_under_lock = 0.0
        self._shelf = shelf
        self._quiet = quiet
        self._unreleasable: set[str] = set()
        shelves = [shelf] if shelf is Shelf.ARCHIVE else [Shelf.NEWS, Shelf.ARCHIVE]
        with store.reading() as session:
            self.window = Window(session, engine.analyzer, index_size, shelves)

    def process(self, requests: Sequence[Request]) -> Result:
        """Commit the requests. One that fails is refused alone; an outage raises."""
        # The last batch's plan refers to itself and holds large arrays; this is the cheap moment.
        gc.collect(1)
        try:
            return self._commit(requests) or self.process(requests)
        except (StoreUnavailableError, MemoryError):
            raise
        except Exception as error:
            if len(requests) == 1:
                log.debug("%s failed", requests[0].origin, exc_info=True)
                cause = str(error) if isinstance(error, VerifierError) else f"it caused {error!r}"
                return Result(refusals=[Refusal(requests[0].origin, cause)])
            if not requests:
                raise
        result = self.process(requests[: len(requests) // 2])
        result.extend(self.process(requests[len(requests) // 2 :]))
        return result

    def _commit(self, requests: Sequence[Request]) -> Result | None:
        """Plan without the lock; under it, plan again only for what others have written since.

        None means that other weights or knowledge came into force meanwhile.
        """
        window = self.window
        with self.store.reading() as reader:
            bench = self.bench(reader)
            plan = Plan(reader, bench, requests, self._shelf)
            if plan.is_empty:
                window.index.trim()
                return Result(refusals=plan.refusals)
            with self.store.writing() as writer:
                locked = time.perf_counter()
                if writer.log.head() != window.seq:
                    if writer.versions.active() != self.engine.versions:
                        return None
                    bench.forget(window.catch_up(writer))
                    plan = Plan(writer, bench, requests, self._shelf)
                result = plan.write(writer, quiet=self._quiet)
                head = writer.log.head()
        self.seconds_under_lock += time.perf_counter() - locked
        window.committed(head, plan.profiles.values(), (standing.id for standing in result.changed))
        return result

    def bench(self, session: Session) -> Bench:
        """Catch up with the store, and forget any batch that was never committed."""
        self.window.stage(session, [], [])
        self.window.catch_up(session)
        self.engine = self.engine.current(session)
        self.window.use(self.engine.analyzer)
        return Bench(self.window, self.engine.chain)

    def release_due(self) -> Result:
        """Pair the items whose embargo has run out. Call it now and then."""
        result = Result()
        while self._shelf is Shelf.NEWS:
            with self.store.reading() as session:
                due = session.items.due(time.time(), _RELEASES_AT_ONCE + len(self._unreleasable))
            if not (
                releases := [Release(key, key) for key in due if key not in self._unreleasable]
            ):
                break
            result.extend(self.process(releases))
            self._unreleasable.update(refusal.origin for refusal in result.refusals)
        return result

    def judge(self, seed: str, candidate: str) -> Decision:
        """A fresh decision on two stored items, which is not kept."""
        with self.store.reading() as session:
            standings = {key: live_standing(session, key) for key in (seed, candidate)}
            docket = Docket(session, self.bench(session), standings)
            return docket.weigh([(seed, candidate)], as_given=True)[0]
