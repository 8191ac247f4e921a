import re
from html import unescape

import pytest
from playwright.sync_api import expect

from tests.console.serving import ACCOUNTS, click, client_of, services_of
from tests.news import ITEMS, sample, send
from tests.vocabulary.made_up import concept_of, reports, senses, term_map
from verifier.analysis.knowledge.gazetteer import shipped_gazetteer
from verifier.analysis.knowledge.known_names import KnownName, NameKind
from verifier.analysis.knowledge.taxonomy import Approval, Subject, Taxonomy
from verifier.store.versions import Asset
from verifier.vocabulary import review
from verifier.vocabulary.names.accepted import accepted_names
from verifier.vocabulary.names.harvest import NewName, QueryPattern
from verifier.vocabulary.taxonomy.edits import in_force, revise
from verifier.vocabulary.terms.tagging import Tagger

NAMES = [
    NewName(name, (QueryPattern(("<b>", "in"), ()),)) for name in ("Gothopolis", "dogs", "york")
]
NODE = ("health", "night clinic")


def places():
    return shipped_gazetteer()


@pytest.fixture
def taught(services):
    """Something from every learner waits."""

    def with_node(taxonomy):
        return Taxonomy(taxonomy.nodes | {NODE: Subject(terms=NODE[1:], status=Approval.PROPOSED)})

    with services.store.writing() as session:
        review.propose_names(session, NameKind.PLACE, NAMES, 9, places())
        review.propose_senses(session, senses(), "A few words", "ana")
        review.propose_terms(session, Tagger(term_map(), Taxonomy.load()).lacking(), 9)
        revise(session, services.settings, with_node, "ana", "")
        number = session.versions.add(Asset.TERM_MAP, term_map().to_bytes(), "ana", "")
        session.versions.activate(Asset.TERM_MAP, number, "ana")
    return services


def answer(client, learner, subject, answer="accepted", **fields):
    return client.post(
        f"/vocabulary/{learner}", data={"subject": subject, "answer": answer} | fields
    )


@pytest.mark.parametrize("path", ["/vocabulary", "/vocabulary/map", "/vocabulary/senses"])
def test_before_any_learning_a_page_says_what_to_run(client, path):
    assert "<code>verifier " in client.get(path).text


def test_one_page_accepts_what_every_learner_proposes(taught, client):
    page = client.get("/vocabulary").text
    assert all(
        text in page for text in ("gothopolis", "A few words", "croup", NODE[1], "&lt;b&gt;")
    )
    answer(client, "names", "gothopolis", kind="place", name="New York")
    answer(client, "senses", "1")
    answer(client, "terms", "croup", concept="health")
    page = answer(client, "nodes", " > ".join(NODE)).text
    assert page.count("gothopolis") == page.count("place, also gothopolis") == 1
    assert not any(text in page for text in ("A few words", "croup"))
    with taught.store.reading() as session:
        assert accepted_names(session).names == (KnownName("place", "New York", ("gothopolis",)),)
        assert session.versions.active()[Asset.SENSES] == 1
        nodes = in_force(session, taught.settings).in_force
    assert "croup" in nodes["health",].terms
    assert NODE in nodes


def test_what_was_rejected_or_is_in_the_gazetteer_is_not_proposed(store):
    with store.writing() as session:
        review.propose_names(session, NameKind.PLACE, NAMES, 9, places())
        review.reject(session, "names", "dogs", "ana")
        assert review.propose_names(session, NameKind.PLACE, NAMES, 9, places()) == NAMES[:1]


def test_a_second_answer_is_refused(taught, client):
    assert answer(client, "senses", "1", "rejected").status_code == 200
    assert "no longer waits" in answer(client, "senses", "1").text
    with taught.store.reading() as session:
        assert Asset.SENSES not in session.versions.active()


def test_a_failed_acceptance_leaves_the_proposal_waiting(taught, client):
    assert answer(client, "terms", "croup", concept="no such node").status_code == 400
    assert answer(client, "names", "gothopolis", kind="place", name="?").status_code == 400
    assert all(
        f"Accept {word}" in client.get("/vocabulary").text for word in ("croup", "gothopolis")
    )


