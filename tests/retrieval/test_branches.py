# ruff: noqa: E501
import json

import pytest

from tests.news import send, verifier
from verifier.retrieval.search.branches import branches_of, story_branches
from verifier.serving.items import UnknownItemError

REPORTS = [
    {
        "id": "a",
        "text": "A warehouse fire in east Dublin injured six workers, the fire service said. It began near docks that serve the capital.",
    },
    {
        "id": "b",
        "text": "Officials say two warehouse fires closed roads in Dublin, while smoke drifted over the north of the capital.",
    },
    {
        "id": "c",
        "text": "A warehouse fire in Lisbon has destroyed a tonne of cork, in the capital's worst blaze for years.",
    },
]
FERRY = "The ferry Morven ran aground off Skye on Monday, and lifeboats took off 80 passengers."
STORY = [
    {"id": "a", "title": "Ferry Morven runs aground off Skye", "text": f"{FERRY} Diesel leaked."},
    {"id": "b", "title": "Diesel leaks from ferry Morven off Skye", "text": f"{FERRY} Crews work."},
    {"id": "c", "title": "Lifeboats reach ferry Morven off Skye", "text": f"{FERRY} All are well."},
]


def test_three_reports_share_some_phrases_and_two_of_them_more(ingest, store):
    send(ingest, *REPORTS)
    with store.reading() as session:
        top = branches_of(session, list(session.documents.items("abc").values()))
    assert {"warehouse fire", "capital"} <= set(top.phrases)
    (branch,) = [branch for branch in top.branches if sorted(branch.items) == ["a", "b"]]
    assert "Dublin" in " ".join(branch.phrases)
    assert "capital" not in branch.phrases


def test_a_story_shows_nothing_of_a_withdrawn_report(ingest, store, db):
    send(ingest, *STORY)
    with store.reading() as session:
        story = session.items.get("a")["a"].story
        top, _ = story_branches(session, story)
        assert top.items == ["a", "b", "c"]
        assert "diesel" in repr(top).lower()
        with pytest.raises(UnknownItemError):
            story_branches(session, "nothing")
    send(ingest, {"id": "b", "status": "withheld"})
    shown = verifier("stories", story, "--db", db, "--format", "json").stdout
    assert json.loads(shown)["items"] == ["a", "c"]
    assert "diesel" not in shown.lower()
