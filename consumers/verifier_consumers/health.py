"""Whether a worker is making progress, and whether it can reach what it needs."""

import logging
import threading
import time
from collections.abc import Callable
from typing import TypeVar

from kafka.errors import KafkaError

from verifier.backoff import backoff
from verifier.errors import VerifierError
from verifier.store import StoreUnavailableError
from verifier_consumers.broker import PERMANENT

OUTAGES = (KafkaError, StoreUnavailableError)

_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 4.0

Answer = TypeVar("Answer")

log = logging.getLogger(__name__)


class StoppedError(Exception):
    """The worker was told to stop while it was waiting out an outage."""


class Health:
    """Shared by a worker's threads, each of which reports under the name of its part."""

    def __init__(self, stall_timeout: float) -> None:
        self.stop = threading.Event()
        self._stall_timeout = stall_timeout
        self._beats: dict[str, float] = {}
        self._obstacles: dict[str, str | None] = {"worker": "starting"}

    def beat(self, part: str) -> None:
        self._beats[part] = time.monotonic()

    def report(self, part: str, obstacle: str | None) -> None:
        self._obstacles[part] = obstacle

    def stalls(self) -> dict[str, str]:
        """What a restart would cure. Waiting out an outage is not stalling."""
        ages = {part: time.monotonic() - beat for part, beat in self._beats.copy().items()}
        return {
            part: f"no progress for {age:.0f} s"
            for part, age in ages.items()
            if age > self._stall_timeout
        }

    def obstacles(self) -> dict[str, str]:
        """Whatever keeps the worker from working now."""
        found = {part: what for part, what in self._obstacles.copy().items() if what}
        return found | self.stalls() | ({"worker": "stopping"} if self.stop.is_set() else {})

    def patiently(self, part: str, work: Callable[[], Answer]) -> Answer:
        """Try the work until the database and the brokers let it succeed, if waiting can help."""
        failures, before = 0, self._obstacles.get(part)
        while True:
            self.beat(part)
            try:
                answer = work()
            except PERMANENT as error:
                raise VerifierError(
                    f"The {part} cannot go on until this is mended: {error}"
                ) from None
            except OUTAGES as error:
                absent = "the brokers" if isinstance(error, KafkaError) else "the database"
                log.warning("The %s is waiting for %s: %s", part, absent, error)
                self.report(part, f"waiting for {absent}")
                if self.stop.wait(backoff(failures, _FIRST_PAUSE, _LONGEST_PAUSE)):
                    raise StoppedError from error
                failures += 1
            else:
                if failures:
                    log.info("The %s goes on", part)
                    self.report(part, before)
                return answer
