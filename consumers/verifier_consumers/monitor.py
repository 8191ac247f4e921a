"""Looks on from a thread of its own, so that a worker that is held up still reports."""

import logging
import time
from contextlib import closing, suppress
from typing import Any

from kafka.errors import KafkaError

from verifier.store import Store
from verifier.store.progress import Progress
from verifier.store.upkeep import Upkeep
from verifier_consumers import broker
from verifier_consumers.dead_letters import keep_place
from verifier_consumers.health import Health, StoppedError
from verifier_consumers.metrics import Metrics
from verifier_consumers.settings import KafkaSettings

_PAUSE = 2
_HOUR = 3600

log = logging.getLogger(__name__)


class Monitor:
    """It is also what notices dead brokers: to a consumer they look like a quiet topic."""

    def __init__(
        self, settings: KafkaSettings, store: Store, health: Health, metrics: Metrics
    ) -> None:
        self._settings = settings
        self._store = store
        self._health = health
        self._metrics = metrics
        self._consumer: Any = None
        self._next_renewal = time.monotonic() + 60  # new brokers have no coordinator yet

    def run(self) -> None:
        with closing(self), suppress(StoppedError):
            while not self._health.stop.is_set():
                self._health.patiently("monitor", self._measure)
                self._health.patiently("monitor", self._evict_frozen_writers)
                self._keep_place_in_dead_letters()
                self._health.stop.wait(_PAUSE)

    def close(self) -> None:
        consumer, self._consumer = self._consumer, None
        if consumer:
            consumer.close(autocommit=False)

    def _evict_frozen_writers(self) -> None:
        with self._store.reading() as session:
            if session.of(Upkeep).evict_frozen_writers(self._settings.session_timeout):
                log.warning("Ended the database session of a writer that froze with the lock")

    def _keep_place_in_dead_letters(self) -> None:
        if time.monotonic() > self._next_renewal:
            self._next_renewal = time.monotonic() + _HOUR
            try:
                keep_place(self._settings)
            except KafkaError as error:
                log.warning(
                    "The offsets of %s were not renewed: %s", self._settings.resend_group, error
                )

    def _measure(self) -> None:
        with self._store.reading() as session:
            progress = session.of(Progress)
            self._metrics.backlog.set(session.log.count(progress.lease().seq))
            consumed = progress.offsets(self._settings.group)
        try:
            consumer = self._consumer = self._consumer or broker.new_consumer(self._settings)
            partitions = broker.partitions_of(consumer, self._settings.inputs)
            firsts = consumer.beginning_offsets(partitions, 5000)
            ends = consumer.end_offsets(partitions, 5000)
        except KafkaError:
            self.close()
            raise
        for partition, end in ends.items():
            start = max(firsts[partition], consumed.get(partition, 0))
            self._metrics.lag.labels(*partition).set(max(0, end - start))
