"""The commands, run as users run them."""

import gzip
import json
import shutil
import subprocess
import sys
import time

import pytest

from tests.news import COMMAND, ITEMS, logged, verifier
from verifier import Verifier, verify
from verifier.commands.demo import SAMPLE
from verifier.commands.display.terminal import Format, print_rows
from verifier.model.decision import Decision
from verifier.scoring.weights import Weights
from verifier.settings import Settings
from verifier.store import Store


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    return verifier("demo", cwd=folder), folder / "demo.db"


def test_the_demo_shows_stories_media_and_a_waterfall(demo):
    result, _ = demo
    assert result.returncode == 0, result.stderr
    assert result.stdout.count("independent source") == 6
    assert all(
        text in result.stdout for text in ("fictional", "fire-leeds-photo", "PASSED", "FAILED", "█")
    )


def test_looking_things_up(demo):
    _, db = demo
    related = lines(verifier("related", "fire-leeds-1", "--db", db, "--format", "json").stdout)
    *scores, _ = (d["score"] for d in related)
    assert scores == sorted(scores, reverse=True) and related[-1]["kind"] == "comment"
    assert {d["decision"] for d in related} == {"PASSED"}
    assert all(d["seq"] and d["story"] for d in related)

    table = verifier("stories", "--db", db, "--format", "tsv").stdout.splitlines()
    assert table[0] == "id\tstory\tthread"
    listed = {row.split("\t")[0] for row in table[1:]}
    assert listed & ITEMS.keys() == {key for key, item in ITEMS.items() if item.kind.is_seed}

    fresh = verifier("explain", "fossil-winton-tags", "fire-leeds-1", "--db", db)
    assert "never judged" in fresh.stderr
    assert "FAILED  fire-leeds-1 ↔ fossil-winton-tags" in fresh.stdout


def test_purging_by_source(demo, tmp_path):
    db = shutil.copy(demo[1], tmp_path)
    source = ITEMS["fire-leeds-1"].source
    doomed = verifier(
        "purge", "--source", source, "--older-than", 0, "--dry-run", "--db", db
    ).stdout.split()
    assert set(doomed) == {item.id for item in ITEMS.values() if item.source == source}
    assert verifier("purge", "--source", source, "--db", db).returncode == 0
    assert "withdrawn" in verifier("related", "fire-leeds-1", "--db", db).stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "missing.jsonl"], "cannot read missing.jsonl"),
        (["related", "a"], "no store"),
        (["run", SAMPLE, "--index-size", "0"], "index_size"),
        (["verify", SAMPLE, "--pairs", "p.tsv", "--out", SAMPLE], "overwrite"),
        (["run", ".", "--out", "out.jsonl"], "join the input"),
    ],
)
def test_what_cannot_run_says_why_and_leaves_nothing(tmp_path, arguments, cause):
    result = verifier(*arguments, cwd=tmp_path)
    assert (result.returncode, result.stdout, list(tmp_path.iterdir())) == (2, "", [])
    assert cause in result.stderr
    assert "Traceback" not in result.stderr


def test_a_bad_record_is_named_and_the_rest_go_on(tmp_path):
    good = SAMPLE.read_bytes().splitlines(keepends=True)
    (tmp_path / "in.jsonl.gz").write_bytes(
        gzip.compress(b"".join([good[0], b'{"id": "empty"}\n', *good[1:4]]))
    )
    result = verifier("run", "in.jsonl.gz", "--out", "out.jsonl", cwd=tmp_path)
    assert result.returncode == 1
    assert "in.jsonl.gz:2: refused: an item needs a title" in result.stderr
    assert lines((tmp_path / "out.jsonl").read_text("utf-8"))


def test_a_killed_run_loses_and_doubles_nothing(tmp_path):
    out, db = tmp_path / "out.jsonl", tmp_path / "news.db"
    arguments = ["run", SAMPLE, "--db", db, "--out", out, "--batch-size", "1"]
    for size in (1, 100_000):
        with subprocess.Popen([*COMMAND, *map(str, arguments)]) as process:
            while process.poll() is None and not (out.exists() and out.stat().st_size > size):
                time.sleep(0.005)
            process.kill()
    assert verifier(*arguments).returncode == 0
    with Store(db) as store, store.reading() as session:
        decisions = [event for event in logged(store) if isinstance(event, Decision)]
        assert len(session.items.get(ITEMS)) == len(ITEMS)
    assert [line["seq"] for line in lines(out.read_text("utf-8"))] == [d.seq for d in decisions]
    # Only a second look that turns a pair may decide it again.
    assert len({(decision.id, decision.passed) for decision in decisions}) == len(decisions)


