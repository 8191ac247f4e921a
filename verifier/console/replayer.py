"""Runs one replay at a time, beside the server's requests."""

import logging
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field

from verifier.audit.replaying import replay_stored
from verifier.errors import VerifierError
from verifier.ingest import Ingest

# Between transactions, so that a request that waits for the ingest gets it.
_PAUSE_SECONDS = 0.02

log = logging.getLogger(__name__)


@dataclass
class ReplayRun:
    """`done` and `total` count seeds. `outcome` is empty while it runs."""

    by: str
    weights: str
    done: int = 0
    total: int = 0
    outcome: str = ""
    has_failed: bool = False
    stopped: threading.Event = field(default_factory=threading.Event)

    def advance(self, done: int, total: int) -> None:
        self.done, self.total = done, total
        if self.stopped.wait(_PAUSE_SECONDS):
            raise VerifierError("The replay was stopped.")


class Replayer:
    def __init__(self, borrow: Callable[[], AbstractContextManager[Ingest]]) -> None:
        self.run: ReplayRun | None = None
        self._borrow = borrow
        self._starting = threading.Lock()
        self._running = threading.Lock()

    @property
    def is_running(self) -> bool:
        return bool(self.run and not self.run.outcome)

    def start(self, by: str, weights: str) -> None:
        """It takes the place of one that is running."""
        with self._starting:
            if self.run:
                self.run.stopped.set()
            self.run = ReplayRun(by, weights)
            threading.Thread(target=self._carry_out, args=[self.run], daemon=True).start()

    def stop(self) -> None:
        """Waits for the transaction at hand."""
        if self.run:
            self.run.stopped.set()
        with self._running:
            pass

    def _carry_out(self, run: ReplayRun) -> None:
        with self._running:
            try:
                run.outcome = replay_stored(self._borrow, None, run.advance)
            except Exception as error:
                is_foreseen = isinstance(error, VerifierError)
                log.warning("%s", error, exc_info=not is_foreseen)
                run.has_failed = True
                run.outcome = (
                    str(error) if is_foreseen else "The replay failed; see the server's log."
                )
