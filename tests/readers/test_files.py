import gzip
import io
import os
import sys
from datetime import date
from pathlib import Path

import pytest
from openpyxl import Workbook
from xopen import xopen

from tests.readers.samples import RSS, brief, items, read
from verifier.errors import VerifierError
from verifier.readers import Refusal, TableRow, read_inputs, read_table
from verifier.readers.formats import read_stream
from verifier.readers.lines import MAX_DOCUMENT

A, B = '{"id": "1", "title": "Café, closed"}', '{"id": "2", "title": "Ferry"}'


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "saved",
    [
        f"\ufeff\r\n{A}\r\n\r\n{B}",
        f"[\n{A},\n{B}\n]",
        f'{{"items": [{A}, {B}]}}',
        f"{A}\n{B}".replace(', "title"', ',\n "title"'),
        'id,title\n1,"Café, closed"\n2,Ferry\n',
        "\ufeffsep=;\r\nMarch export;\r\n\r\n ID ;Title;\r\n1;Café, closed;\r\n;;\r\n2;Ferry\r\n",
        "id\ttitle\r1.0\tCafé, closed\rid\ttitle\r2.0\tFerry",
    ],
)
def test_files_as_people_save_them(saved: str) -> None:
    assert items(saved) == items(f"{A}\n{B}\n")


@pytest.mark.parametrize(
    "bad",
    [b'{"id": "x", "title": ', b"oops", b"7", b'{"id": "x", "title": "\xe9"}', b"[" * 100_000],
    ids=["cut off", "prose", "number", "latin-1", "deep"],
)
def test_a_bad_line_costs_only_itself(bad: bytes) -> None:
    lines = [bad, A.encode(), bad, B.encode()]
    assert brief(read(b"\n".join(lines))) == ["Refusal in:1", "1", "Refusal in:3", "2"]


def test_a_gigantic_line_costs_only_itself() -> None:
    outcomes = read(f'{{"id": "{"x" * MAX_DOCUMENT}"}}\n{A}')
    assert brief(outcomes) == ["Refusal in:1", "1"]
    assert "longer than the limit" in str(outcomes[0])


def test_a_bad_row_costs_only_itself() -> None:
    table = (
        b'id,title\n1,"Stray\n2,Fin\xc3\xa9\n3,"Two\nlines"\n4,one,too many\n5,caf\xe9\n6,Last\n'
    )
    expected = ["Refusal in:2", "2", "3", "Refusal in:6", "Refusal in:7", "6"]
    assert brief(read(table)) == expected


def test_unquoted_tsv_keeps_its_quotes() -> None:
    assert items('id\ttitle\n1\t"Hero" dog found\n')[0].title == '"Hero" dog found'


@pytest.mark.parametrize(
    ("payload", "cause"),
    [
        (b"PK\x03\x04cut off", "not a usable xlsx"),
        (b"id,title,Title\n1,a,b", "two columns are named 'title'"),
        (b"name,title\n1,a", "a column named id"),
        (b"<svg><g/></svg>", "the root 'svg'"),
        (b" ", "empty"),
    ],
)
def test_an_unusable_input_names_the_cause(payload: bytes, cause: str) -> None:
    [refusal] = read(payload)
    assert isinstance(refusal, Refusal)
    assert cause in refusal.cause


@pytest.mark.parametrize("start", [f"{A}\n", "id,title\n1,Ferry\n"], ids=["jsonl", "csv"])
def test_a_pipes_first_record_does_not_wait_for_more(start: str) -> None:
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as stream, os.fdopen(writing, "wb", buffering=0) as source:
        source.write(start.encode())
        assert brief([next(read_stream(stream, "in"))]) == ["1"]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_a_table_as_excel_encodes_it(encoding: str) -> None:
    plain, title = "1\tFerry runs aground\r\n" * 1000, "Zoë’s café wins £5m – at last"
    assert items(f"id\ttitle\r\n{plain}2\t{title}\r\n".encode(encoding))[-1].title == title


