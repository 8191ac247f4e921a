"""Several processes on one store, and stores that fail."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from unittest.mock import Mock

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.news import ITEMS, logged, record, related, sample, send, stories
from verifier.analysis.pool import Pool
from verifier.audit.versions import put_in_force
from verifier.ingest import Ingest, OwnFaultError
from verifier.model.decision import Decision
from verifier.readers import ItemError
from verifier.retrieval.pairing import Pairing
from verifier.scoring.weights import Weights
from verifier.store import Store, StoreUnavailableError
from verifier.store.log import Log
from verifier.store.writers.measured import Measured
from verifier.store.writers.said import Said


def interrupt(monkeypatch, store, meanwhile):
    """Run `meanwhile` once, between the next batch's planning and its taking the lock."""
    writing = store.writing

    def late():
        monkeypatch.setattr(store, "writing", writing)
        meanwhile()
        return writing()

    monkeypatch.setattr(store, "writing", late)


@pytest.fixture
def other(db, engine):
    with Store(db) as second:
        yield Ingest(second, engine, 1000)


def test_two_items_at_the_same_moment_are_paired_once(ingest, other, store, monkeypatch):
    interrupt(monkeypatch, store, lambda: send(other, "fire-leeds-1"))
    send(ingest, "fire-leeds-2")
    (decision,) = [event for event in logged(store) if isinstance(event, Decision)]
    assert (decision.seed, decision.passed) == ("fire-leeds-2", True)
    assert stories(store) == [{"fire-leeds-1", "fire-leeds-2"}]


def test_one_item_at_two_workers_is_stored_once(ingest, other, store, monkeypatch):
    interrupt(monkeypatch, store, lambda: send(other, "fire-leeds-1"))
    assert send(ingest, "fire-leeds-1").events == []
    assert len(send(ingest, "fire-leeds-photo").decisions) == 1


def test_a_candidate_withdrawn_meanwhile_is_not_paired(ingest, other, store, monkeypatch):
    send(ingest, "fire-leeds-1")
    interrupt(monkeypatch, store, lambda: send(other, {"id": "fire-leeds-1", "status": "canceled"}))
    assert send(ingest, "fire-leeds-photo").decisions == []


def test_a_candidate_corrected_meanwhile_is_judged_as_it_now_stands(
    ingest, other, store, monkeypatch
):
    send(ingest, "fire-leeds-1")
    dinosaur = sample("fossil-winton-1", id="fire-leeds-1", source=None)
    interrupt(monkeypatch, store, lambda: send(other, dinosaur))
    send(ingest, "fire-leeds-photo")
    assert related(store, "fire-leeds-photo") == []


def test_a_failed_commit_leaves_nothing_in_the_store_or_the_index(ingest, store, monkeypatch):
    def fail(*_, **__):
        raise StoreUnavailableError("down")

    with monkeypatch.context() as patch, pytest.raises(StoreUnavailableError):
        patch.setattr(Log, "append", fail)
        send(ingest, "fire-leeds-1")
    assert (logged(store), stories(store)) == ([], [])
    assert send(ingest, "fire-leeds-photo").decisions == []
    assert send(ingest, "fire-leeds-1").decisions[0].passed


def test_racing_writers_keep_the_log_whole(db, store, engine):
    ids = list(ITEMS)
    random.Random(7).shuffle(ids)

    def work(share):
        with Store(db) as own:
            ingest = Ingest(own, engine, 1000)
            return [refusal for key in share for refusal in send(ingest, key).refusals]

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(work, [ids[0::3], ids[1::3], ids[2::3]])) == [[], [], []]
    events = logged(store)
    # A second look may turn a pair, but none is published twice.
    pairs = [(event.id, event.passed) for event in events if isinstance(event, Decision)]
    assert [event.seq for event in events] == list(range(1, len(events) + 1))
    assert len(pairs) == len(set(pairs))
    assert len(stories(store)) == 6


