"""The index's two parts, against the plain way of doing the same."""

import random

import numpy as np
import pytest
from msgspec.structs import replace

from tests.news import ITEMS, record, related, sample, send, stories
from verifier.engine import Engine
from verifier.ingest import Ingest
from verifier.lifecycle.purge import purge
from verifier.model.index_entry import IndexEntry
from verifier.model.item import FAMILIES, Kind
from verifier.model.profile import DIMENSIONS, TERM
from verifier.retrieval.index import Index
from verifier.retrieval.older import Older
from verifier.retrieval.recent import RecentItems
from verifier.retrieval.search.finder import Finder, OneOffFinder
from verifier.retrieval.vectors import Table, Vectors
from verifier.scoring.weights import Weights
from verifier.settings import Settings
from verifier.store.items import Route

DAY = 86_400
MANY_WORDS = " ".join(["fire", *(f"w{number}" for number in range(200))])

SEARCH = Weights.load().search


def made_up(number, event, day):
    """Reports of one event have its ten words and its embedding, and five words of their own."""
    terms = np.zeros(15, TERM)
    terms["key"] = [
        *range(10 * event + 1, 10 * event + 11),
        *range(10**5 + 5 * number, 10**5 + 5 * number + 5),
    ]
    terms["count"] = 1
    embedding = np.random.default_rng(event).integers(-99, 99, DIMENSIONS, np.int8).tobytes()
    when = day * DAY
    return IndexEntry(
        str(number), Kind.ARTICLE, f"{number:015x}", when, when, terms.tobytes(), embedding
    )


def small_index(capacity=1000, days=None):
    index = Index(capacity, days, in_full=10)
    index.older = {family: Older(index.statistics) for family in FAMILIES}
    return index


@pytest.mark.parametrize("seed", range(4))
def test_it_finds_what_it_holds_wherever_that_is_kept(seed):
    draw, index, held = random.Random(seed), small_index(), {}
    for number in range(250):
        key = draw.randrange(number + 1) if draw.random() < 0.2 else number
        if key != number and draw.random() < 0.5:
            index.remove([str(key)])
            held.pop(str(key), None)
        else:
            held[str(key)] = draw.randrange(25)
            index.add([made_up(key, held[str(key)], number)])
            (found,) = index.search([str(key)], SEARCH)
            mates = [other for other, event in held.items() if event == held[str(key)]]
            assert sorted([*found.seeds, str(key)]) == sorted(mates)
        index.trim()
        assert len(index) == len(held)


@pytest.mark.parametrize(("limits", "kept"), [({"capacity": 30}, 30), ({"days": 19.5}, 20)])
def test_it_keeps_the_latest_so_many_or_those_of_so_many_days(limits, kept):
    index = small_index(**limits)
    for number in range(100):
        index.add([made_up(number, 0, number)])
        index.trim()
    (found,) = index.search(["99"], SEARCH)
    assert sorted(map(int, found.seeds)) == list(range(100 - kept, 99))


def test_an_undated_item_ages_from_its_arrival():
    index = small_index(days=5)
    index.add([replace(made_up(n, 0, n), published=None) for n in (1, 8)] + [made_up(9, 0, 9)])
    index.trim()
    assert list(next(index.search(["9"], SEARCH)).seeds) == ["8"]


def test_what_has_gone_takes_no_place_and_is_no_copy():
    index = small_index()
    index.add(made_up(number, 0, number) for number in range(400))
    index.trim()
    index.remove([str(number) for number in range(1, 400)])
    index.add([replace(made_up(1, 0, 500), id="again")])
    (found,) = index.search(["again"], SEARCH)
    assert (found.copies, list(found.seeds)) == ([], ["0"])


def test_a_date_in_the_future_pushes_nothing_out():
    index = small_index(days=5)
    index.add([made_up(0, 0, 1), made_up(1, 0, 2), made_up(2, 0, 10**6)])
    index.trim()
    assert len(index) == 3


def test_a_table_compares_alike_before_and_after_it_is_indexed():
    draw, table = np.random.default_rng(0), Table()

    def random_vectors(count):
        vectors = Vectors.blank(count)
        vectors.columns[:, :8] = draw.integers(0, 30, (count, 8))
        vectors.weights[:, :8] = draw.random((count, 8))
        return vectors

    for _ in range(60):
        rows = draw.choice(table.vectors.size + 20, 20, replace=False).tolist()
        table.write(rows, random_vectors(20))
        asked = random_vectors(int(draw.choice([1, 40])))
        plainly = (asked.sparse() @ table.vectors.sparse().T).toarray()
        assert table.compare(asked)[0] == pytest.approx(plainly, abs=1e-4)


def started(store, engine, **limits):
    """A process that compares only the two latest of each family in full."""
    ingest = Ingest(store, engine, 1000)
    ingest.recent = RecentItems(Index(1000, in_full=2, **limits), [Route.NEWS], engine.analyzer)
    return ingest


def test_a_new_process_finds_old_items_by_their_stored_gists(store, engine, ingest):
    send(ingest, *(key for key in ITEMS if key != "fire-leeds-3"))
    later = started(store, engine)
    send(later, "fire-leeds-3", sample("fire-bristol-1", id="again"))
    assert {"fire-leeds-1", "fire-leeds-2", "fire-leeds-photo"} <= set(
        related(store, "fire-leeds-3")
    )
    with store.reading() as session:
        assert session.items.get(["again"])["again"].copy_of == "fire-bristol-1"


def test_a_copy_is_found_once_its_old_original_is_withdrawn(store, engine):
    ingest = started(store, engine)
    send(ingest, "fire-leeds-1", sample("fire-leeds-1", id="copy"))
    ingest.recent.index.in_full = 1
    send(ingest, sample("fire-bristol-1", published="2026-12-01T00:00:00Z"))
    assert "copy" not in ingest.recent.index
    send(ingest, {"id": "fire-leeds-1", "status": "canceled"})
    send(ingest, "fire-leeds-2")
    assert "copy" in related(store, "fire-leeds-2")


def test_a_backfill_is_paired_whatever_the_span_of_days(store):
    ingest = Ingest(store, Engine.load(Settings(index_days=1)), 1000, Route.ARCHIVE)
    send(ingest, "fire-leeds-1", sample("fire-bristol-1", published="2026-12-01T00:00:00Z"))
    send(ingest, "fire-leeds-2")
    assert {"fire-leeds-1", "fire-leeds-2"} in stories(store)


def test_a_span_of_days_leaves_older_items_unloaded(store, engine, ingest):
    send(ingest, *(key for key in ITEMS if key != "fire-leeds-3"))
    send(started(store, engine, days=1), "fire-leeds-3")
    assert {"fire-leeds-3"} in stories(store)
    assert Ingest(store, Engine.load(Settings(index_days=1)), 1000).recent.index.days == 1


def test_a_purge_erases_the_gist(store, ingest):
    send(ingest, "fire-leeds-1")
    purge(store, ["fire-leeds-1"])
    with store.reading() as session:
        assert not list(session.gists.entries(session.items.get(["fire-leeds-1"]).values()))
        assert session.gists.sizes() == {}


@pytest.mark.parametrize(
    "query", ["warehouse fire", "ferry Bergen", "nothingness", "the", MANY_WORDS]
)
def test_one_search_without_an_index_finds_the_same(store, ingest, query):
    ingest.process([record(key) for key in ITEMS])
    with store.reading() as session:
        ours, theirs = (finder.find(session, query) for finder in (OneOffFinder(), Finder()))
    assert [(f.item.id, round(f.score, 6)) for f in ours] == [
        (f.item.id, round(f.score, 6)) for f in theirs
    ]
