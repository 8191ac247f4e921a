import json

import pytest

from tests.news import send, verifier
from tests.vocabulary.made_up import TITLES, concept_of, senses
from verifier.errors import VerifierError
from verifier.retrieval.search import Finder
from verifier.retrieval.search.by_meaning import Intent, MeaningSearch, parse_senses
from verifier.retrieval.search.overview import overview
from verifier.store.groups import Groups
from verifier.vocabulary import review


@pytest.fixture
def search(ingest, store):
    send(ingest, *({"id": key, "title": title} for key, title in TITLES.items()))

    def ids(**intent):
        with store.reading() as session:
            found = MeaningSearch(session, senses(), Intent(**intent)).find(Finder())
        return [result.item.id for result in found]

    return ids


def test_a_word_narrowed_to_one_sense_drops_the_other(search):
    assert {"heron", "loan"} <= set(search(words="bank"))
    assert search(words="bank", senses={"bank": concept_of("river")}) == ["heron", "otter"]
    assert search(words="bank", senses={"bank": concept_of("money")}) == ["loan", "vault"]


def test_narrowing_holds_for_every_form_of_the_word(search, ingest):
    forms = {"banks": "Banks raise a loan and a mortgage", "banking": "Banking credit for a lender"}
    send(ingest, *({"id": key, "title": title} for key, title in forms.items()))
    assert forms.keys() <= set(search(words="bank", senses={"bank": concept_of("money")}))
    assert search(words="bank", senses={"bank": concept_of("river")}) == ["heron", "otter"]


def test_the_weight_runs_from_keywords_alone_to_meaning_alone(search):
    assert search(words="trout", meaning=0) == ["otter"]
    assert set(search(words="trout", meaning=1)) == {"otter", "heron"}


def test_more_and_less_like_this(search):
    assert search(more_like=["vault"])[0] == "loan"
    assert search(words="bank", more_like=["otter"])[0] == "heron"
    assert search(words="bank", less_like=["otter"])[0] == "loan"


def test_a_saved_group_finds_more_of_its_kind_until_its_items_are_withdrawn(search, store, ingest):
    with store.writing() as session:
        session.of(Groups).add("Wildlife", ["otter"])
        assert session.of(Groups).sizes() == {"Wildlife": 1}
    assert search(group="Wildlife")[0] == "heron"
    send(ingest, {"id": "otter", "status": "canceled"})
    assert search(more_like=["otter"]) == []
    with pytest.raises(VerifierError, match="no saved group"):
        search(group="Wildlife")


def test_what_cannot_be_meant_is_refused(search):
    with pytest.raises(VerifierError, match="has no sense"):
        search(words="bank", senses={"bank": 999})
    with pytest.raises(VerifierError, match="from 0 to 1"):
        Intent(meaning=float("nan"))
    with pytest.raises(VerifierError, match="bank=12"):
        parse_senses(["bank"])


def test_the_command_searches_by_meaning_once_senses_are_active(search, store, db):
    arguments = "search", "bank", "--sense", f"bank={concept_of('river')}", "--db", db
    assert "senses learn" in verifier(*arguments).stderr
    with store.writing() as session:
        review.accept_senses(session, str(review.propose_senses(session, senses(), "", "")), "")
    lines = verifier(*arguments, "--format", "json").stdout.splitlines()
    assert [json.loads(line)["id"] for line in lines] == ["heron", "otter"]


def test_the_overview_is_the_whole_text_and_brightest_where_it_is_relevant():
    text = "\n".join(f"{TITLES[key]}. " * 4 for key in ("derby", "otter", "vault"))
    sections = overview(senses(), text, senses().summary("canoe"), "canoe")
    assert "".join(piece for section in sections for piece, _ in section.pieces) == text
    assert [section.relevance > 0.5 for section in sections] == [False, True, False]
    marked = {piece for section in sections for piece, is_marked in section.pieces if is_marked}
    assert marked == {"otter", "trout", "stream", "meadow"}
