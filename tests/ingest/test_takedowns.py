"""What is taken down is gone under every name, and nothing else is."""

import time
from pathlib import Path

import pytest

from tests.console.serving import client_of, services_of
from tests.ingest.test_identity import shown
from tests.news import act, related, sample, send
from tests.readers.samples import records
from verifier.editorial import actions
from verifier.editorial.verdicts import give_verdict
from verifier.lifecycle.purge import purge
from verifier.lifecycle.retention import apply_retention
from verifier.model.addresses import picture_key
from verifier.model.decision import Outcome
from verifier.model.item import Status
from verifier.readers import parse_item
from verifier.serving.items import live_items
from verifier.settings import Settings

FIRST, SECOND, PHOTO = "fire-leeds-1", "fire-leeds-2", "fire-leeds-photo"
ADDRESS = "https://img.test/2026/ladder.jpg"
DAY = 86_400


@pytest.fixture
def places(ingest, store, engine):
    """One picture as two photos and as a report's thumbnail. Gives the doors that show it."""
    again = sample(PHOTO, id="again", title="Leeds fire", url=f"{ADDRESS}?w=900", thumbnail=None)
    small = "http://www.img.test/2026/ladder-300x200.jpg"
    send(ingest, FIRST, sample(SECOND, thumbnail=small), sample(PHOTO, thumbnail=ADDRESS), again)
    client = client_of(services_of(store, engine))
    doors = "/", "/api/top", "/api/top?language=en", "/api/stories/s1", f"/api/related?id={FIRST}"
    doors += f"/api/items?id={SECOND}", "/api/items?id=again", "/stories/s1", f"/item?id={SECOND}"

    def showing():
        return {door for door in doors if "img.test" in client.get(door).text}

    assert showing() == {*doors} and len({PHOTO, "again"} & {*related(store, FIRST)}) == 1
    return showing


def test_a_picture_is_gone_wherever_its_address_appears_until_it_is_released(places, ingest):
    before = places()
    send(ingest, {"id": PHOTO, "status": "withheld"})
    send(ingest, sample(PHOTO, id="late", thumbnail=ADDRESS))
    assert places() == set() and "late" not in shown(ingest)
    send(ingest, sample(PHOTO, thumbnail=ADDRESS, status="usable"))
    assert places() == before and "late" in shown(ingest)


@pytest.mark.parametrize("is_canceled_first", [False, True])
def test_a_purge_brings_no_picture_back(places, ingest, store, is_canceled_first):
    if is_canceled_first:
        send(ingest, {"id": PHOTO, "status": "canceled"})
    purge(store, [PHOTO], for_age=is_canceled_first)
    assert places() == set()


def test_a_kill_notice_under_a_new_id_takes_the_picture_down(places, ingest):
    send(ingest, {"id": "k", "kind": "image", "text": "PICTURE KILL: see above", "url": ADDRESS})
    assert places() == set()


def test_editors_keep_a_picture_out_under_every_name(places, store):
    (ruling, *_) = act(store, actions.exclude, PHOTO)
    assert places() == {"/api/items?id=again"}
    act(store, actions.undo, ruling.seq)
    act(store, actions.hero, "s1", PHOTO)
    for article in (FIRST, SECOND):
        act(store, give_verdict, article, PHOTO, Outcome.FAILED)
    assert not places() & {"/", "/api/top", "/api/top?language=en"}
    assert related(store, "again") == []


@pytest.mark.parametrize(
    ("caption", "is_a_kill"),
    [
        ("PHOTO KILL - The ferry aground.", True),
        ("*** MANDATORY KILL *** The ferry aground.", True),
        ("ATTENTION EDITORS - PICTURE WITHDRAWN. The ferry aground.", True),
        ("KILL KILL KILL", True),
        ("DO NOT USE: the ferry aground.", True),
        ("KILL BILL star Uma Thurman arrives.", False),
        ("POLICE KILL A BEAR", False),
        ("VIDEO: WITHDRAWAL OF TROOPS BEGINS", False),
        ("Do not use: a sign on the pier.", False),
    ],
)
def test_a_kill_notice_is_told_from_a_caption(caption, is_a_kill):
    item = parse_item({"id": "p", "kind": "image", "text": caption})
    assert (item.status is Status.CANCELED) == is_a_kill


def package(name, *members, **fields):
    texts = {m: {"uri": f"urn:{m}", "type": "text", "headline": f"Report {m}"} for m in members}
    return records({"uri": f"urn:{name}", "type": "composite", "associations": texts} | fields)


