from msgspec.structs import replace
from playwright.sync_api import expect

from tests.audit.newsroom import with_thresholds
from tests.console.serving import ACCOUNTS, click, client_of, services_of
from verifier.analysis.knowledge.taxonomy import SHIPPED, Approval, Subject
from verifier.audit.replaying import replay_stored
from verifier.audit.versions import put_in_force
from verifier.scoring.weights import Curve, Weights
from verifier.vocabulary.preview import preview
from verifier.vocabulary.taxonomy.edits import Edit, in_force, revise, save_edits
from verifier.vocabulary.taxonomy.learner import grafted

FIRE = ("disaster and accident", "fire and explosion")
MILL = (*FIRE, "mill fire")


def taxonomy_of(services):
    with services.store.reading() as session:
        return in_force(session, services.settings)


def test_an_editor_previews_and_saves_changes_in_a_browser(visit, services):
    proposal = {
        MILL: Subject(terms=["mill fire"], learned="mill fire", status="proposed", support=3)
    }
    with services.store.writing() as session:
        revise(session, services.settings, lambda tree: grafted(tree, proposal), "learner", "")
        # The shipped weights give a subject's terms too few points for an edit to show.
        weights, heeded = Weights.load(), {"taxonomy.must": Curve((0.0, 1.0), (0.0, 1.0))}
        kinds = {kind: replace(w, curves=w.curves | heeded) for kind, w in weights.kinds.items()}
        put_in_force(session, replace(weights, kinds=kinds), "ana", "")
    page = visit(services)
    page.goto("/taxonomy")
    for name in FIRE:
        page.get_by_role("link", name=name, exact=True).click()
    page.get_by_label("Action on mill fire").select_option(label="Accept")
    page.get_by_label("Terms, one a line").fill("ferry\nblaze\nBlaze")
    page.get_by_label("Name", exact=True).fill("fires <b")
    click(page, "Preview the changes")
    expect(page.get_by_role("alert")).to_contain_text("“blaze” finds “Blaze” already")
    expect(page.get_by_label("Terms, one a line")).to_have_value("ferry\nblaze\nBlaze")
    page.get_by_label("Terms, one a line").fill("ferry\nblaze")
    click(page, "Preview the changes")
    with page.expect_navigation():
        page.locator(".flips a").first.click()
    page.go_back()
    expect(page.get_by_role("heading", level=1)).to_contain_text("would change")
    assert taxonomy_of(services).nodes[MILL].status is Approval.PROPOSED
    click(page, "Save")
    expect(page.get_by_role("heading", level=1)).to_contain_text("fires <b")
    nodes = taxonomy_of(services).in_force
    assert nodes[FIRE[0], "fires <b"].terms == ("blaze", "ferry")
    assert (FIRE[0], "fires <b", "mill fire") in nodes

    click(page, "Undo")
    expect(page.get_by_role("heading", level=1)).to_contain_text(FIRE[1])
    assert taxonomy_of(services).nodes[MILL].status is Approval.PROPOSED

    page.get_by_label("Find a subject or a term").fill("a")
    click(page, "Find")
    total = int(page.get_by_role("heading", name="The first 50 of").inner_text().split()[4])
    click(page, "Show all", "link")
    expect(page.locator(".subjects > li")).to_have_count(total)


def test_the_preview_starts_from_the_decision_in_force(services):
    def reject(session):
        save_edits(session, services.settings, [Edit(action="reject", path=FIRE)], "ana")

    with services.ingest() as ingest:
        strict = with_thresholds(ingest.engine.chain.weights, 99.0)
        with services.store.writing() as session:
            put_in_force(session, strict, "ana", "")
        changes = preview(ingest, services.finder, reject).changes
        first = next(change for change in changes if change.now.passed)
        assert FIRE in taxonomy_of(services).in_force
        assert (first.now.passed, first.unchanged.passed, first.is_reversal) == (True, False, False)
        # With the threshold between its two scores, a replayed decision hangs on the edit.
        between = with_thresholds(strict, first.after.score - first.shift / 2)
        with services.store.writing() as session:
            put_in_force(session, between, "ana", "")
        replay_stored(services.ingest, None, lambda *_: None)
        assert preview(ingest, services.finder, reject).changes[0].is_reversal
        with services.store.writing() as session:
            reject(session)
        assert ingest.judge(first.after.seed, first.after.candidate).score == first.after.score


def test_a_subject_is_not_added_beside_itself_in_another_case(client):
    assert (
        "already has a node “sport”"
        in client.post("/taxonomy/preview", data={"child": "Sport"}).text
    )


def test_bad_changes_are_refused_with_a_cause(client):
    assert "Nothing was changed" in client.post("/taxonomy/preview", data={"path": ""}).text
    assert client.post("/taxonomy/preview", data={"child": "x" * 300}).status_code == 400
    assert client.post("/taxonomy/preview", data={"status": "burn sport"}).status_code == 400
    assert client.post("/taxonomy/save", data={"packed": "[{"}).status_code == 400
    assert client.get("/taxonomy", params={"node": "no > such"}).status_code == 400


def test_a_reader_may_look_and_not_edit(services, engine):
    client = client_of(services_of(services.store, engine, accounts=ACCOUNTS))
    client.headers["Authorization"] = "Bearer reader-key"
    page = client.get("/taxonomy", params={"q": "typhoon"}).text
    assert "tropical cyclone" in page and "Preview the changes" not in page
    assert client.post("/taxonomy/save", data={"packed": "[]"}).status_code == 403


def test_a_taxonomy_file_in_the_settings_is_not_edited_in_vain(services, engine):
    client = client_of(services_of(services.store, engine, taxonomy=SHIPPED))
    answer = client.post("/taxonomy/save", data={"packed": '[{"action":"add","path":["a"]}]'})
    assert (answer.status_code, "names a file" in answer.text) == (400, True)
