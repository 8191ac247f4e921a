import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.news import verifier
from verifier.vocabulary.names.harvest import QueryPattern, harvest

KNOWN = ["Leeds", "York", "Bath"]
LOG = [
    *(f"weather in {town}" for town in ("leeds", "york", "bath", "Málaga", "the hague")),
    *(f"{town} train times" for town in ("leeds", "york", "Málaga")),
    *(f"{thing} pictures" for thing in ("leeds", "cat", "cat", "cat", "moon", "moon", "dog")),
]


def test_contexts_are_scored_by_the_papers_formula():
    usual = (3 + 2 + 1) / (5 + 3 + 7)
    assert {str(c): score for c, score in harvest(LOG, KNOWN).contexts.items()} == pytest.approx(
        {
            "weather in #": 3 * math.log(3 / 5 / usual),
            "# train times": 2 * math.log(2 / 3 / usual),
            "# pictures": 1 * math.log(1 / 7 / usual),
        }
    )


def test_a_name_in_more_typical_contexts_comes_first_as_readers_spell_it():
    first, second, *_ = harvest(LOG, KNOWN).names
    assert first.name == "Málaga"
    assert set(first.contexts) == {
        QueryPattern(("weather", "in"), ()),
        QueryPattern((), ("train", "times")),
    }
    assert second.name == "hague"


def test_only_the_best_contexts_are_used():
    assert [new.name for new in harvest(LOG, KNOWN, contexts=2).names] == ["Málaga", "hague"]


def test_fragments_and_known_names_with_an_article_are_not_new():
    log = ["weather in leeds", "weather in the leeds", "weather in leeds and", "weather in 2031"]
    assert harvest(log, KNOWN).names == []


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text("ab é'.7", max_size=9), max_size=12), st.randoms())
def test_the_order_of_the_log_changes_no_score(log, chance):
    shuffled = chance.sample(log, len(log))
    assert harvest(log, ["b"]).contexts == harvest(shuffled, ["b"]).contexts


@pytest.fixture
def known(tmp_path):
    (path := tmp_path / "known.txt").write_text("\n".join(KNOWN))
    return path


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("log.txt", "\n".join(LOG)),
        ("log.csv", "day,Query\n" + "\n".join(f"1,{query}" for query in LOG)),
        ("log", "query\tday\n" + "\n".join(f"{query}\t1" for query in LOG)),
    ],
)
def test_the_command_prints_a_name_a_line_and_needs_no_store(tmp_path, known, name, content):
    (tmp_path / name).write_text(content, "utf-8")
    done = verifier("entities", "harvest", name, "--known", known, "--top", 2, cwd=tmp_path)
    assert done.stdout == "Málaga\tweather in # | # train times\nhague\tweather in #\n"
    assert done.returncode == 0
    assert not list(tmp_path.glob("*.db"))


def test_a_bad_line_is_named_and_costs_only_itself(tmp_path, known):
    (log := tmp_path / "log.txt").write_bytes(b"caf\xe9\n" + "\n".join(LOG).encode())
    done = verifier("entities", "harvest", log, "--known", known, "--format", "json")
    assert done.returncode == 1
    assert "log.txt:1" in done.stderr
    assert json.loads(done.stdout.splitlines()[0])["name"] == "Málaga"


def test_a_table_without_queries_is_refused(tmp_path, known):
    (log := tmp_path / "log.csv").write_text("day,search\n1,weather in leeds\n")
    done = verifier("entities", "harvest", log, "--known", known)
    assert done.returncode == 2
    assert "no column named query" in done.stderr