def test_a_killed_package_takes_the_members_that_only_it_brought(ingest):
    ingest.process(records({"uri": "urn:alone", "headline": "Report alone"}))
    ingest.process(package("one", "alone", "shared", "dropped", version=1))
    ingest.process(package("one", "alone", "shared", "own", version=2) + package("two", "shared"))
    everything = shown(ingest)
    ingest.process(package("one", version=1, pubstatus="canceled"))
    assert shown(ingest) == everything and len(everything) == 4
    ingest.process(package("one", version=3, pubstatus="canceled"))
    ingest.process(package("one", "own", version=2))
    assert shown(ingest).keys() == {"urn:alone", "urn:shared"}
    ingest.process(package("one", "own", version=4))
    assert shown(ingest) == everything


@pytest.mark.parametrize("later", [None, "Crews leave the pier"])
def test_a_photos_correction_waits_for_its_hidden_story(ingest, monkeypatch, later):
    def photo(caption):
        return {"uri": "urn:photo", "type": "picture", "headline": caption}

    now = time.time()
    story = {"uri": "urn:story", "headline": "Ferry aground", "embargoed": int(now) + 60}
    ingest.process(records(photo("Crews board the ferry")))
    ingest.process(records(story | {"associations": {"photo": photo("Crews board the tug")}}))
    assert shown(ingest) == {"urn:photo": "Crews board the ferry"}
    ingest.process(records(photo(later)) if later else [])
    monkeypatch.setattr(time, "time", lambda: now + 120)
    ingest.tend()
    assert shown(ingest)["urn:photo"] == (later or "Crews board the tug")


def test_an_article_is_as_new_as_its_publication_and_not_as_its_draft(quick, monkeypatch):
    now, zoo = time.time(), {"id": "zoo", "title": "Zoo welcomes a tiger cub"}
    send(quick, zoo | {"status": "draft"})
    monkeypatch.setattr(time, "time", lambda: now + 3 * DAY)
    (state,) = send(quick, zoo | {"status": "published"}).changed
    assert state.is_live and state.moment == now + 3 * DAY


def test_a_purge_leaves_no_category_in_the_file(quick):
    send(quick, sample(FIRST, category="Zymurgy"))
    purge(quick.store, [FIRST])
    assert b"zymurgy" not in Path(quick.store.name).read_bytes().lower()


def test_retention_spares_what_is_still_news(ingest, store):
    now, old = time.time(), {"published": "2019-05-01"}
    send(
        ingest,
        {"id": "old", "title": "Opera closes", "thumbnail": ADDRESS, **old},
        {"id": "old photo", "kind": "image", "text": "An empty stage", "url": ADDRESS, **old},
        {"id": "today", "title": "Mill reopens", "thumbnail": ADDRESS, "published": now},
        {"id": "file photo", "kind": "image", "text": "The mill", "parent": "today", **old},
        {"id": "live blog", "title": "Election live", "updated": now - 1, **old},
        {"id": "corrected", "title": "Flood watch", **old},
        {"id": "report", "title": "Inquiry finds fault", "embargo": now + DAY, **old},
    )
    send(ingest, {"id": "corrected", "title": "Flood watch lifted", **old})
    apply_retention(store, Settings(keep_text_days=30))
    with store.reading() as session:
        kept = set(session.items.with_text(source=None, before=None))
        assert live_items(session, ["today"])["today"].thumbnail == ADDRESS
    assert kept == {"today", "file photo", "live blog", "corrected", "report"}


@pytest.mark.parametrize(
    ("one", "other", "are_one"),
    [
        ("976/a/ladder-at-dawn.jpg", "240/a/ladder-at-dawn.jpg", True),
        ("w_300,h_200,c_fill/ladder.jpg", "ladder-scaled.jpg?itok=7", True),
        ("1/55_0123456789_b.jpg", "1/55_0123456789_m.jpg", True),
        ("2025/ladder-at-dawn.jpg", "2026/ladder-at-dawn.jpg", False),
        ("render.jpg?id=1", "render.jpg?id=2", False),
        ("gallery#1", "gallery#2", False),
    ],
)
def test_a_picture_has_one_key_in_all_its_sizes(one, other, are_one):
    keys = picture_key(f"https://img.test/{one}"), picture_key(f"http://img.test/{other}")
    assert (keys[0] == keys[1]) == are_one


@pytest.mark.parametrize("is_early", [False, True])
def test_a_picture_stays_down_though_its_takedown_was_early_or_its_id_is_reused(quick, is_early):
    photo, kill = sample(PHOTO, url=ADDRESS, version=1), {"id": PHOTO, "status": "canceled"}
    send(quick, *([kill, photo] if is_early else [photo, kill, sample(PHOTO, version=2)]))
    send(quick, sample(PHOTO, id="again", url=ADDRESS))
    assert shown(quick).keys() == (set() if is_early else {PHOTO})
