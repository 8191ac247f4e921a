"""Mistakes, and what colleagues do meanwhile, lead back to the work."""

from playwright.sync_api import expect

from tests.console.serving import click, client_of, press, services_of
from tests.news import send
from verifier.model.decision import pair_id
from verifier.retrieval.search.finder import Finder, OneOffFinder
from verifier.store.proposals import Proposal, Proposals, Proposer
from verifier.store.review import ReviewQueue


def test_review_goes_on_past_a_withdrawn_pair_and_counts_down(services, visit):
    with services.store.reading() as session:
        queue = session.of(ReviewQueue)
        (first,), length = queue.waiting(1), queue.length()
    page = visit(services)
    page.goto("/review")
    expect(page.locator(".queue")).to_contain_text(f"1 of {length}")
    for key in ("Tab", "Tab", "Enter", "Tab"):
        page.keyboard.press(key)
    expect(page.locator("#breakdown summary").first).to_be_focused()
    with services.ingest() as ingest:
        send(ingest, {"id": first.candidate, "status": "canceled"})
    press(page, "y")
    expect(page.get_by_role("status")).to_contain_text("was withdrawn")
    expect(page.locator(".queue")).not_to_contain_text(f"1 of {length}")
    assert page.request.get(f"/review?pair={pair_id(first.seed, first.candidate)}").ok


def test_an_empty_split_returns_to_its_form(services, visit):
    page = visit(services)
    page.goto("/stories/s2?view=split")
    click(page, "Move them to a new story")
    expect(page.locator(".toast")).to_contain_text("tick some")
    expect(page.get_by_role("checkbox").first).to_be_visible()


def test_a_blank_group_name_is_a_notice(client):
    form = {"name": " ", "item": "fire-leeds-1", "back": "/stories"}
    assert "give the group a name" in client.post("/search/groups", data=form).text


def test_a_form_follows_a_node_that_a_colleague_renamed(services, visit):
    ours, theirs = visit(services), visit(services)
    for page in (ours, theirs):
        page.goto("/taxonomy?node=sport")
    theirs.locator("[name=name]").fill("games")
    with theirs.expect_navigation():
        theirs.locator("[name=name]").press("Enter")
    click(theirs, "Save")
    ours.locator("[name=child]").fill("kabaddi")
    with ours.expect_navigation():
        ours.locator("[name=child]").press("Enter")
    expect(ours.get_by_role("alert")).to_contain_text("is now “games”")
    expect(ours.locator("[name=child]")).to_have_value("kabaddi")


def test_every_proposal_can_be_reached_and_accepted_names_are_listed(store, engine):
    with store.writing() as session:
        made = [Proposal(f"acme {letter}", "person", []) for letter in "abcdefghijklmn"]
        session.of(Proposals).add(Proposer.NAMES, made)
    client = client_of(services_of(store, engine))
    assert "acme n" not in (first := client.get("/vocabulary").text) and "shown=48" in first
    form = {"subject": "acme m", "answer": "accepted", "kind": "person", "shown": 48}
    page = client.post("/vocabulary/names", data=form).text
    assert "acme n" in page and "1 accepted name" in page


def test_search_finds_a_headlines_own_words_with_or_without_accents(ingest, store):
    headlines = {
        "de": "Die Libanesen wählen am Sonntag ein neues Parlament",
        "fr": "Le gouvernement français présente son budget pour l'année prochaine",
        "pl": "Wałęsa przyjechał do Łodzi na spotkanie z mieszkańcami",
    }
    send(ingest, *({"id": code, "title": t, "language": code} for code, t in headlines.items()))
    asked = {"Libanesen": "de", "wahlen": "de", "français": "fr", "francais": "fr", "lodzi": "pl"}
    with store.reading() as session:
        for finder in (Finder(), OneOffFinder()):
            assert {q: finder.find(session, q)[0].item.id for q in asked} == asked
