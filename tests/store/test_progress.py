import time

import psycopg
import pytest

from verifier.store import Store
from verifier.store.progress import Progress
from verifier.store.upkeep import Upkeep


def test_a_lease_goes_to_the_first_who_asks_and_a_former_holder_cannot_move_it(store):
    with store.bookkeeping() as session:
        progress = session.of(Progress)
        free = progress.lease()
        first = progress.renew(free, 5)
        assert free.is_free and first and not progress.renew(free, 9)
        second = progress.renew(first, 7)
        progress.release(first)
        assert not progress.renew(first, 6) and progress.lease() == second
        progress.release(second)
        assert progress.lease().is_free and progress.lease().seq == 7


def test_offsets_are_kept_for_each_group(store):
    with store.bookkeeping() as session:
        progress = session.of(Progress)
        progress.set_offsets("a", {("news.items", 0): 1, ("news.items", 11): 2})
        progress.set_offsets("a/b", {("news.items", 0): 9})
        progress.set_offsets("a", {("news.items", 0): 3})
        assert progress.offsets("a") == {("news.items", 0): 3, ("news.items", 11): 2}


def test_a_writer_that_freezes_between_two_rows_loses_the_lock(postgres):
    db, evicted = postgres.new_database(), []
    with Store(db) as store, store.reading() as session:

        def rows():
            yield from ([1], [2])
            time.sleep(0.3)
            evicted.extend(session.of(Upkeep).evict_frozen_writers(s) for s in (60, 0.1))
            yield [3]

        with pytest.raises(psycopg.OperationalError), psycopg.connect(db) as frozen:
            frozen.cursor().executemany("UPDATE log_head SET seq = %s", rows())
        assert evicted == [0, 1] and session.log.head() == 0
