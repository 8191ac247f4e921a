"""Holds back a request that has overtaken the items it names.

Kafka orders nothing across topics. So an unknown id is refused only once the group has stored
all that was on the items topic a moment after the request was sent.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from kafka import TopicPartition

from verifier.store import Store
from verifier.store.progress import Progress
from verifier_consumers.intake import Intake
from verifier_consumers.messages import Reading
from verifier_consumers.settings import KafkaSettings

# One producer's messages to two topics may land in either order.
_GRACE_SECONDS = 2


@dataclass
class _Wait:
    """It stands for all the partition's messages below `covers`, so a run of them waits once."""

    covers: int
    since: float
    item_ends: dict[Any, int] | None = None
    is_over: bool = False


class WaitingRoom:
    def __init__(self, settings: KafkaSettings, store: Store, intake: Intake) -> None:
        self._settings = settings
        self._store = store
        self._intake = intake
        self._waits: dict[Any, _Wait] = {}

    def admit(self, readings: Sequence[Reading]) -> list[Reading]:
        """The readings that can be dealt with now. The others will be polled again."""
        unknown = self._unknown(readings)
        admitted, held = [], set()
        for reading in readings:
            message = reading.message
            partition = TopicPartition(message.topic, message.partition)
            if partition in held:
                continue
            unknown.difference_update(reading.brings())
            if unknown.isdisjoint(reading.names()) or self._has_waited(partition, message.offset):
                admitted.append(reading)
            else:
                held.add(partition)
                self._intake.put_back(partition, message.offset)
        self._end_waits()
        self._intake.pause_only([p for p, wait in self._waits.items() if not wait.is_over])
        return admitted

    def _unknown(self, readings: Sequence[Reading]) -> set[str]:
        if not (named := {key for reading in readings for key in reading.names()}):
            return set()
        with self._store.reading() as session:
            return named - session.items.get(named).keys()

    def _has_waited(self, partition: Any, offset: int) -> bool:
        if partition not in self._waits or offset >= self._waits[partition].covers:
            end = self._intake.ends(partition.topic).get(partition, 0)
            self._waits[partition] = _Wait(max(end, offset + 1), time.monotonic())
        return self._waits[partition].is_over

    def _end_waits(self) -> None:
        for wait in self._waits.values():
            if not wait.is_over and time.monotonic() > wait.since + _GRACE_SECONDS:
                wait.item_ends = wait.item_ends or self._intake.ends(self._settings.items_topic)
                with self._store.reading() as session:
                    stored = session.of(Progress).offsets(self._settings.group)
                wait.is_over = all(stored.get(p, 0) >= end for p, end in wait.item_ends.items())
