import time
from datetime import UTC, datetime

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.news import ITEMS, logged, record, related, sample, send, stories
from verifier.ingest import Ingest
from verifier.lifecycle.deliveries import live_among
from verifier.readers import Record
from verifier.serving.items import UnknownItemError

ARTICLE, PHOTO = "fire-leeds-1", "fire-leeds-photo"
TAKEDOWN = {"id": ARTICLE, "status": "canceled"}


def revise(*deliveries):
    """The text that may be shown after these revisions of one item, or None."""
    live, _ = live_among(record({"id": "a", **fields}) for fields in deliveries)
    return live["a"].text if live else None


def text(words, **fields):
    return {"text": words, **fields}


GONE, KILLED = {"status": "withheld"}, {"status": "canceled"}
MORNING, NOON, FUTURE = "2026-03-04T09:30Z", "2026-03-04T12:00Z", "2999-01-01"


@pytest.mark.parametrize(
    ("deliveries", "shown"),
    [
        ([text("ten", version=10), text("nine", version=9)], "ten"),
        (
            [
                text("new", version=1, updated="2026-01-02"),
                text("old", version=1, updated="2026-01-01"),
            ],
            "new",
        ),
        (
            [
                text("v1", version=1, updated="2026-01-02"),
                text("v2", version=2, updated="2026-01-01"),
            ],
            "v2",
        ),
        ([text("first"), text("second"), text("first")], "first"),
        ([text("a"), text("a", embargo=True), text("a")], "a"),
        ([text("a", embargo=True), text("a"), text("a", embargo=True)], None),
        ([text("a", updated=MORNING), {**KILLED, "updated": "2026-03-04"}], None),
        ([text("a", updated=MORNING), {**KILLED, "updated": "2026-03-03"}], "a"),
        (
            [
                text("a", updated=MORNING),
                {**KILLED, "updated": "2026-03-04"},
                text("b", updated=NOON),
            ],
            None,
        ),
        ([text("a", updated=MORNING), KILLED, text("b", updated=NOON)], None),
        ([text("a", updated=MORNING), GONE, text("b", updated=NOON)], "b"),
        ([text("a"), GONE, text("cleared", status="usable")], "cleared"),
        ([text("a"), GONE, text("a", status="usable")], "a"),
        ([text("a", version=1), GONE, text("a", version=1, status="usable")], None),
        ([text("a", version=1, status="draft"), text("a", version=1, status="published")], "a"),
        ([text("a", updated=FUTURE), text("b", updated=NOON)], "b"),
        ([text("a", updated=FUTURE), {**KILLED, "updated": NOON}], None),
        ([text("a", updated=MORNING), {**KILLED, "updated": FUTURE}], None),
        ([text("a", updated=NOON), text("b", updated=FUTURE), text("c", updated=MORNING)], "b"),
        ([text("a"), KILLED, text("cleared", status="usable")], None),
        ([text("a"), KILLED, GONE, text("cleared", status="usable")], None),
        ([text("a", version=1), KILLED, text("back", version=2)], "back"),
        ([GONE, text("overtaken", status="usable")], None),
        ([GONE, text("a", version=1), text("a", version=2)], "a"),
        ([KILLED, text("a", version=1), text("b", version=2)], None),
        ([text("first", version=1), text("second", version=2), text("first", version=3)], "first"),
        ([GONE, text("late")], None),
        ([GONE, text("late", version=1, updated="2020-01-01")], None),
        ([{**GONE, "updated": MORNING}, text("back", updated=NOON)], "back"),
        ([KILLED, text("back", updated=FUTURE)], None),
        ([text("a", version=1), GONE, text("a", version=1)], None),
        ([text("a"), GONE, text("edited")], None),
        ([text("a", version=1), GONE, text("back", version=2)], "back"),
        ([text("a", version=1), GONE, text("back", version=2), GONE], None),
        ([text("a", version=3), {**GONE, "version": 2}], "a"),
        ([text("a", version=3), {**GONE, "version": 3}], None),
        ([{**GONE, "version": 2}, text("early", version=1)], None),
    ],
)
def test_the_order_of_revisions(deliveries, shown):
    assert revise(*deliveries) == shown


def deliver(ingest, receipt, fields):
    return ingest.process([Record("test", record({"id": "a", **fields}).item, receipt)])


def test_a_delivery_read_again_changes_nothing_even_if_it_changed_nothing_the_first_time(ingest):
    deliveries = [
        text("false headline"),
        text("false headline"),
        GONE,
        text("true headline", status="usable"),
    ]
    for receipt, fields in enumerate(deliveries):
        deliver(ingest, f"offset {receipt}", fields)
    for receipt, fields in enumerate(deliveries):
        assert deliver(ingest, f"offset {receipt}", fields).events == []
    assert deliver(ingest, "offset 9", GONE).changed


