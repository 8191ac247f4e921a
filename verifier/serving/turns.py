"""Of all the processes that could send the log to one place, one at a time does."""

import time

from verifier.store import Session
from verifier.store.progress import Lease, Progress


class Turn:
    """A lease has lapsed when we have watched it stand still, so clocks need not agree."""

    def __init__(self, name: str, seconds: float) -> None:
        self.lease: Lease | None = None
        self._name = name
        self._term = seconds
        self._seen: Lease | None = None
        self._seen_at = 0.0

    def claim(self, session: Session) -> Lease | None:
        """The lease, if it is ours or can be had."""
        lease = session.of(Progress).lease(self._name)
        if lease != self._seen:
            self._seen, self._seen_at = lease, time.monotonic()
        is_ours, age = lease == self.lease, time.monotonic() - self._seen_at
        if lease.is_free or age > (self._term / 4 if is_ours else self._term):
            self.lease = session.of(Progress).renew(lease, lease.seq)
        elif not is_ours:
            self.lease = None
        return self.lease

    def advance(self, session: Session, seq: int) -> None:
        """Only after delivery, so that a crash repeats a page and never skips one."""
        self.lease = self.lease and session.of(Progress).renew(self.lease, seq)

    def give_up(self, session: Session) -> None:
        if self.lease:
            session.of(Progress).release(self.lease)
