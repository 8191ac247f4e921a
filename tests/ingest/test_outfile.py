import json

import pytest

from tests.news import ITEMS, logged, send
from verifier.model.decision import Decision
from verifier.serving.outfile import OutFile
from verifier.store.cursors import Cursors


def seqs(path):
    return [json.loads(line)["seq"] for line in path.read_text("utf-8").splitlines()]


@pytest.mark.parametrize("torn_bytes", [0, 1, 700])
def test_a_writer_killed_before_its_cursor_moved_doubles_nothing(
    ingest, store, tmp_path, monkeypatch, torn_bytes
):
    path = tmp_path / "out.jsonl"
    out = OutFile(path, store)
    send(ingest, *list(ITEMS)[:8])
    with monkeypatch.context() as patch:
        patch.setattr(Cursors, "set", lambda *_: None)
        out.catch_up()
    written = path.read_bytes()
    path.write_bytes(written[: len(written) - torn_bytes])
    OutFile(path, store)
    assert seqs(path) == [event.seq for event in logged(store) if isinstance(event, Decision)]


def test_what_a_file_already_held_stays(ingest, store, tmp_path):
    path = tmp_path / "out.jsonl"
    path.write_text('{"seq": 999}')
    result = send(ingest, "fire-leeds-1", "fire-leeds-photo")
    OutFile(path, store)
    assert seqs(path) == [999, result.decisions[0].seq]


def test_a_rotated_file_goes_on_where_the_old_one_ended(ingest, store, tmp_path):
    path = tmp_path / "out.jsonl"
    send(ingest, "fire-leeds-1", "fire-leeds-photo")
    out = OutFile(path, store)
    path.rename(tmp_path / "old.jsonl")
    result = send(ingest, "fire-leeds-video")
    out.catch_up()
    assert seqs(path) == [decision.seq for decision in result.decisions]
