"""Which records of a file are replays."""

import os
import shutil
from functools import partial

import pytest

from verifier.lifecycle.editions import edition_of
from verifier.readers import read_inputs

ROWS = "id,status,title\na,,Ferry aground\nb,canceled,\n"


@pytest.fixture
def receipts(store):
    def read(path):
        return [record.receipt for record in read_inputs([str(path)], partial(edition_of, store))]

    return read


def test_a_log_keeps_its_receipts_as_it_grows_and_is_rotated(receipts, tmp_path):
    log = tmp_path / "log.csv"
    log.write_text(f"{ROWS}c,,Library op")
    status, first = log.stat(), receipts(log)
    assert first[1] == f"{status.st_size} {status.st_mtime_ns} 1"  # as release 0.1.0 stored it
    with log.open("a") as file:
        file.write("ens\nd,,Pier closes\n")
    second = receipts(log)
    assert [receipt in first for receipt in second] == [True, True, False, False]
    assert receipts(log) == receipts(log.rename(tmp_path / "log.1.csv")) == second


def test_a_file_written_anew_or_another_file_shares_no_receipt(receipts, tmp_path):
    path, seen = tmp_path / "export.csv", []
    for second, content in enumerate([ROWS, ROWS.replace("Ferry", "Barge"), ROWS, ROWS]):
        path.write_text(content)
        os.utime(path, (0, max(second, 2)))  # a coarse clock
        seen += receipts(path)
    seen += receipts(shutil.copy2(path, tmp_path / "twin.csv"))
    assert len(set(seen)) == 10
