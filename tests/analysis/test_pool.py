import multiprocessing
import time
from concurrent.futures import wait
from contextlib import closing
from unittest.mock import Mock

import pytest

from tests.news import ITEMS, record, sample, stories
from verifier.analysis import pool
from verifier.analysis.analyzer import Job
from verifier.ingest import Ingest
from verifier.store import Store

JOBS = [Job(item) for item in ITEMS.values()]


@pytest.fixture
def helpers(monkeypatch):
    monkeypatch.setattr(pool, "_WORTH_STARTING_FOR", 1)
    monkeypatch.setattr(pool, "_JOBS_AT_ONCE", 4)
    with closing(pool.Pool(1)) as started:
        yield started


def packed(profiles):
    return {profile.item.id: (profile.item, profile.pack()) for profile in profiles}


def test_a_helper_reads_as_this_process_does(engine, helpers):
    helpers.start(engine.analyzer, JOBS)
    finished, _ = wait([future for _, future in helpers._started])
    assert not any(future.exception() for future in finished)
    corrected = [Job(sample("fire-leeds-1", title="Three dead in Leeds")), *JOBS[2:]]
    found = helpers.finish(engine.analyzer, corrected)
    assert packed(found.values()) == packed(engine.analyzer.read(corrected))


def test_a_helper_that_dies_loses_nothing(engine, helpers):
    helpers.start(engine.analyzer, JOBS)
    while not multiprocessing.active_children():
        time.sleep(0.01)
    for process in multiprocessing.active_children():
        process.kill()
    for _ in range(2):
        assert helpers.finish(engine.analyzer, JOBS).keys() == ITEMS.keys()


def test_looking_ahead_changes_no_decision(engine, helpers, tmp_path):
    records, outcomes = list(map(record, ITEMS)), []
    for number, used in enumerate((pool.Pool(), helpers)):
        with Store(tmp_path / f"{number}.db") as store:
            ingest = Ingest(store, engine, 100)
            ingest.recent.pool = used
            first = ingest.process(records[:16], records[16:])
            outcomes.append(
                (first.decisions, ingest.process(records[16:]).decisions, stories(store))
            )
    assert outcomes[0] == outcomes[1]


def test_small_batches_start_the_helpers_once_they_add_up(engine, helpers, monkeypatch):
    monkeypatch.setattr(pool, "_WORTH_STARTING_FOR", 6)
    helpers.finish(engine.analyzer, JOBS[:4])
    assert not helpers._running
    helpers.start(engine.analyzer, JOBS[4:8])
    assert helpers._running


def test_without_semaphores_this_process_reads_everything(engine, helpers, monkeypatch):
    monkeypatch.setattr(pool, "ProcessPoolExecutor", Mock(side_effect=OSError))
    assert helpers.finish(engine.analyzer, JOBS).keys() == ITEMS.keys()


def test_helpers_need_no_posix_signals(engine, helpers, monkeypatch):
    for name in ("pthread_sigmask", "SIG_BLOCK"):
        monkeypatch.delattr(pool.signal, name)
    assert helpers.finish(engine.analyzer, JOBS).keys() == ITEMS.keys()
    assert helpers._running
