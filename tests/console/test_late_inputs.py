"""A repeated or late input acts neither twice nor on something unread."""

import time
from unittest import mock

from playwright.sync_api import expect

from tests.console.serving import STAFF, click, client_of, press, queue_up, services_of, sign_in
from tests.news import ITEMS, logged, sample, send, stories
from verifier.console.settings import digest
from verifier.model.events import Ruling, Verdict
from verifier.store.audits import Audits

FIRST, SECOND, PHOTO = "fire-leeds-1", "fire-leeds-2", "fire-leeds-photo"
DECISION = f"/decision?seed={FIRST}&candidate={PHOTO}"


def verdicts(services):
    return [(e.editor, e.verdict) for e in logged(services.store) if isinstance(e, Verdict)]


def answers(services):
    with services.store.reading() as session:
        return [audit.answer for audit in session.of(Audits).answered()]


def pair_on(page):
    return tuple(page.locator(f"[name={n}]").first.input_value() for n in ("seed", "candidate"))


def test_a_second_click_or_key_waits_for_the_next_pair_to_be_seen(visit, services):
    page = visit(services)
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    page.goto("/audit")
    click(page, "Yes, the same news")
    second = page.locator("[name=audit]").first.input_value()
    page.clock.run_for(300)
    page.get_by_role("button", name="Yes, the same news").click(force=True)
    page.keyboard.press("n")
    page.clock.run_for(1000)
    press(page, "s")
    assert answers(services) == ["related", "unsure"]
    with page.expect_navigation():
        page.keyboard.press("u")
    expect(page.locator(".notice")).to_contain_text("You answered: I cannot tell")
    expect(page.locator("[name=audit]").first).to_have_value(second)

    page.goto(DECISION)
    with page.expect_navigation():
        page.get_by_role("button", name="Overrule").dblclick()
    with page.expect_navigation():
        page.keyboard.press("u")
    expect(page.get_by_role("heading", level=1)).to_have_text("Attached")
    assert [verdict for _, verdict in verdicts(services)] == ["FAILED", None]


def test_a_form_that_comes_twice_acts_once_and_shows_no_error(client, services):
    def twice(path, **form):
        first, second = (client.post(path, data=form) for _ in range(2))
        assert (first.status_code, second.status_code, second.url) == (200, 200, first.url), path
        assert ("so already" in first.text, "so already" in second.text) == (False, True), path
        return second

    def story_of(item):
        return client.get("/api/related", params={"id": item}).json()["story"]

    before = stories(services.store)
    twice("/verdict", seed=FIRST, candidate=PHOTO, verdict="FAILED")
    twice("/verdict", seed=FIRST, candidate=PHOTO, verdict="none")
    twice("/split", story=story_of(FIRST), items=SECOND)
    twice("/merge", story=story_of(FIRST), other=story_of(SECOND))
    split, merge = (event for event in logged(services.store) if isinstance(event, Ruling))
    twice("/undo", seq=merge.seq)
    twice("/undo", seq=split.seq)
    twice("/taxonomy/save", packed='[{"action":"add","path":["pets"]}]')
    twice("/taxonomy/save", packed='[{"action":"rename","path":["pets"],"name":"Pets"}]')
    twice("/taxonomy/save", packed='[{"action":"add_terms","path":["Pets"],"terms":["cat"]}]')
    twice("/search/groups", name="fires", item=FIRST, back="/activity")
    twice("/search/groups/remove", name="fires")
    twice("/undo", amendment=5)
    assert stories(services.store) == before
    assert client.get("/activity").text.count('class="deed"') == 12


def test_undo_in_review_comes_back_to_its_pair_however_the_queue_has_moved(visit, services):
    first, _ = queue_up(services, 0.3, 0.5)
    page = visit(services)
    page.goto("/review")
    _, _, ahead = queue_up(services, 0.3, 0.5, 0.1)
    # Both keys come before the next page does.
    page.evaluate("""() => { for (const key of "yu")
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true })) }""")
    expect(page.get_by_role("status")).to_contain_text("Undone")
    assert pair_on(page) == (first.seed, first.candidate)
    press(page, "n")
    assert pair_on(page) == (ahead.seed, ahead.candidate)
    given = [(e.candidate, e.verdict) for e in logged(services.store) if isinstance(e, Verdict)]
    assert given == [(first.candidate, verdict) for verdict in ("PASSED", None, "FAILED")]


def test_a_page_that_was_overtaken_saves_nothing_and_says_why(visit, staffed):
    ana, ben = visit(staffed, "ana"), visit(staffed, "ben")
    for page in (ana, ben):
        page.goto(DECISION)
    press(ana, "y")
    press(ben, "n")
    expect(ben.get_by_role("status")).to_contain_text("Not saved: ana gave another verdict")

    def correct(version):
        with staffed.ingest() as ingest:
            send(
                ingest, sample(PHOTO, text=f"{ITEMS[PHOTO].text} Take {version}.", version=version)
            )

    correct("2")
    ana.goto("/review")
    correct("3")
    press(ana, "y")
    expect(ana.get_by_role("status")).to_contain_text("Not saved: an item was corrected")
    assert verdicts(staffed) == [("ana", "PASSED")]

    press(ana, "y")
    press(ana, "u")
    ana.goto("/review")
    assert pair_on(ana) == (FIRST, PHOTO)
    expect(ana.locator(".banner")).to_contain_text("was corrected after")


def test_an_answer_after_the_session_has_ended_is_asked_for_again(visit, staffed):
    page = visit(staffed, "ana")
    page.goto("/audit")
    asked = page.locator("[name=audit]").first.input_value()
    (cookie,) = page.context.cookies()
    assert "ana-key" not in cookie["value"]
    copied = client_of(staffed)
    copied.cookies.set(cookie["name"], cookie["value"])
    assert copied.get("/api/stories").status_code == 200
    copied.post("/sign-out")
    page.context.add_cookies([cookie])

    press(page, "y")
    expect(page.get_by_role("alert")).to_contain_text("that was not saved")
    sign_in(page, "ana")
    expect(page.get_by_role("status")).to_contain_text("not saved")
    expect(page.locator("[name=audit]").first).to_have_value(asked)
    assert answers(staffed) == []


def test_a_session_ends_with_its_time_or_its_key(staffed, engine):
    client = client_of(staffed)
    client.post("/sign-in", data={"key": "ana-key"})
    signed = {"Cookie": f"verifier_session={client.cookies['verifier_session']}"}

    def status(accounts):
        restarted = client_of(services_of(staffed.store, engine, accounts=accounts))
        return restarted.get("/api/stories", headers=signed).status_code

    assert status(STAFF) == 200
    assert status(STAFF | {"ana": STAFF["ana"] | {"key_sha256": digest("another")}}) == 401
    assert status({"ben": STAFF["ben"]}) == 401
    with mock.patch("time.time", return_value=time.time() + 13 * 3600):
        assert status(STAFF) == 401


def test_a_running_server_does_not_read_its_settings_again(client, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "verifier.toml").write_text("window_days = = 3")
    for path in ("/quality", "/audit", "/api/quality", "/metrics", "/weights"):
        assert client.get(path).status_code == 200, path