def test_a_reader_may_look_but_not_answer(taught, engine):
    client = client_of(services_of(taught.store, engine, accounts=ACCOUNTS))
    client.headers["authorization"] = "Bearer reader-key"
    assert "Accept gothopolis" not in client.get("/vocabulary").text
    assert answer(client, "senses", "1").status_code == 403


def test_a_cell_quotes_only_items_that_are_live_and_unchanged(taught, client):
    def quoted():
        return client.get("/vocabulary/map", params={"term": "deluges"}).text.count("<mark>deluge")

    first, second, *_ = (item for item in reports() if item["id"].startswith("deluge"))
    with taught.ingest() as ingest:
        send(ingest, first, second)
        assert quoted() == 2
        send(ingest, {"id": first["id"], "status": "withheld"})
        assert quoted() == 1
        send(ingest, second | {"text": f"Corrected: {second['text']}"})
    assert "Corrected" not in client.get("/vocabulary/map", params={"term": "deluge"}).text


def test_senses_can_be_browsed_before_they_are_accepted(taught, client):
    page = client.get("/vocabulary/senses", params={"word": "bank", "version": 1}).text
    assert "not in use" in page
    assert senses().semantic.exemplars[concept_of("river")][-1] in page
    linked = client.get("/vocabulary/senses", params={"concept": concept_of("river")}).text
    assert senses().semantic.gloss(concept_of("money")) in linked


@pytest.mark.parametrize(
    ("section", "form"),
    [
        ("senses", {"subject": "1"}),
        ("terms", {"subject": "croup", "concept": "health"}),
        ("nodes", {"subject": " > ".join(NODE)}),
    ],
)
def test_a_preview_of_any_acceptance_changes_nothing(taught, client, section, form):
    before = client.get("/vocabulary").text, client.get("/api/events").json()["head"]
    page = client.get(f"/vocabulary/{section}/preview", params=form | {"answer": "accepted"})
    assert "would change" in page.text
    assert (client.get("/vocabulary").text, client.get("/api/events").json()["head"]) == before


def test_in_a_browser_a_name_is_previewed_and_answers_are_undone(visit, taught):
    with taught.ingest() as ingest:
        photo = ITEMS["fire-leeds-photo"]
        text = photo.text.replace("Leeds", "Gothopolis")
        send(ingest, sample(photo.id, id="alias", text=text, location=None, url=None))
    page = visit(taught)
    page.goto("/vocabulary/map")
    expect(page.locator(".term-map polygon")).to_have_count(len(term_map().codebook))
    page.locator(".term-map a").nth(int(term_map().cells[term_map().rows["deluge"]])).click()
    expect(page.locator("#cell")).to_contain_text("deluge")
    click(page, "Proposals", "link")
    alias = page.get_by_label("The name that gothopolis is an alias of")
    alias.fill("?")
    click(page, "Accept gothopolis")
    expect(page.get_by_role("alert")).to_contain_text("needs a word")
    expect(alias).to_have_value("?")
    alias.fill("Leeds")
    click(page, "Accept gothopolis")
    expect(page.locator(".flips a[href*=alias]").first).to_be_visible()
    click(page, "Accept")
    expect(page.get_by_role("status")).to_contain_text("Accepted the name “gothopolis”")
    click(page, "Reject dogs")

    click(page, "Activity", "link")
    for deed in ("accepted the place “Leeds” = “gothopolis”", "rejected the name “dogs”"):
        with page.expect_navigation():
            page.locator(".deed", has_text=deed).get_by_role("button", name="Undo").click()
        expect(page.locator(".deed").first).to_contain_text("undid this")
        expect(page.locator(".deed").first).to_contain_text(deed)
    with taught.store.reading() as session:
        assert accepted_names(session).names == ()
    page.goto("/vocabulary")
    expect(page.locator("#names .subject")).to_have_text(["gothopolis", "dogs"])


def test_activity_pages_through_changes_that_the_log_does_not_number(taught, client):
    names = [NewName(f"zz{number}", ()) for number in range(60)]
    with taught.store.writing() as session:
        review.propose_names(session, NameKind.PLACE, names, 60, places())
        for new in names:
            review.reject(session, "names", new.name, "ana")
    first = client.get("/activity").text
    second = client.get(unescape(re.search('rel="next" href="([^"]+)"', first)[1])).text
    assert re.findall(r"zz\d+", first + second) == [new.name for new in reversed(names)]
