"""Shares the analysis of large batches with helper processes, one for each spare core."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import suppress

from verifier.analysis.analyzer import Analyzer, Job
from verifier.model.profile import Profile

# Analysis is about two thirds of the work, so more would only wait for the rest.
_MOST_HELPERS = 3
# A helper takes seconds to start.
_WORTH_STARTING_FOR = 256
_JOBS_AT_ONCE = 24

_analyzer: Analyzer


def spare_cores() -> int:
    from joblib import cpu_count  # It knows a container's quota, as the standard library does not.

    return min(int(cpu_count()) - 1, _MOST_HELPERS)


class Pool:
    """Whatever the helpers have not begun, or fail at, this process does itself."""

    def __init__(self, helpers: int = 0) -> None:
        self.helpers = helpers
        self._executor: ProcessPoolExecutor | None = None
        self._analyzer: Analyzer | None = None
        self._started: list[tuple[Sequence[Job], Future[list[bytes]]]] = []

    def start(self, analyzer: Analyzer, jobs: Sequence[Job]) -> None:
        """Ahead of the time when `finish` asks for them."""
        if analyzer is not self._analyzer:
            self.close()
        if not (self.helpers and (self._executor or len(jobs) >= _WORTH_STARTING_FOR)):
            return
        if not self._executor:
            # Spawned, because threads and database connections do not survive a fork.
            context = multiprocessing.get_context("spawn")
            self._executor = ProcessPoolExecutor(self.helpers, context, _settle_in, (analyzer,))
            self._analyzer = analyzer
        begun = {job.item.id: job for part, _ in self._started for job in part}
        jobs = [job for job in jobs if begun.get(job.item.id) != job]
        with suppress(BrokenExecutor):
            for start in range(0, len(jobs), _JOBS_AT_ONCE):
                part = jobs[start : start + _JOBS_AT_ONCE]
                self._started.append((part, self._executor.submit(_read, part)))

    def finish(self, analyzer: Analyzer, jobs: Sequence[Job]) -> dict[str, Profile]:
        self.start(analyzer, jobs)
        wanted = {job.item.id: job for job in jobs}
        done: dict[str, Profile] = {}
        while self._started:
            part, future = self._started.pop()
            ours = [job for job in part if wanted.get(job.item.id) == job]
            if future.cancel() or future.exception():
                done |= {profile.item.id: profile for profile in analyzer.read(ours)}
                continue
            packed = dict(zip((job.item.id for job in part), future.result(), strict=True))
            done |= {item.id: Profile.unpack(packed[item.id], item) for item, _ in ours}
        rest = analyzer.read([job for job in jobs if job.item.id not in done])
        return done | {profile.item.id: profile for profile in rest}

    def close(self) -> None:
        if self._executor:
            self._executor.shutdown(wait=False, cancel_futures=True)
        self._executor, self._started = None, []


def _settle_in(analyzer: Analyzer) -> None:
    global _analyzer
    _analyzer = analyzer
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    gc.freeze()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def _read(jobs: Sequence[Job]) -> list[bytes]:
    return [profile.pack() for profile in _analyzer.read(jobs)]