def test_a_takedown_that_does_nothing_says_so(ingest):
    (unknown,) = deliver(ingest, None, {**GONE, "version": 1}).skips
    deliver(ingest, None, text("back again", version=3))
    (stale,) = deliver(ingest, None, {**KILLED, "version": 2}).skips
    assert "not stored" in unknown.reason and "ignored" in stale.reason


@settings(derandomize=True, max_examples=60)
@given(st.lists(st.integers(1, 12), min_size=1))
def test_the_highest_version_wins_in_any_order(versions):
    deliveries = [
        {**GONE, "version": n} if n % 3 == 0 else text(f"v{n}", version=n) for n in versions
    ]
    assert revise(*deliveries) == (None if max(versions) % 3 == 0 else f"v{max(versions)}")


def test_a_known_id_from_another_source_is_refused(ingest):
    send(ingest, ARTICLE)
    result = send(ingest, sample("ferry-bergen-1", id=ARTICLE, source="Another outlet"))
    assert "belongs to the source" in result.refusals[0].cause
    assert result.events == []


def test_a_correction_retracts_a_link_without_quoting(ingest, store):
    send(ingest, ARTICLE, PHOTO, "fire-leeds-2", "fossil-winton-2")
    result = send(ingest, sample("fossil-winton-1", id=ARTICLE, source=ITEMS[ARTICLE].source))
    (retraction,) = [decision for decision in result.decisions if decision.candidate == PHOTO]
    assert not retraction.passed
    assert not any(row.evidence or row.reason for row in retraction.breakdown[1:])
    assert related(store, ARTICLE) == ["fossil-winton-2"]
    assert stories(store) == [{ARTICLE, "fossil-winton-2"}, {"fire-leeds-2"}]
    with store.reading() as session:
        earlier, latest = session.decisions.history(retraction.id)
    assert earlier.passed and not any(row.evidence for row in earlier.breakdown)
    assert latest == retraction


def test_new_metadata_alone_is_stored_without_judging_again(ingest, store):
    send(ingest, ARTICLE, PHOTO)
    assert send(ingest, sample(ARTICLE, extra={"slot": 4})).decisions == []
    with store.reading() as session:
        assert session.documents.items([ARTICLE])[ARTICLE].extra == {"slot": 4}


def test_a_withdrawn_item_is_retracted_and_never_quoted_until_it_is_back(ingest, store):
    send(ingest, sample(ARTICLE, version=1), PHOTO)
    (retraction,) = send(ingest, TAKEDOWN).decisions
    assert (retraction.passed, retraction.gate) == (False, "withdrawn")
    assert b"Harrowell" not in msgspec.json.encode(logged(store))
    assert send(ingest, "fire-leeds-video").decisions == []
    assert (related(store, PHOTO), stories(store)) == ([], [])
    with pytest.raises(UnknownItemError, match="withdrawn"):
        related(store, ARTICLE)

    send(ingest, sample(ARTICLE, version=2))
    assert set(related(store, ARTICLE)) == {PHOTO, "fire-leeds-video"}


def test_an_embargoed_item_is_paired_when_its_time_comes(ingest, store, monkeypatch):
    lifts = time.time() + 3600
    embargo = datetime.fromtimestamp(lifts, UTC).isoformat()
    send(
        ingest,
        sample(ARTICLE, embargoed_until=embargo),
        sample(PHOTO, parent=ARTICLE),
        "fire-leeds-2",
    )
    assert ingest.tend().events == []
    assert related(store, "fire-leeds-2") == []

    monkeypatch.setattr(time, "time", lambda: lifts + 1)
    ingest.tend()
    assert set(related(store, "fire-leeds-2")) == {ARTICLE, PHOTO}


@pytest.mark.parametrize("came_alone", ["never", "before", "after"])
def test_a_photo_shares_its_parents_takedown_unless_it_also_came_alone(ingest, store, came_alone):
    if came_alone == "before":
        send(ingest, PHOTO)
    send(ingest, ARTICLE, sample(PHOTO, parent=ARTICLE), "fire-leeds-2")
    if came_alone == "after":
        send(ingest, PHOTO)
    send(ingest, TAKEDOWN)
    assert related(store, "fire-leeds-2") == ([] if came_alone == "never" else [PHOTO])


def test_a_photo_inside_an_article_already_taken_down_stays_hidden(ingest, store):
    send(ingest, TAKEDOWN, "fire-leeds-2")
    send(ingest, ARTICLE, sample(PHOTO, parent=ARTICLE))
    assert related(store, "fire-leeds-2") == []


def test_a_photo_that_came_alone_takes_no_caption_from_an_embargoed_article(ingest, store):
    send(ingest, sample(PHOTO, version=1))
    secret = sample(PHOTO, version=2, parent=ARTICLE, text="The owner will be charged.")
    send(ingest, sample(ARTICLE, embargoed_until="2999-01-01"), secret)
    with store.reading() as session:
        assert session.documents.items([PHOTO])[PHOTO].text == ITEMS[PHOTO].text


