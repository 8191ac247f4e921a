from msgspec.structs import replace
from playwright.sync_api import expect, sync_playwright

from tests.console.serving import ACCOUNTS, client_of, listening, services_of
from tests.servers import require
from verifier.analysis.knowledge.taxonomy import SHIPPED, Approval, Subject, Taxonomy
from verifier.store.versions import Asset
from verifier.vocabulary.taxonomy.edits import Edit, edited, in_force, revise
from verifier.vocabulary.taxonomy.learner import grafted
from verifier.vocabulary.taxonomy.preview import preview

FIRE = ("disaster and accident", "fire and explosion")
MILL = (*FIRE, "mill fire")


def taxonomy_of(services):
    with services.store.reading() as session:
        return in_force(session, services.settings)


def test_an_editor_previews_and_saves_changes_in_a_browser(services):
    proposal = {
        MILL: Subject(terms=["mill fire"], learned="mill fire", status="proposed", support=3)
    }
    with services.store.writing() as session:
        revise(session, services.settings, lambda tree: grafted(tree, proposal), "learner", "")
    with listening(services) as url, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=require("chromium")).new_page()
        page.goto(f"{url}/taxonomy")
        for name in FIRE:
            page.get_by_role("link", name=name, exact=True).click()
        page.get_by_label("Action on mill fire").select_option(label="Accept")
        page.get_by_label("Terms, one a line").fill("inferno\nblaze")
        page.get_by_label("Name", exact=True).fill("fires <b")
        page.get_by_role("button", name="Preview the changes").click()
        expect(page.get_by_role("heading", level=1)).to_contain_text("would change")
        assert taxonomy_of(services).nodes[MILL].status is Approval.PROPOSED
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_role("status")).to_contain_text("Version 2")
    nodes = taxonomy_of(services).in_force
    assert nodes[FIRE[0], "fires <b"].terms == ("blaze", "inferno")
    assert (FIRE[0], "fires <b", "mill fire") in nodes


def test_the_preview_foretells_a_reversal(services):
    before = Taxonomy.load()
    after = edited(before, [Edit(action="reject", path=FIRE)])
    with services.ingest() as ingest:
        moved = preview(ingest, services.finder, before, after).changes[0]
        # With the threshold between its two scores, this decision hangs on the edit.
        weights, kind = ingest.engine.chain.weights, moved.after.kind
        between = replace(weights.kinds[kind], threshold=(moved[0].score + moved[1].score) / 2)
        content = replace(weights, kinds=weights.kinds | {kind: between}).as_toml().encode()
        with services.store.writing() as session:
            number = session.versions.add(Asset.WEIGHTS, content, "ana", "")
            session.versions.activate(Asset.WEIGHTS, number, "ana")
        first = preview(ingest, services.finder, before, after).changes[0]
        assert first.is_reversal
        assert ingest.judge(first.after.seed, first.after.candidate).passed == first.before.passed
        with services.store.writing() as session:
            revise(session, services.settings, lambda _: after, "ana", "")
        assert ingest.judge(first.after.seed, first.after.candidate).passed == first.after.passed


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
