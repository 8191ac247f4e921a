"""What a portal asks of a box on its own site, and the feeds that it can follow."""

import feedparser
import pytest

from tests.news import ITEMS, sample, send, verifier
from verifier import Verifier

FIRST = "fire-leeds-1"


def box(client, key=FIRST, **filters):
    found = client.get("/api/related", params={"id": key, **filters}).json()["related"]
    return {card["id"]: card for card in found}


def test_filters_come_before_the_limit_at_every_door(services, client, tmp_path):
    with services.ingest() as ingest:
        send(ingest, sample("fire-leeds-2", id="ours", source="news.portal.example"))
    everything = box(client, limit=100)
    assert "ours" not in everything
    assert list(box(client, source="www.portal.example", limit=1)) == ["ours"]
    rival, scores = ITEMS["fire-leeds-2"].source, sorted(c["score"] for c in everything.values())
    assert rival not in {card["source"] for card in box(client, not_source=rival).values()}
    assert len(box(client, min_score=scores[1], limit=100)) == len(everything) - 1
    assert 0 < len(box(client, days=0.2)) < len(everything)

    db = tmp_path / "demo.db"
    printed = verifier(
        "related", FIRST, "--db", db, "--source", "portal.example", "--format", "tsv"
    )
    with Verifier(db) as news:
        (decision,) = news.related(FIRST, source="portal.example")
    assert decision.other_than(FIRST) == printed.stdout.splitlines()[1].split("\t")[0] == "ours"


@pytest.mark.parametrize("route", [f"related?id={FIRST}&", "search?q=fire&", "top?"])
def test_an_unknown_parameter_is_refused_by_name(client, route):
    answer = client.get(f"/api/{route}sorce=a")
    assert answer.status_code == 422 and "'sorce'" in answer.json()["detail"]


def test_a_comment_belongs_with_its_article_and_travels_only_if_asked(services, client):
    hoax = f"Hoax! {ITEMS[FIRST].title}. {ITEMS[FIRST].text[:200]}"
    with services.ingest() as ingest:
        for key, text in (("short", "Wow."), ("hoax", hoax)):
            send(ingest, {"id": key, "kind": "comment", "parent": "fire-leeds-2", "text": text})
    assert {"short", "hoax"} <= box(client, "fire-leeds-2", limit=100).keys()
    assert "hoax" not in box(client, limit=100) and "hoax" in box(client, kind="comment")


def test_the_front_page_a_section_and_a_story_are_feeds(client):
    top = client.get("/api/top?hours=168").json()["stories"]
    atom = feedparser.parse(client.get("/api/feed?hours=168").content)
    assert not atom.bozo and [entry.title for entry in atom.entries] == [s["headline"] for s in top]
    for listed in client.get("/api/sections").json()["sections"]:
        assert feedparser.parse(
            client.get("/api/feed", params={"category": listed}).content
        ).entries
    section = client.get("/api/sections?hours=168").json()["sections"][0]
    asked = {"format": "json", "hours": 168, "category": section}
    assert 2 <= len(client.get("/api/feed", params=asked).json()["items"]) < len(top)
    story = client.get("/api/feed", params={"format": "json", "story": top[0]["story"]}).json()
    assert (story["title"], len(story["items"])) == (top[0]["headline"], top[0]["articles"])
