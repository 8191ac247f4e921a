"""What an operator does to the log: thinning it, and moving it on after a restore."""

import time

from sqlalchemy import select

from verifier.store.log import Log
from verifier.store.schema import events, log_head
from verifier.store.table import Gateway


class Upkeep(Gateway):
    def last_logged(self) -> float:
        query = select(events.c.at).order_by(events.c.seq.desc()).limit(1)
        return self._connection.scalar(query) or 0.0

    def unused_seq(self, above: int = 0) -> int:
        """A seq that no copy of this store can have reached, however often it was restored.

        It is the time in microseconds: no log grows that fast, and JavaScript still counts it.
        """
        return max(time.time_ns() // 1000, above + 1, Log(self._connection).head() + 1)

    def skip_to(self, seq: int) -> None:
        """Under the write lock."""
        self._connection.execute(log_head.update().where(log_head.c.seq < seq).values(seq=seq))