WORDS = st.sampled_from(
    [
        "Leeds",
        "fire",
        "FILE -",
        "Dr.",
        "Ann Lee,",
        "23,",
        "of",
        "U.S.",
        "Feb. 30",
        "$1e9",
        "\n",
        "(AP) —",
        "İ",
        "ß",
    ]
)
TEXT = st.lists(WORDS | st.text(max_size=6), max_size=12).map(" ".join)
FIELDS = st.fixed_dictionaries(
    {"id": st.sampled_from("abcd")},
    optional={
        "kind": st.sampled_from(["article", "image", "comment"]),
        "title": TEXT,
        "text": TEXT,
        "tags": st.lists(TEXT, max_size=2),
        "location": TEXT,
        "category": TEXT,
        "credit": TEXT,
        "parent": st.sampled_from("abcd"),
        "version": st.integers(1, 1000),
        "published": st.datetimes().map(str),
        "status": st.sampled_from(["usable", "usable", "canceled"]),
    },
)


@settings(derandomize=True, max_examples=80, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(FIELDS, max_size=5))
def test_no_items_break_the_pipeline_or_leave_the_store_inconsistent(ingest, store, batch):
    records = []
    for fields in batch:
        try:
            records.append(record(fields))
        except ItemError:
            continue
    assert ingest.process(records).refusals == []
    with store.reading() as session:
        states = session.items.get("abcd")
        for link in session.decisions.links_of("abcd", only_passed=True):
            assert states[link.seed].is_live and states[link.candidate].is_live
    for key, state in states.items():
        assert bool(state.story) == (state.is_live and state.kind.is_seed)
        assert (key in ingest.recent.index) == state.is_live


def test_a_large_extra_is_stored_but_not_kept_in_memory(ingest):
    send(ingest, {"id": "a", "title": "Ferry runs aground", "layout": "wide" * 2000})
    with ingest.store.reading() as session:
        assert session.documents.items(["a"])["a"].extra == {"layout": "wide" * 2000}
        assert ingest.pairing(session).sides(["a"])["a"].profile.item.extra is None


@pytest.mark.parametrize("finisher", ["the same message", "another process"])
def test_what_a_crash_leaves_unjudged_is_finished(ingest, store, engine, monkeypatch, finisher):
    def fail(*_):
        raise StoreUnavailableError("down")

    send(ingest, "fire-leeds-1")
    with monkeypatch.context() as patch, pytest.raises(StoreUnavailableError):
        patch.setattr(Pairing, "judge", fail)
        send(ingest, "fire-leeds-2")
    assert related(store, "fire-leeds-2") == []
    successor = Ingest(store, engine, 1000)
    successor.tend() if finisher == "another process" else send(successor, "fire-leeds-2")
    assert stories(store) == [{"fire-leeds-1", "fire-leeds-2"}]
    assert successor.tend().events == send(ingest, "fire-leeds-2").events == []


def test_nothing_is_judged_under_the_write_lock(ingest, other, store, monkeypatch):
    writing, judged_before = store.writing, []

    @contextmanager
    def watched():
        send(other, sample("fire-leeds-3", id=f"meanwhile-{len(judged_before)}"))
        judged_before.append(dict(ingest.engine.chain.seconds_by_rule))
        with writing() as session:
            yield session
        assert ingest.engine.chain.seconds_by_rule == judged_before[-1]

    monkeypatch.setattr(store, "writing", watched)
    assert not send(ingest, "fire-leeds-1", "fire-leeds-2").refusals
    assert len(judged_before) == 2 and len(stories(store)) == 1


def test_a_crash_while_threads_are_joined_loses_none(ingest, store, engine, monkeypatch):
    def crash(*_):
        raise KeyboardInterrupt

    with store.writing() as session:
        eager = replace(Weights.load().threads, likeness_to_try=0, likeness_to_join=0)
        put_in_force(session, replace(Weights.load(), threads=eager), "ana", "")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Measured, "join_threads", crash)
        send(ingest, "fire-leeds-1", "fire-bristol-1")
    Ingest(store, engine, 1000).tend()
    with store.reading() as session:
        threads = session.threads.served(story for _, story in session.stories.membership())
    assert (len(threads), len({*threads.values()})) == (2, 1)


@pytest.mark.parametrize("part", [(Pool, "finish"), (Said, "save_states"), (Pairing, "judge")])
def test_a_fault_of_ours_is_blamed_on_no_item(quick, monkeypatch, part):
    monkeypatch.setattr(*part, Mock(side_effect=AttributeError("ours")))
    with pytest.raises(OwnFaultError, match="ours"):
        send(quick, "fire-leeds-1", "fire-leeds-2")
