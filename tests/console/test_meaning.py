import re
from html import unescape

import pytest
from playwright.sync_api import expect

from tests.console.serving import click
from tests.news import send
from tests.vocabulary.made_up import TITLES, concept_of, senses
from verifier.vocabulary import review


@pytest.fixture
def searchable(services):
    with services.ingest() as ingest:
        send(ingest, *({"id": key, "title": key, "text": text} for key, text in TITLES.items()))
    with services.store.writing() as session:
        review.accept_senses(session, str(review.propose_senses(session, senses(), "", "")), "")
    return services


def listed(page):
    return [key for key in re.findall(r'class="headline"[^>]*>(\w+)<', page.text) if key in TITLES]


def follow(client, page, label):
    """The first link with that label."""
    found = re.search(rf'href="([^"]+)"[^>]*>\s*(?:<span[^>]*>)?{label}', page.text)
    return client.get(unescape(found[1]))


def test_without_senses_the_page_says_what_to_run(client):
    assert "verifier senses learn" in client.get("/search/meaning?q=bank").text


def test_the_search_page_offers_meaning_only_with_active_senses(client, request):
    assert "By meaning" not in client.get("/search?q=otters").text
    request.getfixturevalue("searchable")
    page = follow(client, client.get("/search?q=otters"), "By meaning")
    assert "<mark>otter</mark>" in page.text


def test_links_narrow_a_word_widen_it_and_steer_away(searchable, client):
    page = client.get("/search/meaning?q=bank")
    narrowed = follow(client, page, senses().semantic.gloss(concept_of("river")))
    assert listed(narrowed) == ["heron", "otter"]
    assert listed(follow(client, narrowed, "In any sense")) == listed(page)
    assert listed(page)[0] not in listed(follow(client, page, "Less like this"))


def test_the_overview_marks_related_words_of_a_live_item_only(searchable, client):
    page = client.get("/search/overview?q=canoe&id=otter")
    assert "<mark>trout</mark>" in page.text
    assert 'href="#part-1"' in page.text
    with searchable.ingest() as ingest:
        send(ingest, {"id": "otter", "status": "withheld"})
    assert client.get(page.url).status_code == 404
    assert "trout" not in client.get("/search/meaning?q=canoe&more=otter").text


def test_a_group_is_saved_searched_by_and_deleted(searchable, client):
    form = {"name": "<Wild>", "item": "otter", "back": "/search/meaning"}
    page = follow(client, client.post("/search/groups", data=form), "&lt;Wild&gt;")
    assert listed(page)[0] == "heron"
    assert "is gone" in client.post("/search/groups/remove", data={"name": "<Wild>"}).text
    assert client.post("/search/groups", data=form | {"item": "unknown"}).status_code == 404


@pytest.mark.parametrize("query", ["sense=bank", "sense=bank=999", "meaning=2", "more=%00"])
def test_a_search_that_cannot_be_meant_gets_a_clear_error(searchable, client, query):
    assert client.get(f"/search/meaning?{query}").status_code in (400, 422)


def test_a_new_query_starts_afresh_and_a_deleted_group_comes_back(visit, searchable):
    page = visit(searchable)
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(f"/search/meaning?q=bank&sense=bank={concept_of('river')}&more=otter")
    click(page, "Search")
    expect(page.locator("[name=sense], [name=more]")).to_have_count(2)
    page.get_by_label("Query").fill("striker")
    click(page, "Search")
    expect(page.locator("[name=sense], [name=more]")).to_have_count(0)
    expect(page.locator(".list .headline").first).to_have_text("derby")

    page.get_by_text("Save to a group").first.click()
    panel = page.locator(".menu[open] > div").bounding_box()
    assert 0 <= panel["x"] <= panel["x"] + panel["width"] <= 390
    page.get_by_label("Group", exact=True).first.fill("Sport")
    click(page, "Save")
    click(page, "Sport", "link")
    click(page, "Delete the group")
    page.goto("/activity")
    expect(page.locator(".deed").first).to_contain_text("deleted the group “Sport”")
    click(page, "Undo")
    page.goto("/search/meaning?group=Sport")
    expect(page.locator(".example a")).to_have_text(["derby"])
