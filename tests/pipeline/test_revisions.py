import json
import os
import time
from datetime import UTC, datetime

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.news import ITEMS, logged, record, related, sample, send, stories
from verifier.pipeline.queries import UnknownItemError
from verifier.pipeline.revisions import Revisions
from verifier.readers import Record, read_inputs

ARTICLE, PHOTO = "fire-leeds-1", "fire-leeds-photo"
TAKEDOWN = {"id": ARTICLE, "status": "canceled"}


def revise(*deliveries):
    """The text that may be shown after these revisions of one item, or None."""
    revisions = Revisions({}, {}, set())
    for delivery in deliveries:
        origin, receipt, fields = (
            delivery if isinstance(delivery, tuple) else ("test", None, delivery)
        )
        revisions.take(Record(origin, record({"id": "a", **fields}).item, receipt))
    revisions.settle()
    return revisions.contents["a"].text if revisions.standings["a"].is_live else None


def text(words, **fields):
    return {"text": words, **fields}


GONE = {"status": "withheld"}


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
        ([text("first"), text("second"), text("first")], "second"),
        ([text("first", version=1), text("second", version=2), text("first", version=3)], "first"),
        ([GONE, text("late")], None),
        ([GONE, text("late", version=1, updated="2020-01-01")], None),
        ([GONE, text("back", updated="2999-01-01")], "back"),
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


def file(name, edition, *lines):
    return [(f"{name}:{n}", f"{edition} {n}", fields) for n, fields in enumerate(lines, 1)]


def test_reading_files_again_does_not_repeat_a_withdrawal_that_was_lifted():
    files = [*file("one", 1, text("a", version=1), GONE), *file("two", 2, text("back", version=2))]
    assert revise(*files, *files) == "back"


def test_nor_does_reading_a_file_that_has_grown():
    lines = [text("a", version=1), GONE, text("back", version=2)]
    assert revise(*file("f", 1, *lines), *file("f", 2, *lines)) == "back"
    assert revise(*file("f", 1, *lines), *file("f", 2, *lines, GONE, lines[2])) is None


def test_a_file_name_used_again_brings_a_new_withdrawal(tmp_path):
    path, deliveries = tmp_path / "latest.jsonl", []
    for edition, fields in enumerate([text("a", version=1), GONE, text("back", version=2), GONE]):
        path.write_text(json.dumps({"id": "a", **fields}))
        os.utime(path, (edition, edition))
        deliveries += [(r.origin, r.receipt, fields) for r in read_inputs([str(path)])]
    assert (revise(*deliveries[:3]), revise(*deliveries)) == ("back", None)


@settings(derandomize=True, max_examples=60)
@given(st.lists(st.integers(1, 12), min_size=1))
def test_the_highest_version_wins_in_any_order(versions):
    deliveries = [
        {**GONE, "version": n} if n % 3 == 0 else text(f"v{n}", version=n) for n in versions
    ]
    assert revise(*deliveries) == (None if max(versions) % 3 == 0 else f"v{max(versions)}")


def test_a_known_id_from_another_source_is_refused(pipeline):
    send(pipeline, ARTICLE)
    result = send(pipeline, sample("ferry-bergen-1", id=ARTICLE, source="Another outlet"))
    assert "belongs to the source" in result.refusals[0].cause
    assert result.events == []


def test_a_correction_retracts_a_link_without_quoting(pipeline, store):
    send(pipeline, ARTICLE, PHOTO, "fire-leeds-2", "fossil-winton-2")
    result = send(pipeline, sample("fossil-winton-1", id=ARTICLE, source=ITEMS[ARTICLE].source))
    (retraction,) = [decision for decision in result.decisions if decision.candidate == PHOTO]
    assert not retraction.passed
    assert not any(row.evidence or row.reason for row in retraction.breakdown[1:])
    assert related(store, ARTICLE) == ["fossil-winton-2"]
    assert stories(store) == [{ARTICLE, "fossil-winton-2"}, {"fire-leeds-2"}]
    with store.reading() as session:
        earlier, latest = session.decisions.history(retraction.id)
    assert earlier.passed and not any(row.evidence for row in earlier.breakdown)
    assert latest == retraction