@pytest.mark.parametrize(
    ("title", "encoding"),
    [
        ("Паром сел на мель у входа в порт", "cp1251"),
        ("Prom osiadł na mieliźnie przy wejściu do portu", "cp1250"),
        ("Trajekt uvázl na mělčině před přístavem", "cp1250"),
        ("Le ferry s'est échoué près de l'entrée du port", "cp1252"),
    ],
)
def test_a_table_in_another_code_page(title: str, encoding: str) -> None:
    first = "Café – bar" if encoding != "cp1251" else "Bar"
    assert items(f"id;title\r\n0;{first}\r\n1;{title}\r\n".encode(encoding))[1].title == title


def test_a_workbook_of_items_and_pairs() -> None:
    workbook = Workbook()
    for row in (["March"], [], ["ID", "Title", "Embargo"], [7, "Two\nlines", date(2099, 2, 1)]):
        workbook.active.append(row)
    pairs = workbook.create_sheet("Pairs")
    pairs.append(["seed", "candidate"])
    pairs.append([7, "b"])
    workbook.save("desk.xlsx")
    record, skip = read_inputs(["desk.xlsx"])
    assert (record.origin, skip.origin) == ("desk.xlsx[Sheet]:4", "desk.xlsx[Pairs]")
    assert [record.item] == items({"id": "7", "title": "Two lines", "embargo": "2099-02-01"})
    assert list(read_table("desk.xlsx", ["seed", "candidate"])) == [
        TableRow("desk.xlsx[Pairs]:2", {"seed": "7", "candidate": "b"})
    ]


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zst"])
def test_compressed_files_whole_and_damaged(suffix: str) -> None:
    path = Path(f"items.{suffix}")
    with xopen(path, "wt", threads=0) as file:
        file.write(f"{A}\n{B}\n")
    assert brief(list(read_inputs([str(path)]))) == ["1", "2"]
    path.write_bytes(path.read_bytes()[:12] + b"\xff" * 60)
    assert brief(list(read_inputs([str(path)])))[-1].startswith(f"Refusal {path}")


def test_compressed_standard_input(monkeypatch: pytest.MonkeyPatch) -> None:
    piped = io.BytesIO(gzip.compress(f"{A}\noops".encode()))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(piped))
    assert brief(list(read_inputs(["-"]))) == ["1", "Refusal stdin:2"]


def test_a_folder_is_read_in_order_and_other_files_are_skipped() -> None:
    Path("drop/later").mkdir(parents=True)
    files = {"a.txt": A, "b.pdf": "%PDF", "c.json": "oops", ".hidden": B, "later/feed": RSS}
    for name, content in files.items():
        Path("drop", name).write_text(content, encoding="utf-8")
    expected = ["1", "Skip drop/b.pdf", "Refusal drop/c.json", "https://gazette.test/ferry"]
    assert brief(list(read_inputs(["drop"])))[:4] == expected


def test_a_missing_input_stops_everything_before_it_starts() -> None:
    Path("here.jsonl").write_text(B)
    with pytest.raises(VerifierError, match=r"cannot read gone\.jsonl: no such file"):
        read_inputs(["here.jsonl", "gone.jsonl"])


def test_a_pair_file_from_a_spreadsheet() -> None:
    Path("pairs.csv").write_bytes(
        b"\xef\xbb\xbfPairs\r\nSeed;Candidate;Relevant\r\na; 7 ;1.0\r\nb\r\n"
    )
    assert list(read_table("pairs.csv", ["seed", "candidate"])) == [
        TableRow("pairs.csv:3", {"seed": "a", "candidate": "7", "relevant": "1"}),
        Refusal("pairs.csv:4", "the row has no candidate"),
    ]


def test_a_table_without_a_needed_column() -> None:
    Path("pairs.tsv").write_text("seed\tother\na\tb\n")
    with pytest.raises(VerifierError, match="no column named candidate"):
        read_table("pairs.tsv", ["seed", "candidate"])
