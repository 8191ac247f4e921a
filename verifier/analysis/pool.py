"""Shares the analysis of large batches with helper processes, one for each spare core."""

import gc
import logging
import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Sequence
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from functools import lru_cache

from verifier.analysis.analyzer import Analyzer, Job
from verifier.model.profile import Profile

# Analysis is about two thirds of the work, so more would only wait for the rest.
_MOST_HELPERS = 3
# A helper takes seconds to start.
_WORTH_STARTING_FOR = 256
_JOBS_AT_ONCE = 16

log = logging.getLogger(__name__)


def spare_cores() -> int:
    from joblib import cpu_count  # It knows a container's quota, as the standard library does not.

    return min(int(cpu_count()) - 1, _MOST_HELPERS)


class _Helpers:
    """Work waits in a pool of threads, since a pool of processes can hang once any is canceled."""

    def __init__(self, count: int) -> None:
        # Spawned, because threads and database connections do not survive a fork.
        context = multiprocessing.get_context("spawn")
        self._processes = ProcessPoolExecutor(count, context, _settle_in)
        self._feeders = ThreadPoolExecutor(2 * count, "feeder", _block_interrupts)

    def read(self, analyzer: bytes, jobs: Sequence[Job]) -> Future[list[bytes]]:
        return self._feeders.submit(lambda: self._processes.submit(_read, analyzer, jobs).result())

    def close(self) -> None:
        self._feeders.shutdown(cancel_futures=True)
        self._processes.shutdown()


class Pool:
    """Whatever the helpers have not begun, or fail at, this process does itself."""

    def __init__(self, helpers: int = 0) -> None:
        self.helpers = helpers
        self._running: _Helpers | None = None
        self._jobs_done = 0
        self._version = ""
        self._started: list[tuple[Sequence[Job], Future[list[bytes]]]] = []

    def start(self, analyzer: Analyzer, jobs: Sequence[Job]) -> None:
        """Hand the helpers those of the jobs that they do not have yet."""
        if analyzer.version != self._version:
            self._version, self._started = analyzer.version, []
        if not (helpers := self._helpers_for(jobs)):
            return
        begun = {job.item.id: job for part, _ in self._started for job in part}
        if jobs := [job for job in jobs if begun.get(job.item.id) != job]:
            pickled = pickle.dumps(analyzer)
            for start in range(0, len(jobs), _JOBS_AT_ONCE):
                part = jobs[start : start + _JOBS_AT_ONCE]
                self._started.append((part, helpers.read(pickled, part)))

    def finish(
        self, analyzer: Analyzer, jobs: Sequence[Job], upcoming: Sequence[Job] = ()
    ) -> dict[str, Profile]:
        """The helpers go straight on to the `upcoming`, which the next call will ask for."""
        self.start(analyzer, jobs)
        self._jobs_done += len(jobs)
        started, self._started = self._started, []
        self.start(analyzer, upcoming)
        wanted = {job.item.id: job for job in jobs}
        done: dict[str, Profile] = {}
        for part, future in reversed(started):
            ours = [job for job in part if wanted.get(job.item.id) == job]
            if future.cancel() or future.exception():
                done |= {profile.item.id: profile for profile in analyzer.read(ours)}
                continue
            packed = dict(zip((job.item.id for job in part), future.result(), strict=True))
            done |= {item.id: Profile.unpack(packed[item.id], item) for item, _ in ours}
        rest = analyzer.read([job for job in jobs if job.item.id not in done])
        return done | {profile.item.id: profile for profile in rest}

    def close(self) -> None:
        if self._running:
            self._running.close()
        self._running, self._started = None, []

    def _helpers_for(self, jobs: Sequence[Job]) -> _Helpers | None:
        is_worth_it = self._jobs_done + len(jobs) >= _WORTH_STARTING_FOR
        if self.helpers and is_worth_it and not self._running:
            try:
                self._running = _Helpers(self.helpers)
            except Exception as error:  # Such as in a sandbox without semaphores.
                log.info("Only one core is used: %s", error)
                self.helpers = 0
        return self._running


def _block_interrupts() -> None:
    """A helper inherits this from the thread that starts it, so Ctrl+C stops only the parent."""
    if hasattr(signal, "pthread_sigmask"):  # Windows has none.
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})


def _settle_in() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


@lru_cache(maxsize=1)
def _unpickled(analyzer: bytes) -> Analyzer:
    loaded: Analyzer = pickle.loads(analyzer)
    gc.freeze()
    return loaded


def _read(analyzer: bytes, jobs: Sequence[Job]) -> list[bytes]:
    return [profile.pack() for profile in _unpickled(analyzer).read(jobs)]