@pytest.fixture
def labelled(tmp_path):
    shutil.copy(SAMPLE, tmp_path / "items.jsonl")
    rows = [
        f"{seed}\t{other}\t{int(seed.rpartition('-')[0] == other.rpartition('-')[0])}\n"
        for seed in ITEMS
        for other in ITEMS
        if seed != other and ITEMS[seed].kind.is_seed
    ]
    (tmp_path / "pairs.tsv").write_text("seed\tcandidate\trelevant\n" + "".join(rows))
    return tmp_path


def test_verify_judges_given_pairs_from_standard_input(tmp_path):
    (tmp_path / "pairs.csv").write_text(
        "seed,candidate\nfire-leeds-1,fire-leeds-photo\nfire-leeds-1,nobody\n"
    )
    result = verifier(
        "verify", "-", "--pairs", tmp_path / "pairs.csv", input=SAMPLE.read_text("utf-8")
    )
    assert result.returncode == 1
    assert [decision["decision"] for decision in lines(result.stdout)] == ["PASSED"]
    assert "pairs.csv:3: refused: no item has the id 'nobody'" in result.stderr


def test_fitted_weights_can_be_evaluated(labelled):
    weights = labelled / "weights.toml"
    assert verifier("fit", labelled, "--out", weights).returncode == 0
    assert Weights.load(weights) != Weights.load()
    rows = lines(verifier("evaluate", labelled, "--weights", weights, "--format", "json").stdout)
    (mean,) = (row for row in rows if row.get("kind") == "all")
    assert mean["f1"] > 0.85
    assert {"nothing", "places", "meaning"} <= {row.get("without") for row in rows}


def test_help_loads_no_heavy_library():
    script = "import sys, verifier.commands as c; c._attach_commands(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"spacy", "numpy", "sqlalchemy", "fastapi", "kafka"} & set(loaded)


def test_settings_come_from_flags_then_variables_then_the_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "verifier.toml").write_text('db = "file.db"\nindex_size = 1\nbatch_size = 1')
    monkeypatch.setenv("VERIFIER_INDEX_SIZE", "2")
    monkeypatch.setenv("VERIFIER_BATCH_SIZE", "2")
    settings = Settings.load(batch_size=3, db=None)
    assert (settings.db, settings.index_size, settings.batch_size) == ("file.db", 2, 3)


def test_the_settings_file_serves_every_command_and_names_a_misspelt_key(tmp_path):
    def complaint(settings):
        (tmp_path / "verifier.toml").write_text(settings, encoding="utf-8-sig")
        return verifier("stories", "--db", "none.db", cwd=tmp_path).stderr

    assert "verifier.toml" not in complaint(
        "port = 1\ngroup = 'g'\ntarget_fp = 0.2\nsearxng_pause = 0"
    )
    assert "'account'. Did you mean accounts?" in complaint('[account."ana"]\nrights = []')


def test_convert_keeps_the_mark_of_usable_and_adds_none():
    sent = '{"id": "a", "title": "t", "status": "usable"}\n{"id": "b", "title": "t"}\n'
    converted = verifier("convert", "-", input=sent).stdout.splitlines()
    assert ["status" in json.loads(line) for line in converted] == [True, False]


def test_text_stays_text_in_tables_and_spreadsheets(capsys):
    rows = [{"id": "=HYPERLINK(1)"}, {"id": "-Xy_7"}, {"id": "[red]\x1b[2J"}]
    print_rows(["id"], rows[:2], Format.TSV)
    assert capsys.readouterr().out.split() == ["id", "'=HYPERLINK(1)", "-Xy_7"]
    print_rows(["id"], rows[2:], Format.TABLE)
    assert "[red] [2J" in capsys.readouterr().out


def test_from_python(tmp_path):
    with Verifier(tmp_path / "news.db") as news:
        result = news.add(
            [ITEMS["fire-leeds-1"], ITEMS["fire-leeds-photo"].model_dump(mode="json"), {"id": 7}]
        )
        assert [refusal.origin for refusal in result.refusals] == ["item 3"]
        assert news.related("fire-leeds-1") == [news.explain("fire-leeds-photo", "fire-leeds-1")]
        assert list(news.stories().values()) == [["fire-leeds-1"]]
    assert verify(ITEMS["fire-leeds-1"], ITEMS["fire-leeds-photo"]).passed
