"""Ops' round in the console, and what Audit and Quality say along the way."""

from playwright.sync_api import expect

from tests.audit.newsroom import SETTINGS, Newsroom, weights, with_thresholds
from tests.console.serving import click, client_of, services_of
from tests.news import act, related
from verifier.audit import audits, versions
from verifier.audit.report import report
from verifier.editorial.verdicts import give_verdict
from verifier.model.decision import Outcome
from verifier.scoring.weights import SHIPPED, Weights
from verifier.store import Store
from verifier.store.versions import Asset

FIRST, PHOTO = "fire-leeds-1", "fire-leeds-photo"


def keep(store, kept):
    with store.writing() as session:
        return versions.keep(session, kept, "olga", "")


def charted(store):
    return sum(part.recent.decisions for part in report(store, SETTINGS).kinds)


def test_ops_fit_preview_activate_follow_the_replay_and_roll_back(visit, staffed):
    store, page = staffed.store, visit(staffed, "ops")
    click(page, "Weights", "link")
    click(page, "Fit")
    expect(page.get_by_role("alert")).to_contain_text("no verdicts or audits")
    act(store, give_verdict, FIRST, PHOTO, Outcome.FAILED)
    box, pairs = related(store, FIRST), charted(store)
    click(page, "Fit")
    expect(page.get_by_role("heading", level=1)).to_contain_text("would flip under")

    strict = f"v{keep(store, with_thresholds(Weights.load(), 99.0))}"
    page.goto("/weights")
    page.locator(f"[data-version={strict}]").get_by_role("link").click()
    expect(page.locator(".reversal").first).to_contain_text("Not attached")
    assert related(store, FIRST) == box != []
    click(page, "Activate and replay")
    expect(page.locator("#replay")).to_contain_text("The replay is done")
    assert (related(store, FIRST), charted(store)) == ([], pairs)

    click(page, "Roll back to shipped", "link")
    click(page, "Roll back and replay")
    expect(page.locator("#replay")).to_contain_text("Every stored pair stands")
    assert (related(store, FIRST), charted(store)) == (box, pairs)
    click(page, "Activity", "link")
    expect(page.locator(".deed").first).to_contain_text(
        f"ops rolled the weights back from {strict}"
    )


def test_only_ops_change_the_weights_and_a_late_form_changes_none(staffed):
    client = client_of(staffed)
    for threshold in (1.0, 2.0):
        with staffed.store.writing() as session:
            versions.put_in_force(session, weights(threshold=threshold), "olga", "")
    form = {"version": "v1", "replaces": "v2", "rollback": "true"}
    client.headers["Authorization"] = "Bearer editor-key"
    for path in ("/weights/activate", "/weights/fit", "/weights/replay"):
        assert client.post(path, data=form).status_code == 403
    client.headers["Authorization"] = "Bearer ops-key"
    verdict = {"seed": FIRST, "candidate": PHOTO, "verdict": "FAILED"}
    assert client.post("/verdict", data=verdict).status_code == 403
    assert "In force now: v1" in client.post("/weights/activate", data=form).text
    assert "so already" in client.post("/weights/activate", data=form).text
    late = {"version": "shipped", "replaces": "v2"}
    assert "Not activated" in client.post("/weights/activate", data=late).text
    staffed.replayer.stop()
    with staffed.store.reading() as session:
        assert session.versions.active() == {Asset.WEIGHTS: 1}


def test_after_a_rollback_audits_and_quality_follow_the_weights_in_force(store):
    desk = Newsroom(store)
    old = desk.decide(4, likeness=3, related=True)
    with store.writing() as session:
        versions.put_in_force(session, weights(), "olga", "")
    desk.decide(20, likeness=3, related=False, by="v1")
    held = desk.draw()
    with store.writing() as session:
        versions.roll_back(session, Asset.WEIGHTS, "olga")
    assert {question.id for question in desk.audit()} == {d.seq for d in old} != {held.id}
    page = client_of(services_of(store, None)).get("/quality").text
    assert "Weights in force (shipped)" in page and "20 by v1" in page

    with_file = client_of(services_of(store, None, weights=SHIPPED))
    assert "Weights in force (file)" in with_file.get("/quality").text
    desk.decide(1)
    assert "Weights in force (shipped)" in with_file.get("/quality").text
    desk.decide(1, by="file")
    assert report(store, SETTINGS).weights == "shipped"
    desk.decide(30, by="file")
    assert report(store, SETTINGS).weights == "file"
    with store.writing() as session:
        versions.activate(session, Asset.WEIGHTS, 1, "olga")
    assert report(store, SETTINGS).weights == "v1"


def test_every_wrong_pass_is_listed_by_when_it_was_audited(visit, engine, tmp_path):
    with Store(tmp_path / "desk.db") as store:
        desk = Newsroom(store)
        desk.decide(8, likeness=3, related=False)
        asked = desk.audit()
        audits.answer(store, asked[0].id, "ana", "unrelated")
        latest_first = [asked[0], *asked[:0:-1]]
        desk.give_verdicts(latest_first[6:7])
        page = visit(services_of(store, engine))
        page.goto("/quality")
        listed = page.locator(".mistakes li")
        expect(listed.get_by_role("link")).to_have_text(
            [f"Photo {q.candidate[1:]}" for q in latest_first]
        )
        assert ["Overruled" in text for text in listed.all_inner_texts()] == [
            n == 6 for n in range(8)
        ]


def test_ops_pick_a_threshold_on_the_dial_and_see_a_rollback_from_elsewhere(visit, staffed):
    page = visit(staffed, "ops")
    page.goto("/quality?kind=image")
    rows = page.get_by_role("table", name="Thresholds").get_by_role("row")
    expect(rows.filter(has_text="in force")).to_contain_text("expected, not audited")
    with page.expect_navigation():
        rows.last.get_by_role("button", name="See what would flip").click()
    expect(page.locator(".reversal").first).to_contain_text("Not attached")
    click(page, "Activate and replay")
    expect(page.locator("#replay")).to_contain_text("The replay is done")
    with staffed.store.writing() as session:
        versions.roll_back(session, Asset.WEIGHTS, "olga")
    expect(page.locator("#replay")).to_contain_text("Until a replay")
    expect(page.locator("#replay")).not_to_contain_text("The replay is done")
