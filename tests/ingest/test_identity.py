"""A feed's entry stays one item, and never takes another's place."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from tests.news import send
from tests.readers.samples import records, rss
from verifier.lifecycle.purge import purge

SITE = "https://gazette.test/"
FERRY = "Ferry runs agound off Port Ansel", "All 40 passengers were taken ashore by two lifeboats."
MENDED = "Ferry runs aground off Port Ansel", FERRY[1]
RETRACTED = "Correction", "This report was wrong, and has been replaced."
OTHER = "Library opens on Sundays", "Councillors voted for longer hours from next month."
MONDAY, TUESDAY = "2024-03-11T09:00:00Z", "2024-03-12T09:00:00Z"
PHOTO = (
    '<media:content url="f.jpg"><media:text>The ferry on the sandbar</media:text></media:content>'
)


def feed(news, link, guid="", date="", section="", more=""):
    entry = f"""<title>{news[0]}</title><description>{news[1]}</description>
      <link>{SITE}{link}</link><guid isPermaLink="false">{guid}</guid><pubDate>{date}</pubDate>"""
    return records(rss(entry + more, site=SITE + section))


def tombstone(ref):
    return records(f"""<feed xmlns="http://www.w3.org/2005/Atom">
      <deleted-entry xmlns="http://purl.org/atompub/tombstones/1.0" ref="{ref}"/></feed>""")


def shown(ingest):
    with ingest.store.reading() as session:
        items = session.items.get(session.items.with_text(source=None, before=None))
        found = session.documents.items(key for key, item in items.items() if item.is_live)
    return {key: item.title or item.text for key, item in found.items()}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (feed(FERRY, "agound", "gz-1"), feed(RETRACTED, "correction", "gz-1")),
        (feed(FERRY, "a", "ferry-agound"), feed(MENDED, "a", "ferry-aground")),
        (feed(FERRY, "agound-771203.html"), feed(MENDED, "aground-771203.html")),
        (feed(FERRY, "agound", date=MONDAY), feed(MENDED, "aground", date=MONDAY)),
        (feed(FERRY, "a", date=MONDAY), feed(RETRACTED, "a", date=MONDAY)),
        (feed(FERRY, "a", date=MONDAY), feed(MENDED, "a", date=TUESDAY)),
        (feed(FERRY, "a", "7"), feed(MENDED, "a", "7", section="local/")),
    ],
)
def test_an_edit_makes_no_second_item(quick, first, second):
    for delivery in (first, second, second):
        quick.process(delivery)
    assert shown(quick) == {first[0].item.id: second[0].item.title}


@pytest.mark.parametrize("had_aliases", [True, False])
@pytest.mark.parametrize(
    ("first", "second"),
    [
        (feed(FERRY, "live", "gz-1"), feed(OTHER, "live", "gz-2")),
        (feed(FERRY, "live", date=MONDAY), feed(OTHER, "live", date=TUESDAY)),
        (feed(FERRY, "a", "7", section="news/"), feed(OTHER, "b", "7", section="arts/")),
        (feed(FERRY, "90210/a"), feed(OTHER, "90210/b")),
    ],
)
def test_other_news_overwrites_nothing(quick, first, second, had_aliases):
    quick.process(first if had_aliases else [replace(first[0], marks=None)])
    quick.process(second)
    before = shown(quick)
    assert sorted(before.values()) == [FERRY[0], OTHER[0]]
    assert before[first[0].item.id] == FERRY[0]
    assert not quick.process(second + first).changed


def test_an_item_from_before_aliases_keeps_its_id(quick):
    [first] = feed(FERRY, "agound", "gz-1")
    quick.process([replace(first, marks=None)])
    quick.process([first])
    quick.process(feed(MENDED, "aground", "gz-1"))
    assert shown(quick) == {first.item.id: MENDED[0]}


def test_media_follow_their_entry_even_into_the_next_batch(ingest):
    first = feed(FERRY, "agound", "gz-1", more=PHOTO.replace("f.jpg", "/f.jpg"))
    ingest.process(first)
    for record in feed(MENDED, "aground", "gz-1", more=PHOTO.replace("f.jpg", "/f.jpg")):
        ingest.process([record])
    assert shown(ingest).keys() == {record.item.id for record in first}


@pytest.mark.parametrize("order", [1, -1])
def test_a_tombstone_reaches_its_entry_by_the_guid_alone(quick, order):
    for delivery in [feed(FERRY, "ferry", f"{SITE}node/7"), tombstone(f"{SITE}node/7")][::order]:
        quick.process(delivery)
    assert shown(quick) == {}


def test_any_takedown_may_name_the_entrys_new_link(quick):
    quick.process(feed(FERRY, "agound", "gz-1") + feed(MENDED, "aground", "gz-1"))
    send(quick, {"id": f"{SITE}aground", "status": "canceled"})
    assert shown(quick) == {}


def test_a_feed_does_not_list_its_entries_comments_and_so_drops_none(quick):
    [entry] = feed(FERRY, "ferry")
    send(quick, {"id": "c", "kind": "comment", "text": "Brave crews", "parent": entry.item.id})
    quick.process([entry])
    assert shown(quick).keys() == {entry.item.id, "c"}


def test_a_purged_entry_leaves_no_address_and_does_not_come_back(quick):
    [first] = feed(FERRY, "private-name", "7")
    quick.process([first])
    purge(quick.store, [first.item.id])
    quick.process(feed(MENDED, "private-name-2", "7"))
    with closing(sqlite3.connect(quick.store.name)) as connection:
        assert "private-name" not in "".join(connection.iterdump())
    assert shown(quick) == {}