def test_new_metadata_alone_is_stored_without_judging_again(pipeline, store):
    send(pipeline, ARTICLE, PHOTO)
    assert send(pipeline, sample(ARTICLE, extra={"slot": 4})).decisions == []
    with store.reading() as session:
        assert session.documents.items([ARTICLE])[ARTICLE].extra == {"slot": 4}


def test_a_withdrawn_item_is_retracted_and_never_quoted_until_it_is_back(pipeline, store):
    send(pipeline, sample(ARTICLE, version=1), PHOTO)
    (retraction,) = send(pipeline, TAKEDOWN).decisions
    assert (retraction.passed, retraction.gate) == (False, "withdrawn")
    assert b"Harrowell" not in msgspec.json.encode(logged(store))
    assert send(pipeline, "fire-leeds-video").decisions == []
    assert (related(store, PHOTO), stories(store)) == ([], [])
    with pytest.raises(UnknownItemError, match="withdrawn"):
        related(store, ARTICLE)

    send(pipeline, sample(ARTICLE, version=2))
    assert set(related(store, ARTICLE)) == {PHOTO, "fire-leeds-video"}


def test_an_embargoed_item_is_paired_when_its_time_comes(pipeline, store, monkeypatch):
    lifts = time.time() + 3600
    embargo = datetime.fromtimestamp(lifts, UTC).isoformat()
    send(
        pipeline,
        sample(ARTICLE, embargoed_until=embargo),
        sample(PHOTO, parent=ARTICLE),
        "fire-leeds-2",
    )
    assert pipeline.release_due().events == []
    assert related(store, "fire-leeds-2") == []

    monkeypatch.setattr(time, "time", lambda: lifts + 1)
    pipeline.release_due()
    assert set(related(store, "fire-leeds-2")) == {ARTICLE, PHOTO}


@pytest.mark.parametrize("came_alone", ["never", "before", "after"])
def test_a_photo_shares_its_parents_takedown_unless_it_also_came_alone(pipeline, store, came_alone):
    if came_alone == "before":
        send(pipeline, PHOTO)
    send(pipeline, ARTICLE, sample(PHOTO, parent=ARTICLE), "fire-leeds-2")
    if came_alone == "after":
        send(pipeline, PHOTO)
    send(pipeline, TAKEDOWN)
    assert related(store, "fire-leeds-2") == ([] if came_alone == "never" else [PHOTO])


def test_a_photo_inside_an_article_already_taken_down_stays_hidden(pipeline, store):
    send(pipeline, TAKEDOWN, "fire-leeds-2")
    send(pipeline, ARTICLE, sample(PHOTO, parent=ARTICLE))
    assert related(store, "fire-leeds-2") == []


def test_a_photo_that_came_alone_takes_no_caption_from_an_embargoed_article(pipeline, store):
    send(pipeline, sample(PHOTO, version=1))
    secret = sample(PHOTO, version=2, parent=ARTICLE, text="The owner will be charged.")
    send(pipeline, sample(ARTICLE, embargoed_until="2999-01-01"), secret)
    with store.reading() as session:
        assert session.documents.items([PHOTO])[PHOTO].text == ITEMS[PHOTO].text


def test_what_came_inside_a_refused_item_is_refused(pipeline):
    send(pipeline, ARTICLE)
    result = send(pipeline, sample(ARTICLE, source="Another outlet"), sample(PHOTO, parent=ARTICLE))
    assert (len(result.refusals), result.events) == (2, [])


def test_an_embargo_is_inherited_at_any_depth():
    revisions = Revisions({}, {}, set())
    revisions.take(record({"id": "0", "text": "a", "embargoed_until": "2999-01-01"}))
    for depth in range(1, 40):
        revisions.take(record({"id": str(depth), "text": "a", "parent": str(depth - 1)}))
    revisions.settle()
    assert not any(standing.is_live for standing in revisions.standings.values())


@pytest.mark.parametrize("fate", [TAKEDOWN, sample("fossil-winton-1", id=ARTICLE, source=None)])
def test_copies_keep_their_photo_whatever_becomes_of_the_original(pipeline, store, fate):
    send(pipeline, ARTICLE, *(sample(ARTICLE, id=f"copy-{n}") for n in range(14)))
    send(pipeline, PHOTO, "fossil-winton-video")
    send(pipeline, fate)
    assert related(store, "copy-5") == [PHOTO]
    if fate is not TAKEDOWN:
        assert related(store, ARTICLE) == ["fossil-winton-video"]
