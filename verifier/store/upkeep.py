"""Keeps the log writable: after a restore, and when a writer freezes."""

import time

from sqlalchemy import select, text

from verifier.store.log import Log
from verifier.store.schema import events
from verifier.store.table import Gateway

_EVICT = text("""
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND usename = current_user
      AND state = 'active' AND wait_event_type = 'Client'
      AND query_start < clock_timestamp() - make_interval(secs => :seconds)
      AND pid IN (
        SELECT pid FROM pg_locks
        WHERE granted AND mode = 'RowExclusiveLock'
          AND relation IN ('log_head'::regclass, 'cursors'::regclass))
""")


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
        log = Log(self._connection)
        log.move_head(max(log.head(), seq))

    def evict_frozen_writers(self, seconds: float) -> int:
        """End the sessions that hold our locks and have been silent in mid-statement for so long.

        PostgreSQL's own timeouts cover a client that stops between statements, but not one that
        stops between the rows of a bulk insert.
        """
        if self._connection.dialect.name != "postgresql":
            return 0
        return len(self._connection.execute(_EVICT, {"seconds": float(seconds)}).all())
