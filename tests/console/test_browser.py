"""An editor at work, in real Chromium."""

from contextlib import ExitStack

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect, sync_playwright

from tests.console.serving import ACCOUNTS, client_of, listening, services_of
from tests.news import ITEMS, sample, send
from tests.servers import Kafka, require
from tests.stream import Stream
from verifier.model.decision import pair_id
from verifier.store.review import ReviewQueue

FIRST, SECOND, PHOTO = "fire-leeds-1", "fire-leeds-2", "fire-leeds-photo"
PHONE = {"width": 360, "height": 740}

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=require("chromium"))


@pytest.fixture
def visit(browser):
    """Opens the console of some services. A script error or an outside request fails the test."""
    faults = []
    with ExitStack() as stack:

        def open_console(services):
            url = stack.enter_context(listening(services))
            page = stack.enter_context(browser.new_context(base_url=url)).new_page()
            page.route(
                lambda asked: not asked.startswith(url), lambda r: (faults.append(r), r.abort())
            )
            page.on("pageerror", lambda error: faults.append(error))
            page.on("console", lambda line: line.type == "error" and faults.append(line.text))
            page.goto("/")
            return page

        yield open_console
    assert not faults


def row(page, key):
    return page.locator(f'[data-item="{key}"]')


def open_leeds(page):
    page.get_by_role("link", name=ITEMS[FIRST].title).click()


def test_from_a_story_through_a_breakdown_to_an_overrule_on_the_topic(visit, engine, tmp_path):
    with (
        Kafka(tmp_path / "kafka") as kafka,
        Stream(kafka, tmp_path / "news.db", tmp_path, partitions=1) as stream,
    ):
        stream.send("items", ITEMS[FIRST], ITEMS[PHOTO])
        worker = stream.worker()
        worker.start()
        stream.settle()
        services = services_of(stream.store, engine, accounts=ACCOUNTS)
        page = visit(services)
        page.get_by_label("Your key").fill("editor-key")
        page.keyboard.press("Enter")
        open_leeds(page)
        row(page, PHOTO).get_by_role("link", name="Why?").click()
        expect(page.get_by_role("heading", level=1)).to_have_text("Attached")

        page.locator(".waterfall summary").click()
        page.locator(".step[data-row]", has_text="Hunslet").first.hover()
        for side in page.locator(".side").all():
            assert "Hunslet" in "".join(side.locator("mark.lit").all_inner_texts())
            assert side.locator("mark:not(.lit)").count()

        page.get_by_role("button", name="Overrule").click()
        expect(page.get_by_role("heading", level=1)).to_have_text("Not attached")
        expect(page.locator(".banner")).to_contain_text("Decided by editor")

        headers = {"Authorization": "Bearer reader-key"}
        box = client_of(services).get("/api/related", params={"id": FIRST}, headers=headers)
        assert box.json()["related"] == []
        stream.settle()
        (verdict,) = (event for event in stream.values("stories") if event["type"] == "verdict")
        assert (verdict["editor"], verdict["verdict"]) == ("editor", "FAILED")
        said = [d for d in stream.values("decisions") if d.get("id") == pair_id(FIRST, PHOTO)]
        assert [(d["decision"], d["gate"]) for d in said] == [
            ("PASSED", None),
            ("FAILED", "editor"),
        ]
        worker.kill()
        kafka.kill()


def test_the_review_queue_works_from_the_keyboard_alone(visit, services, client):
    with services.store.writing() as session:
        made = list(session.decisions.stored(range(session.log.head() + 1)).values())
        close = [d for d in made if not d.gate and "fire-leeds-copy" not in (d.seed, d.candidate)][
            :3
        ]
        far = [replace(d, score=d.threshold + 9) for d in made]
        near = [
            replace(d, score=d.threshold + by)
            for d, by in zip(close, (0.1, -0.2, 0.3), strict=True)
        ]
        session.of(ReviewQueue).note([*far, *near])
    page = visit(services)
    page.goto("/review")

    def press(key, place, shown):
        with page.expect_navigation():
            page.keyboard.press(key)
        expect(page.locator(".queue")).to_contain_text(place)
        for name in ("seed", "candidate"):
            expect(page.locator(f"[name={name}]").first).to_have_value(getattr(close[shown], name))

    press("s", "2 of 3", 1)
    press("b", "1 of 3", 0)
    press("y", "1 of 2", 1)
    press("n", "1 of 1", 2)
    events = client.get("/api/events", params={"limit": 1000}).json()["events"]
    given = [(e["candidate"], e["verdict"]) for e in events if e["type"] == "verdict"]
    assert given == [(close[0].candidate, "PASSED"), (close[1].candidate, "FAILED")]
    with page.expect_navigation():
        page.keyboard.press("u")
    expect(page.get_by_role("status")).to_contain_text("Undone")


def test_an_editor_attaches_pins_excludes_splits_and_merges(visit, services):
    page, stranger = visit(services), "ferry-bergen-photo"
    open_leeds(page)
    page.get_by_role("link", name="Attach an item").click()
    page.get_by_label("The other item").fill(ITEMS[stranger].url)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Best matches")).to_be_visible()
    row(page, stranger).get_by_role("button", name="Attach").click()
    expect(row(page, stranger)).to_contain_text("Confirmed")

    row(page, stranger).get_by_text("Edit").click()
    page.get_by_role("button", name="Pin to the top").click()
    expect(row(page, stranger)).to_contain_text("Pinned")

    row(page, PHOTO).get_by_text("Edit").click()
    page.get_by_role("button", name="Keep out of this story").click()
    expect(page.locator(".toast")).to_contain_text("kept out")
    expect(row(page, PHOTO)).to_have_count(0)
    page.get_by_role("button", name="Undo").click()
    expect(row(page, PHOTO)).to_be_visible()

    page.get_by_role("link", name="Split").click()
    page.get_by_label(ITEMS[SECOND].title).check()
    page.get_by_role("button", name="Move them").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(ITEMS[SECOND].title)
    page.get_by_role("link", name="Merge").click()
    page.locator("[data-item^=fire-leeds]").get_by_role("button", name="Merge").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(ITEMS[FIRST].title)
    expect(row(page, SECOND)).to_be_visible()

    page.get_by_role("link", name="Activity").click()
    expect(page.locator(".deed")).to_have_count(6)


def test_an_open_story_announces_an_arrival(visit, services):
    page = visit(services)
    open_leeds(page)
    page.wait_for_load_state()
    with services.ingest() as ingest:
        send(ingest, sample(PHOTO, id="later", text=f"A second view. {ITEMS[PHOTO].text}"))
    page.get_by_role("link", name="Show 1 new item").click()
    expect(row(page, "later")).to_be_visible()


def test_no_page_is_wider_than_a_phone(visit, services):
    with services.ingest() as ingest:
        send(ingest, sample(SECOND, id="x" * 200, title="W" * 200, source="y" * 200))
    page = visit(services)
    page.set_viewport_size(PHONE)
    paths = [link.get_attribute("href") for link in page.locator(".masthead nav a").all()]
    open_leeds(page)
    paths += [page.url, f"{page.url}?view=near-misses", f"{page.url}?view=split"]
    paths += [f"/item?id={'x' * 200}", f"/pick?item={FIRST}&to=attach"]
    for path in [*paths, f"/decision?seed={'x' * 200}&candidate={PHOTO}"]:
        assert page.goto(path).ok
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], path
