import random

from tests.news import ITEMS, record, sample, send
from verifier.ingest import Ingest
from verifier.readers.backfill import in_order_of_publication
from verifier.store.items import Route


def test_an_archive_is_sorted_by_date_with_revisions_and_enclosures_in_place():
    records = [
        record({"id": "undated", "title": "t"}),
        record({"id": "new", "title": "t", "published": "2020-02-01T00:00:00Z"}),
        record({"id": "old", "title": "t", "published": "2020-01-01T00:00:00Z"}),
        record({"id": "photo", "title": "t", "published": "1999-01-01T00:00:00Z", "parent": "new"}),
        record({"id": "old", "status": "canceled"}),
    ]
    assert list(in_order_of_publication(records)) == [records[n] for n in (2, 4, 1, 3, 0)]


def test_a_backfill_pairs_within_itself_and_displaces_no_news(store, engine):
    news = ["fire-leeds-1", "fire-bristol-1"]
    live = Ingest(store, engine, index_size=len(news))
    send(live, *news)
    # Dated later than the news, which would otherwise give way to it.
    archive = [
        record(sample(key, published=f"2026-03-{20 + n // 4}T0{n % 4}:00:00Z"))
        for n, key in enumerate(key for key in ITEMS if key.startswith("ferry-bergen"))
    ] + [record("fire-leeds-2")]
    random.Random(1).shuffle(archive)

    backfill = Ingest(store, engine, 1000, Route.ARCHIVE, quiet=True)
    decisions = backfill.process(list(in_order_of_publication(archive))).decisions
    assert any(decision.passed for decision in decisions)
    assert not {key for d in decisions for key in (d.seed, d.candidate)} & set(news)

    live.process([])
    for ingest in (live, Ingest(store, engine, index_size=len(news))):
        assert all(key in ingest.recent.index for key in news)
