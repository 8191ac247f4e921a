"""The loop that takes messages through ingest."""

import logging
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from typing import Any

from verifier.ingest import Ingest
from verifier.requests import Request, Result
from verifier.store.progress import Progress
from verifier_consumers import messages
from verifier_consumers.broker import Publisher
from verifier_consumers.dead_letters import letter_for
from verifier_consumers.health import Answer, Health, StoppedError
from verifier_consumers.intake import Intake
from verifier_consumers.messages import Reading
from verifier_consumers.metrics import Metrics
from verifier_consumers.recovery import StoreIsBehindError
from verifier_consumers.settings import KafkaSettings
from verifier_consumers.waiting import WaitingRoom

log = logging.getLogger(__name__)


class Worker:
    def __init__(
        self, settings: KafkaSettings, ingest: Ingest, health: Health, metrics: Metrics
    ) -> None:
        self._settings = settings
        self._ingest = ingest
        self._store = ingest.store
        self._health = health
        self._metrics = metrics
        self._intake = Intake(settings)
        self._waiting_room = WaitingRoom(settings, ingest.store, self._intake)
        self._publisher = Publisher(settings)
        self._committed: dict[Any, int] = {}

    def run(self) -> None:
        with closing(self._intake), closing(self._publisher), suppress(StoppedError):
            while not self._health.stop.is_set():
                self._step()

    def _step(self) -> None:
        """The store first, then the dead letters, the offsets last: a crash only repeats work."""
        polled = self._patiently(self._intake.poll)
        started = time.perf_counter()
        readings = [messages.read(message, self._settings) for message in polled]
        readings = self._patiently(lambda: self._waiting_room.admit(readings))
        requests = [request for reading in readings for request in reading.requests]
        result = self._patiently(lambda: self._process(requests))
        self._send_dead_letters(readings, result)
        self._commit_offsets()

        self._metrics.count_work(result, self._ingest)
        if readings:
            self._metrics.count_batch([r.message for r in readings], time.perf_counter() - started)
        self._health.report("worker", None if self._intake.is_member else "joining the group")

    def _process(self, requests: Sequence[Request]) -> Result:
        """Even with no requests this keeps the index current and lifts embargoes."""
        with self._store.reading() as session:
            if (head := session.log.head()) < self._ingest.recent.follower.seq:
                raise StoreIsBehindError(head, self._ingest.recent.follower.seq)
        tended = self._ingest.tend()
        for refusal in tended.refusals:
            log.error("The item %s stays unjudged: %s", refusal.origin, refusal.cause)
        self._metrics.count_work(tended, self._ingest)
        result = self._ingest.process(requests)
        for skip in result.skips:
            log.warning("%s: skipped: %s", skip.origin, skip.reason)
        if result.waiting:
            log.info("Waiting for a parent that has not come: %d", len(result.waiting))
        if result.awaiting_model:
            log.warning("Waiting for the multilingual model: %d", len(result.awaiting_model))
        return result

    def _send_dead_letters(self, readings: Sequence[Reading], result: Result) -> None:
        by_origin = {reading.origin: reading for reading in readings}
        for refusal in result.refusals:
            if reading := by_origin.get(refusal.origin):
                reading.causes.append(refusal.cause)
            else:
                log.error("The item %s stays unjudged: %s", refusal.origin, refusal.cause)
        refused = [reading for reading in readings if reading.causes]
        topic = self._settings.dead_letters_topic
        letters = [letter_for(reading.message, reading.causes, topic) for reading in refused]
        self._patiently(lambda: self._publisher.deliver(letters))
        for reading in refused:
            about = {"origin": reading.origin, "cause": reading.causes[0]}
            log.warning("%(origin)s: refused: %(cause)s", about, extra=about)
            self._metrics.dead_letters.labels(reading.message.topic).inc()

    def _commit_offsets(self) -> None:
        """The store keeps them too, so that a backup knows where it was taken."""
        positions = self._intake.positions()
        moved = {p: offset for p, offset in positions.items() if self._committed.get(p) != offset}

        def record() -> None:
            with self._store.bookkeeping() as session:
                session.of(Progress).set_offsets(self._settings.group, moved)

        if moved:
            self._patiently(record)
            if self._intake.commit(moved):
                self._committed = positions

    def _patiently(self, work: Callable[[], Answer]) -> Answer:
        return self._health.patiently("worker", work)
