"""Backup and restore, by the commands that docs/operations.md gives."""

import json
import sqlite3
import subprocess
from contextlib import closing

import pytest
from kafka import TopicPartition

from examples import portal
from tests.laws.doors import Portal, by_python, plainly
from tests.news import ITEMS, act, related, send, verifier
from tests.stream import Stream
from verifier.editorial import actions
from verifier.editorial.verdicts import give_verdict
from verifier.ingest import Ingest
from verifier.model.decision import Outcome
from verifier.store import Store
from verifier.store.log import never
from verifier.stories.draft import StoryDraft
from verifier_consumers.broker import new_admin

ARTICLE, PHOTO, VIDEO = "fire-leeds-1", "fire-leeds-photo", "fire-leeds-video"


def box_from_topic(stream):
    boxes = portal.open_boxes(":memory:")
    for decision in stream.values("decisions"):
        portal.apply(boxes, decision)
    return set(portal.box(boxes, ARTICLE))


def test_a_restored_postgresql_reuses_no_seq_and_catches_up(
    kafka, postgres, working, engine, tmp_path
):
    db, restored, dump = postgres.new_database(), postgres.new_database(), tmp_path / "news.dump"
    with Stream(kafka, db, tmp_path, partitions=2) as before:
        with working(before):
            before.send("items", ITEMS[ARTICLE], ITEMS["fire-leeds-2"])
            before.settle()
            backup = [postgres.program("pg_dump"), "--format=custom", f"--file={dump}", db]
            subprocess.run(backup, check=True)
            before.send("items", ITEMS[PHOTO], (b"fire-leeds-2", None))
            # This one does not come through Kafka, so nothing will bring it back.
            send(Ingest(before.store, engine, 1000), VIDEO)
        assert box_from_topic(before) == {PHOTO, VIDEO}
        published = before.values("decisions") + before.values("stories")

    restore = [postgres.program("pg_restore"), "--single-transaction", f"--dbname={restored}", dump]
    subprocess.run(restore, check=True)
    same = before.settings.model_dump(exclude_defaults=True, exclude={"db"})
    with Stream(kafka, restored, tmp_path, **same) as after:
        head = after.log()[-1].seq
        refused = after.command("consume", "--metrics-port", after.worker().port)
        assert refused.returncode == 2 and "verifier recover" in refused.stderr
        assert "read 2 messages; 2 lost links" in after.command("recover").stderr
        with working(after):
            pass
        new = [event.seq for event in after.log() if event.seq > head]
        assert min(new) > max(event["seq"] for event in published) and max(new) < 2**53
        assert box_from_topic(after) == {PHOTO}


def test_recover_names_the_input_that_has_expired(stream):
    stream.send("items", ITEMS[ARTICLE], (ARTICLE.encode(), None))
    partition = TopicPartition(stream.topic("items"), stream.messages("items")[0].partition)
    with closing(new_admin(stream.settings)) as admin:
        admin.delete_records({partition: 2})
    done = stream.command("recover")
    assert done.returncode == 1
    assert f"{partition.topic}/{partition.partition}:0-1" in done.stderr


def test_a_new_portal_starts_from_a_snapshot_and_follows_on(stream, working):
    with working(stream):
        stream.send("items", *ITEMS.values())
        stream.settle()
        early = stream.values("decisions") + stream.values("stories")
        stream.send("items", (PHOTO.encode(), None))
        stream.settle()
        lines = stream.command("snapshot").stdout.splitlines()
        stream.send("items", (VIDEO.encode(), None), (b"fire-leeds-2", None))
    everything = stream.values("decisions") + stream.values("stories")
    late = [message for message in everything if message["seq"] > json.loads(lines[-1])["seq"]]

    for retained in (late, early + late):
        boxes = portal.open_boxes(":memory:")
        portal.load(boxes, lines)
        assert VIDEO in portal.box(boxes, ARTICLE)
        for message in retained:
            portal.apply(boxes, message)
        with stream.store.reading() as session:
            items = session.items.get(ITEMS)
        for key, item in items.items():
            assert portal.story(boxes, key) == item.story
            assert {*portal.box(boxes, key)} == {
                *(related(stream.store, key) if item.is_live else ())
            }
    with pytest.raises(SystemExit, match="cut off"):
        portal.load(boxes, lines[:-1])


def test_one_sqlite_backup_can_be_restored_twice(engine, tmp_path):
    with Store(tmp_path / "news.db") as store:
        send(Ingest(store, engine, 1000), ARTICLE)
        used = []
        for name in ("first.db", "second.db"):
            with closing(sqlite3.connect(store.name)) as connection:
                connection.execute("VACUUM INTO ?", [str(tmp_path / name)])
        used += send(Ingest(store, engine, 1000), PHOTO).events
    for name in ("first.db", "second.db"):
        assert verifier("recover", "--db", tmp_path / name).returncode == 0
        with Store(tmp_path / name) as store:
            used += send(Ingest(store, engine, 1000), PHOTO).events
    seqs = [event.seq for event in used]
    assert len(seqs) == 6 and seqs == sorted(set(seqs))


def test_after_a_restore_a_portal_and_the_store_agree_on_what_was_merged_and_ruled_since(
    kafka, working, engine, tmp_path
):
    ids = [ARTICLE, PHOTO, "fire-bristol-1", "fire-bristol-2", "ferry-bergen-1"]
    with Stream(kafka, tmp_path / "news.db", tmp_path, partitions=2) as before, working(before):
        send(Ingest(before.store, engine, 100), *ids[:3], ids[4])
        story = {key: story for key, (story, _) in by_python(before.store, ids).items()}
        with closing(sqlite3.connect(before.store.name)) as connection:
            connection.execute("VACUUM INTO ?", [str(tmp_path / "backup.db")])
        act(before.store, give_verdict, ARTICLE, PHOTO, Outcome.FAILED)
        act(before.store, actions.merge, story[ARTICLE], story["ferry-bergen-1"])
        with before.store.writing() as session:
            draft = StoryDraft(session, ())
            draft.merge(story["fire-bristol-1"], story[ARTICLE])
            draft.write(session, "shipped", never)

    same = before.settings.model_dump(exclude_defaults=True, exclude={"db"})
    with Stream(kafka, tmp_path / "backup.db", tmp_path, **same) as after:
        assert after.command("recover").returncode == 0
        with working(after):
            after.send("items", ITEMS["fire-bristol-2"])
        told = Portal().take(after.values("decisions") + after.values("stories")).served(ids)
        assert plainly(told) == plainly(by_python(after.store, ids))
        assert PHOTO in plainly(told)[ARTICLE][1]
