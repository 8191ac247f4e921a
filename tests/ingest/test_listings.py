"""A delivery is a change that a source made, to what is its own."""

import random
from dataclasses import replace
from functools import partial

import pytest

from tests.ingest.test_identity import shown
from tests.laws.doors import SEEDS
from tests.news import send
from tests.readers.samples import read, records
from verifier.lifecycle.purge import purge
from verifier.readers.outcome import Feed

SITE, CASE = "https://gazette.test/", "https://gazette.test/case"
CHARGED, QUESTIONED = "Police charge Ivo Tarn with fraud", "Police question a man over fraud"


def feed(title, name="top", updated="2026-03-04T09:00Z", host="gazette.test", more=""):
    return records(f"""<feed xmlns="http://www.w3.org/2005/Atom"><title>Gazette</title>
      <link href="{SITE}"/><link rel="self" href="https://{host}/{name}"/>
      <entry><title>{title}</title><link href="{CASE}"/><updated>{updated}</updated>{more}</entry>
      </feed>""")


@pytest.mark.parametrize("seed", SEEDS)
def test_the_latest_change_is_shown_however_often_feeds_repeat_themselves(ingest, seed):
    dice, latest = random.Random(seed), CHARGED
    listed = dict.fromkeys(["top", "local", "crime"], latest)
    for name in listed:
        ingest.process(feed(latest, name))
    for step in range(25):
        name, title = dice.choice(list(listed)), f"{QUESTIONED}, update {step}"
        match dice.choice(["repeat", "repeat", "change", "correct"]):
            case "change":
                listed[name] = latest = title
            case "correct":
                send(ingest, {"id": CASE, "title": (latest := title), "version": step + 1})
        ingest.process(feed(listed[name], name, updated=f"2026-03-04T10:{step:02}Z"))
        assert shown(ingest) == {CASE: latest}


def test_a_rewritten_headline_with_a_later_edit_time_is_a_correction(ingest):
    ingest.process(feed(CHARGED))
    ingest.process(feed(QUESTIONED, updated="2026-03-04T10:00Z"))
    assert shown(ingest) == {CASE: QUESTIONED}


def test_a_feed_that_lags_from_the_start_undoes_no_correction(quick):
    for listing in (
        feed(CHARGED),
        feed(QUESTIONED),
        feed(CHARGED, "local", more='<category term="Crime"/>'),
    ):
        quick.process(listing)
    assert shown(quick) == {CASE: QUESTIONED}


@pytest.mark.parametrize("name", ["top", "local"])
def test_a_purged_entry_does_not_return_for_a_new_date(quick, name, monkeypatch):
    quick.process(feed(CHARGED))
    with monkeypatch.context() as patch:
        patch.setattr("time.time", lambda: 1_772_620_000.0)
        purge(quick.store, [CASE])
    quick.process(feed(CHARGED, name, updated="2026-03-05T09:00Z"))
    assert shown(quick) == {}


@pytest.mark.parametrize("is_polled", [False, True])
def test_a_feed_elsewhere_cannot_change_a_sites_article(quick, is_polled):
    claim = feed(CHARGED, host="gazette.test" if is_polled else "rogue.test")
    claim = [replace(r, feed=Feed("rogue", "rogue.test")) if is_polled else r for r in claim]
    quick.process(feed(QUESTIONED))
    (skip,) = quick.process(claim).skips
    assert "rogue.test" in skip.reason and shown(quick) == {CASE: QUESTIONED}


def test_a_feed_service_corrects_what_it_brought_until_the_site_itself_speaks(quick):
    quick.process(feed(CHARGED, host="feeds.test"))
    quick.process(feed(QUESTIONED, host="feeds.test"))
    assert shown(quick) == {CASE: QUESTIONED}
    quick.process(feed("Fraud inquiry dropped", host="rss.gazette.test"))
    quick.process(feed(CHARGED, host="feeds.test"))
    assert shown(quick) == {CASE: "Fraud inquiry dropped"}


def export(status, kind="post", password=""):
    return f"""<rss xmlns:wp="http://wordpress.org/export/1.2/"><channel><link>{SITE}</link>
      <item><title>{CHARGED}</title><link>{CASE}</link><wp:status>{status}</wp:status>
      <wp:post_type>{kind}</wp:post_type><wp:post_password>{password}</wp:post_password></item>
      </channel></rss>"""


def test_a_wordpress_post_is_shown_only_while_the_public_can_read_it(quick):
    for status in ("draft", "pending", "future", "private", "trash"):
        quick.process(records(export(status)))
        assert shown(quick) == {}
        quick.process(records(export("publish")))
        assert shown(quick) == {CASE: CHARGED}
    quick.process(records(export("publish", password="sesame")))
    assert shown(quick) == {}
    (skip,) = read(export("publish", "nav_menu_item"))
    assert "nav_menu_item" in skip.reason


def test_a_new_date_alone_blocks_no_correction_and_lifts_no_cancellation(quick):
    dated = partial(feed, more="<published>2026-03-04T09:00Z</published>")
    for name in ("top", "local"):
        quick.process(dated(CHARGED, name))
    quick.process(dated(CHARGED, "local", updated="2026-03-04T11:00Z"))
    quick.process(dated(QUESTIONED, updated="2026-03-04T10:55Z"))
    assert shown(quick) == {CASE: QUESTIONED}
    send(quick, {"id": CASE, "status": "canceled", "updated": "2026-03-04T12:00Z"})
    quick.process(dated(QUESTIONED, "crime", updated="2026-03-04T13:00Z"))
    assert shown(quick) == {}


def test_a_scheduled_post_goes_live_when_the_sites_feed_lists_it(quick):
    quick.process(records(export("future")))
    quick.process(feed(CHARGED))
    assert shown(quick) == {CASE: CHARGED}
