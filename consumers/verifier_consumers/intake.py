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
                polled = self._consumer.poll(_POLL_MS, self._settings.batch_size)
                if polled or self.is_member or time.monotonic() > deadline:
                    return [message for messages in polled.values() for message in messages]
        except KafkaError:
            self.close()
            raise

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
