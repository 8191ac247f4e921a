import csv
import json

import pytest

from tests.news import record, send, verifier
from verifier.analysis.knowledge.taxonomy import Taxonomy
from verifier.ingest import Ingest
from verifier.retrieval.search.ranking import Ranker
from verifier.retrieval.search.snippets import best_sentence, sentence_with
from verifier.store import Store

QUESTION = "When did the ferry run aground?"
ANSWERS = ["Bakers sell bread.", "The ferry is blue.", "The ferry ran aground in 1998."]


@pytest.mark.parametrize("embeddings", [True, False])
def test_the_answer_leads_in_whatever_order_it_comes(engine, embeddings):
    ranker = Ranker(engine, Taxonomy.load(), embeddings=embeddings)
    scores = ranker.score(QUESTION, ANSWERS)
    assert max(scores, key=lambda score: score.total) is scores[2]
    assert scores[0].generalization == 0 < scores[1].generalization < scores[2].generalization
    assert ranker.score(QUESTION, ANSWERS[::-1]) == scores[::-1]


def test_syntax_tells_apart_results_with_the_same_words(engine):
    ranker = Ranker(engine, Taxonomy.load(), embeddings=False)
    swapped, passive = ranker.score(
        "police shot a man", ["A man shot police.", "A man was shot by police."]
    )
    assert passive.total > swapped.total


def test_the_taxonomy_score_needs_the_querys_own_nodes(engine):
    scores = Ranker(engine, Taxonomy.load(), embeddings=False).score(
        "hurricane damage", ["The storm became a typhoon.", "A cyclone came.", "A storm came."]
    )
    assert [score.taxonomy for score in scores] == [2, 1, 0]
    assert scores[0].path == "weather > storms > tropical cyclone"


def test_snippets_are_whole_sentences_with_the_words():
    item = record({"id": "a", "text": "It rained. Mr. Lee taxed sales. Sales taxes fell."}).item
    assert sentence_with(item, "sales tax") == "Sales taxes fell."
    assert sentence_with(item, "income tax") is None
    assert best_sentence(item, "Lee's taxes") == "Mr. Lee taxed sales."
    assert best_sentence(item, "snow") == "It rained."


def test_rerank_keeps_order_and_columns_and_names_a_bad_row(tmp_path):
    lines = ["url\tquestion\tanswer", *(f"u{n}\t{QUESTION}\t{a}" for n, a in enumerate(ANSWERS))]
    (tmp_path / "results.tsv").write_text("\n".join([*lines, f"u3\t{QUESTION}\t"]))
    done = verifier("rerank", tmp_path / "results.tsv")
    rows = list(csv.DictReader(done.stdout.splitlines(), delimiter="\t"))
    assert [row["url"] for row in rows] == ["u0", "u1", "u2"]
    assert max(rows, key=lambda row: float(row["score"]))["url"] == "u2"
    assert done.returncode == 1
    assert "results.tsv:5" in done.stderr


def test_search_shows_the_original_rank_and_both_scores(tmp_path, engine):
    with Store(tmp_path / "news.db") as store:
        items = ({"id": f"a{n}", "text": text} for n, text in enumerate(ANSWERS))
        send(Ingest(store, engine, 100), *items)
    done = verifier("search", QUESTION, "--db", tmp_path / "news.db", "--format", "json")
    first, second = map(json.loads, done.stdout.splitlines())
    assert (first["id"], first["rank"], first["original_rank"]) == ("a2", 1, 1)
    assert first["generalization"] > second["generalization"]
    assert "taxonomy" in first


def test_generalize_follows_arcs_between_sentences():
    texts = "A nurse boarded the bus. She revived the driver.", "A nurse revived the driver."
    assert "tp [NN-nurse VBD-revived NN-driver]" in verifier("generalize", *texts).stdout
