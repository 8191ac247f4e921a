"""An editor at work, in real Chromium."""

from playwright.sync_api import expect

from tests.console.serving import (
    ACCOUNTS,
    client_of,
    open_story,
    press,
    queue_up,
    row,
    services_of,
    sign_in,
)
from tests.news import ITEMS, related, sample, send
from tests.servers import Kafka
from tests.stream import Stream
from verifier.model.decision import pair_id

FIRST, SECOND, PHOTO = "fire-leeds-1", "fire-leeds-2", "fire-leeds-photo"
PHONE = {"width": 360, "height": 740}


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
        sign_in(page, "editor")
        open_story(page, FIRST)
        row(page, PHOTO).get_by_role("link", name="Why?").click()
        expect(page.get_by_role("heading", level=1)).to_have_text("Attached")

        for rule in page.locator(".waterfall summary").all():
            rule.click()
        page.locator(".signal[data-row]", has_text="Hunslet").first.hover()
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
    close = queue_up(services, 0.1, -0.2, 0.3)
    page = visit(services)
    page.goto("/review")

    def go(key, place, shown):
        press(page, key)
        expect(page.locator(".queue")).to_contain_text(place)
        for name in ("seed", "candidate"):
            expect(page.locator(f"[name={name}]").first).to_have_value(getattr(close[shown], name))

    go("s", "2 of 3", 1)
    go("b", "1 of 3", 0)
    go("y", "1 of 2", 1)
    go("n", "1 of 1", 2)
    events = client.get("/api/events", params={"limit": 1000}).json()["events"]
    given = [(e["candidate"], e["verdict"]) for e in events if e["type"] == "verdict"]
    assert given == [(close[0].candidate, "PASSED"), (close[1].candidate, "FAILED")]
    go("u", "last 24 hours", 1)
    expect(page.get_by_role("status")).to_contain_text("Undone")


def test_an_editor_attaches_pins_excludes_splits_and_merges(visit, services):
    page, stranger = visit(services), "ferry-bergen-photo"
    open_story(page, FIRST)
    address, headline = page.url, page.get_by_role("heading", level=1).inner_text()
    page.get_by_role("link", name="Attach an item").click()
    page.get_by_label("The other item").fill(ITEMS[stranger].url)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Best matches")).to_be_visible()
    row(page, stranger).get_by_role("button", name="Attach").click()
    expect(row(page, stranger)).to_be_visible()
    assert all(stranger in related(services.store, article) for article in (FIRST, SECOND))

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
    expect(page.get_by_role("heading", level=1)).to_have_text(headline)
    assert page.url.startswith(address)
    expect(row(page, SECOND)).to_be_visible()

    page.get_by_role("link", name="Activity").click()
    expect(page.locator(".deed")).to_have_count(6)


def test_an_open_story_announces_an_arrival(visit, services):
    page = visit(services)
    open_story(page, FIRST)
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
    open_story(page, FIRST)
    paths += [page.url, f"{page.url}?view=near-misses", f"{page.url}?view=split"]
    paths += [f"/item?id={'x' * 200}", f"/pick?item={FIRST}&to=attach"]
    paths.append("/weights/preview?version=shipped")
    for path in [*paths, f"/decision?seed={'x' * 200}&candidate={PHOTO}"]:
        assert page.goto(path).ok
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], path
