import numpy as np
import pytest

from tests.news import send
from verifier.errors import VerifierError
from verifier.lifecycle.purge import purge
from verifier.model.index_entry import IndexEntry
from verifier.model.item import Kind
from verifier.model.profile import TERM
from verifier.retrieval.search import Finder
from verifier.retrieval.search.postings import Postings

FERRY = {"id": "a1", "title": "Ferry runs aground off Skye", "text": "Lifeboats took off 80."}
BUDGET = {"id": "a2", "title": "Council sets budget", "text": "It cuts the ferry subsidy."}
PHOTO = {"id": "p1", "kind": "image", "text": "The stranded ferry lies on rocks near Skye."}


def found(finder, store, query, **options):
    with store.reading() as session:
        return [hit.item.id for hit in finder.find(session, query, **options)]


def test_finds_any_form_of_a_word_and_prefers_headlines(ingest, store):
    send(ingest, BUDGET, FERRY, PHOTO, FERRY | {"id": "copy"})
    finder = Finder()
    assert found(finder, store, "ferries", kinds=[Kind.ARTICLE]) == ["a1", "a2"]
    assert found(finder, store, "ferry subsidies")[0] == "a2"
    assert found(finder, store, "ferry subsidies", every_word=True) == ["a2"]
    assert found(finder, store, "Skye", kinds=[Kind.IMAGE]) == ["p1"]
    assert found(finder, store, "p1") == ["p1"]
    assert found(finder, store, "the \0 ' %") == []
    with pytest.raises(VerifierError, match="at most"):
        found(finder, store, "ferry " * 200)


def test_follows_corrections_withdrawals_embargoes_and_purges(ingest, store):
    finder = Finder()
    send(ingest, FERRY, BUDGET, PHOTO | {"embargoed_until": "2999-01-01T00:00:00Z"})
    assert found(finder, store, "ferry") == ["a1", "a2"]
    send(ingest, BUDGET | {"text": "It cuts the bus subsidy.", "version": "2"})
    assert (found(finder, store, "ferry"), found(finder, store, "bus")) == (["a1"], ["a2"])
    send(ingest, {"id": "a1", "status": "canceled"})
    purge(store, ["a2"])
    assert found(finder, store, "ferry bus") == found(finder, store, "a1") == []


def test_a_full_index_lets_go_of_the_oldest():
    packed = np.array([(7, 0, 4, 1, 0)], TERM).tobytes()
    postings = Postings(capacity=1500)
    postings.update(
        (), (IndexEntry(str(n), Kind.BLOG, "", None, n, packed, b"") for n in range(3072))
    )
    postings.update(["3071"], ())
    ids = [
        int(item_id)
        for item_id, _ in postings.ranked({frozenset([7]): ["en"]}, list(Kind), every_word=True)
    ]
    assert ids == list(range(3070, 1571, -1))
