"""The input topics, read as a member of the group."""

import logging
import time
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from kafka.errors import KafkaError
from kafka.structs import MemberState, OffsetAndMetadata

from verifier_consumers import broker
from verifier_consumers.broker import Message
from verifier_consumers.settings import KafkaSettings

_POLL_MS = 500
_LINGER_MS, _FILLING_SECONDS = 25, 0.25
_COMMIT_MS = 5000
_JOIN_SECONDS = 5

log = logging.getLogger(__name__)


class Intake:
    def __init__(self, settings: KafkaSettings) -> None:
        self._settings = settings
        self._consumer: Any = None

    @property
    def is_member(self) -> bool:
        return bool(self._consumer) and self._consumer.group_metadata().state == MemberState.STABLE

    def poll(self) -> list[Message]:
        """The next batch. After a KafkaError, reading starts again from the committed offsets."""
        try:
            if not self._consumer:
                self._consumer = broker.new_consumer(self._settings, self._settings.group)
                self._consumer.subscribe(self._settings.inputs)
            # The client throws away a join that ends between two polls, so leave no gap.
            deadline = time.monotonic() + _JOIN_SECONDS
            while True:
                batch = self._take(_POLL_MS, self._settings.batch_size)
                if batch or self.is_member or time.monotonic() > deadline:
                    return self._filled(batch)
        except KafkaError:
            self.close()
            raise

    def _filled(self, batch: list[Message]) -> list[Message]:
        """A short wait for more, since an item costs a third as much in company."""
        deadline = time.monotonic() + _FILLING_SECONDS
        while 0 < len(batch) < self._settings.batch_size and time.monotonic() < deadline:
            if not (more := self._take(_LINGER_MS, self._settings.batch_size - len(batch))):
                break
            batch += more
        return batch

    def _take(self, wait_ms: int, most: int) -> list[Message]:
        return [m for messages in self._consumer.poll(wait_ms, most).values() for m in messages]

    def positions(self) -> dict[Any, int]:
        """For each of our partitions, the offset after all that `poll` has handed out."""
        found = {}
        with suppress(KafkaError):
            for partition in self._consumer.assignment() if self.is_member else ():
                if (offset := self._consumer.position(partition, timeout_ms=100)) is not None:
                    found[partition] = offset
        return found

    def commit(self, positions: dict[Any, int]) -> bool:
        """A failure costs only a replay, which changes nothing."""
        offsets = {partition: OffsetAndMetadata(offset) for partition, offset in positions.items()}
        try:
            self._consumer.commit(offsets, timeout_ms=_COMMIT_MS)
        except broker.PERMANENT:
            raise
        except KafkaError as error:
            log.warning("Offsets were not committed: %s", type(error).__name__)
            return False
        return True

    def put_back(self, partition: Any, offset: int) -> None:
        # It may have gone to another worker while the batch was filling.
        if partition in self._consumer.assignment():
            self._consumer.seek(partition, offset)

    def pause_only(self, partitions: Collection[Any]) -> None:
        if self._consumer:
            ours = self._consumer.assignment()
            self._consumer.resume(*(self._consumer.paused() - set(partitions)))
            self._consumer.pause(*(partition for partition in partitions if partition in ours))

    def ends(self, topic: str) -> dict[Any, int]:
        partitions = broker.partitions_of(self._consumer, [topic])
        return dict(self._consumer.end_offsets(partitions, _COMMIT_MS))

    def close(self) -> None:
        consumer, self._consumer = self._consumer, None
        if consumer:
            with suppress(KafkaError):
                consumer.close(autocommit=False, timeout_ms=2000)
