"""Deliveries, rulings and writers that cross each other."""

import time

from tests.laws.doors import Portal
from tests.news import ITEMS, act, related, sample, send, stories
from verifier.editorial import actions
from verifier.editorial.verdicts import give_verdict
from verifier.front.top import FrontPage
from verifier.ingest import Ingest
from verifier.lifecycle.purge import purge
from verifier.model.decision import Outcome
from verifier.readers import Record
from verifier.requests import PairRequest
from verifier.store.items import Route

FIRE, MORE_FIRE, COPY, PHOTO = (f"fire-leeds-{end}" for end in (1, 2, "copy", "photo"))
FERRY, MORE_FERRY = "ferry-bergen-1", "ferry-bergen-2"


def state(store, key):
    with store.reading() as session:
        return session.items.get([key])[key]


def stored(store, key):
    with store.reading() as session:
        return session.documents.items([key]).get(key)


def test_a_quiet_backfill_still_retracts_what_portals_have(store, engine, ingest):
    send(ingest, FIRE, PHOTO)
    portal = Portal().follow(store)
    assert portal.served([FIRE])[FIRE][1]
    backfill = Ingest(store, engine, 1000, Route.ARCHIVE, quiet=True)
    send(backfill, {"id": PHOTO, "status": "canceled"}, FERRY, MORE_FERRY)
    served = portal.follow(store).served([FIRE, FERRY])
    assert served == {FIRE: ("s1", []), FERRY: (None, [])}


def test_a_late_pair_message_does_not_undo_a_correction(store, ingest):
    old = sample(FIRE, title="Twenty dead in Leeds fire")
    send(ingest, old, PHOTO)
    send(ingest, FIRE)
    inline = (Record("pairs", old),)
    result = ingest.process(
        [PairRequest(origin="pairs", seed=FIRE, candidates=(PHOTO,), inline=inline)]
    )
    assert stored(store, FIRE).title == ITEMS[FIRE].title
    assert "judged as stored" in result.skips[0].reason


def test_a_later_revision_corrects_a_photos_parent(store, ingest):
    send(ingest, FIRE, FERRY, sample(PHOTO, parent=FERRY, version="1"))
    assert related(store, FERRY) == [PHOTO]
    send(ingest, sample(PHOTO, parent=FIRE, version="2"))
    assert (related(store, FERRY), related(store, FIRE)) == ([], [PHOTO])


def test_a_purge_reaches_a_photo_that_a_correction_dropped(store, ingest):
    article = sample(FIRE)
    photo = Record("wire", sample(PHOTO, parent=FIRE), inside=article)
    ingest.process([Record("wire", article, holds=(PHOTO,)), photo])
    ingest.process([Record("wire", article, holds=())])
    assert purge(store, [FIRE]) == 2
    assert stored(store, PHOTO) is None


def test_a_second_takedown_does_not_backdate_the_first(store, ingest):
    send(ingest, sample(FIRE, updated="2026-03-09T07:00Z"), {"id": FIRE, "status": "canceled"})
    send(ingest, {"id": FIRE, "status": "canceled", "updated": "2026-03-09T08:00Z"})
    send(ingest, sample(FIRE, updated="2026-03-09T09:00Z"))
    assert not state(store, FIRE).is_live


def test_text_corrected_during_judging_is_nobodys_original(store, engine, ingest, monkeypatch):
    send(ingest, FIRE)
    other = Ingest(store, engine, 1000)
    correction = sample(FERRY, id=FIRE, source=ITEMS[FIRE].source)
    monkeypatch.setattr(ingest.recent, "trim", lambda: send(other, correction))
    send(ingest, COPY)
    assert state(store, COPY).copy_of is None
    assert stories(store) == [{FIRE}, {COPY}]


def test_undoing_a_merge_takes_newcomers_along(store, ingest):
    send(ingest, FIRE, FERRY)
    merge = act(store, actions.merge, "s1", "s2")[0]
    send(ingest, MORE_FERRY)
    act(store, actions.undo, merge.seq)
    assert sorted(stories(store), key=len) == [{FIRE}, {FERRY, MORE_FERRY}]


def test_a_verdict_on_a_copy_can_be_taken_back_on_the_original(store, ingest):
    send(ingest, FIRE, COPY, PHOTO)
    act(store, give_verdict, COPY, PHOTO, Outcome.FAILED)
    assert related(store, FIRE) == []
    act(store, give_verdict, FIRE, PHOTO, None)
    assert related(store, FIRE) == [PHOTO]


def test_a_killed_photo_is_no_other_reports_thumbnail(store, ingest):
    address, front = "https://example.org/fire.jpg", FrontPage()
    send(ingest, FIRE, sample(PHOTO, parent=FIRE, thumbnail=address))
    send(ingest, sample(MORE_FIRE, thumbnail=address))
    send(ingest, {"id": PHOTO, "status": "canceled"})
    with store.reading() as session:
        assert [card.hero for card in front.top(session)] == [None]


def test_an_expired_story_leaves_the_front_page_before_any_writer_runs(store, ingest, monkeypatch):
    front, later = FrontPage(), time.time() + 10**10
    send(ingest, sample(FIRE, expires="2200-01-01T00:00Z"))
    with store.reading() as session:
        assert len(front.top(session)) == 1
        monkeypatch.setattr(time, "time", lambda: later)
        assert (front.top(session), list(session.stories.membership())) == ([], [])