def test_what_came_inside_a_refused_item_is_refused(ingest):
    send(ingest, ARTICLE)
    result = send(ingest, sample(ARTICLE, source="Another outlet"), sample(PHOTO, parent=ARTICLE))
    assert (len(result.refusals), result.events) == (2, [])


def test_an_embargo_is_inherited_at_any_depth():
    inner = [{"id": str(depth), "text": "a", "parent": str(depth - 1)} for depth in range(1, 400)]
    for embargo, shown in (("2999-01-01", 0), (None, 400)):
        live, _ = live_among(map(record, [*inner, {"id": "0", "text": "a", "embargo": embargo}]))
        assert len(live) == shown


def nested(parent, *children):
    """As a wire format gives them."""
    parent, children = record(parent).item, [record(child).item for child in children]
    inner = (child.model_copy(update={"parent": parent.id}) for child in children)
    holder = Record("test", parent, holds=tuple(child.id for child in children))
    return [holder, *(Record("test", child, inside=parent) for child in inner)]


def test_a_photo_lives_while_any_story_holds_it(ingest, store):
    send(ingest, "fire-leeds-3")
    ingest.process([*nested(ARTICLE, PHOTO), *nested("fire-leeds-2", PHOTO)])
    send(ingest, TAKEDOWN)
    assert PHOTO in related(store, "fire-leeds-3")
    ingest.process(nested("fire-leeds-2"))
    assert PHOTO not in related(store, "fire-leeds-3")


def test_a_story_cannot_drop_what_named_it_as_parent_and_never_came_inside_it(ingest, store):
    send(ingest, sample(PHOTO, parent=ARTICLE), sample("fire-leeds-comment", parent=ARTICLE))
    ingest.process(nested(ARTICLE))
    assert set(related(store, ARTICLE)) == {PHOTO, "fire-leeds-comment"}


def test_a_stale_story_does_not_bring_back_the_photo_that_a_correction_dropped(ingest, store):
    for version, photos in ((1, [PHOTO]), (2, []), (1, [PHOTO])):
        for each in nested(sample(ARTICLE, version=version), *photos):
            ingest.process([each])
    assert related(store, ARTICLE) == []


def test_a_photo_that_came_alone_can_be_canceled_inside_a_story(ingest, store):
    send(ingest, PHOTO)
    ingest.process(nested(ARTICLE, {"id": PHOTO, "status": "canceled"}))
    assert related(store, ARTICLE) == []


def test_a_photo_waits_for_its_parent(ingest, store):
    assert send(ingest, "fire-leeds-2", sample(PHOTO, parent=ARTICLE)).waiting == [PHOTO]
    assert related(store, "fire-leeds-2") == []
    send(ingest, ARTICLE)
    assert set(related(store, "fire-leeds-2")) == {ARTICLE, PHOTO}


def test_an_item_goes_when_it_expires_and_takes_its_photo_along(ingest, store, monkeypatch):
    ends = time.time() + 3600
    expiring = sample(ARTICLE).model_copy(update={"expires": datetime.fromtimestamp(ends, UTC)})
    send(ingest, expiring, sample(PHOTO, parent=ARTICLE), "fire-leeds-2")
    assert len(related(store, "fire-leeds-2")) == 2
    monkeypatch.setattr(time, "time", lambda: ends + 1)
    assert not any(decision.passed for decision in ingest.tend().decisions)
    assert related(store, "fire-leeds-2") == []


def test_pictures_with_one_caption_are_not_copies_unless_they_are_one_picture(ingest, store):
    addresses = [f"https://example.org/{number}.jpg" for number in (1, 2, 3, 3)]
    send(ingest, ARTICLE, *(sample(PHOTO, id=f"p{n}", url=url) for n, url in enumerate(addresses)))
    assert sorted(related(store, ARTICLE)) == ["p0", "p1", "p2"]


def test_all_of_an_events_photos_attach_when_they_come_before_the_article(ingest, store):
    send(ingest, *(sample(PHOTO, id=f"p{n}", url=f"https://example.org/{n}") for n in range(60)))
    send(ingest, ARTICLE)
    assert len(related(store, ARTICLE)) == 60


def test_comments_and_photos_do_not_push_articles_out_of_the_index(store, engine):
    ingest = Ingest(store, engine, index_size=2)
    send(ingest, ARTICLE)
    send(ingest, *(key for key, item in ITEMS.items() if not item.kind.is_seed))
    assert ARTICLE in ingest.recent.index and ARTICLE in Ingest(store, engine, 2).recent.index


@pytest.mark.parametrize("fate", [TAKEDOWN, sample("fossil-winton-1", id=ARTICLE, source=None)])
def test_copies_keep_their_photo_whatever_becomes_of_the_original(ingest, store, fate):
    send(ingest, ARTICLE, *(sample(ARTICLE, id=f"copy-{n}") for n in range(14)))
    send(ingest, PHOTO, "fossil-winton-video")
    send(ingest, fate)
    assert related(store, "copy-5") == [PHOTO]
    if fate is not TAKEDOWN:
        assert related(store, ARTICLE) == ["fossil-winton-video"]
