"""The front page in Chromium, fed by a feed on loopback."""

import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from playwright.sync_api import expect

from tests.console.serving import click, client_of, services_of
from tests.front.test_fit_to_print import ODDMENTS
from tests.news import sample, send
from tests.stream import until
from verifier.console.feeds import feed_addresses
from verifier.console.server import Server
from verifier.errors import VerifierError
from verifier.store import Store

FEED = """<rss version="2.0"><channel><title>Gazette</title><link>https://gazette.example/</link>
<item><title>Otters return to the Eden</title><link>https://gazette.example/otters</link>
<description><![CDATA[<p>Volunteers filmed two otters below the weir on Monday.</p>
<figure><img src="/otter.jpg"><figcaption>Whiskers at dawn.</figcaption></figure>]]></description>
</item></channel></rss>"""


def test_an_editor_shapes_the_front_page(services, visit):
    with services.ingest() as ingest:
        send(ingest, sample("fire-leeds-2", title="<b>Depot</b> blaze in Hunslet, Leeds"))
    page = visit(services)
    expect(page.locator(".story-card")).to_have_count(6)
    page.locator('[data-story="s2"] .rank summary').click()
    expect(page.locator('[data-story="s2"] .rank p')).to_contain_text("independent sources")
    page.locator('[data-story="s2"] .headline').click()

    page.get_by_text("Write a headline").click()
    page.get_by_label("Headline", exact=True).fill("<i>Leeds</i> mourns")
    page.get_by_role("button", name="Use it").click()
    expect(page.locator("h1")).to_have_text("<i>Leeds</i> mourns")

    page.get_by_role("link", name="Move to a thread").click()
    page.get_by_label("The other item").fill("strike-dublin-1")
    page.get_by_role("button", name="Find").click()
    page.get_by_role("button", name="Join its thread").click()
    page.get_by_role("link", name="In a thread of").click()
    leeds = page.locator('[data-story="s2"]')
    expect(leeds).to_contain_text("Put here by")
    leeds.get_by_role("button", name="Take out").click()
    expect(leeds).to_have_count(0)
    page.goto("/activity")
    expect(page.locator(".deed")).to_contain_text(
        ["out of its thread", "into a thread", "the headline"]
    )


def test_a_list_of_feeds_becomes_a_front_page(tmp_path, engine):
    (tmp_path / "rss.xml").write_text(FEED)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as site, Store(tmp_path / "news.db") as store:
        listing = tmp_path / "feeds.txt"
        listing.write_text(
            f"\ufeff# Ours\r\nhttp://127.0.0.1:{site.server_port}/rss.xml \r\n\r\n", "utf-8"
        )
        services = services_of(store, engine)
        server, client = Server(services, feed_addresses([str(listing)])), client_of(services)
        threads = [
            threading.Thread(target=run) for run in (site.serve_forever, server.serve_until_stopped)
        ]
        for thread in threads:
            thread.start()
        try:
            (card,) = until(lambda: client.get("/api/top").json()["stories"])
        finally:
            server.should_exit = True
            site.shutdown()
            for thread in threads:
                thread.join()
    assert (card["headline"], card["hero"]["thumbnail"]) == (
        "Otters return to the Eden",
        "https://gazette.example/otter.jpg",
    )
    assert [said["source"] for said in card["summary"]] == ["gazette.example"]

    listing.write_text("gazette.example/rss")
    with pytest.raises(VerifierError, match=r"feeds\.txt:1"):
        feed_addresses([str(listing)])


def test_an_open_page_drops_what_was_withdrawn(services, visit):
    page = visit(services)
    with services.store.reading() as session:
        card = services.front_page.top(session)[0]
    expect(page.get_by_role("link", name=card.headline)).to_be_visible()
    with services.ingest() as ingest:
        send(ingest, {"id": card.headline_from, "status": "canceled"})
    expect(page.get_by_role("link", name=card.headline)).to_have_count(0)
    expect(page.locator(f'[data-story="{card.story}"] .headline')).to_be_visible()


def test_a_headline_is_legible_marked_and_not_replaced_in_silence(staffed, visit):
    pages = [visit(staffed, name) for name in ("ana", "ben")]
    for page in pages:
        page.goto("/stories/s2")
        page.get_by_text("Write a headline in English").click()
    field = pages[0].get_by_label("Headline", exact=True)
    field.fill("\u200b\u3164")
    assert field.evaluate("field => field.validity.patternMismatch")
    for page, words in zip(pages, ("Leeds mourns", "Leeds rebuilds"), strict=True):
        page.get_by_label("Headline", exact=True).fill(words)
        click(page, "Use it")
    expect(pages[1].locator(".toast")).to_contain_text("ana set another headline")
    expect(pages[1].locator("h1")).to_have_text("Leeds mourns")
    expect(pages[1].get_by_text("Editor's headline")).to_be_visible()


def test_on_a_phone_the_open_tab_is_in_sight_and_tabs_keep_their_order(services, visit):
    with services.ingest() as ingest:
        day = sample("fire-leeds-1").published.isoformat()
        for number, title in enumerate(ODDMENTS * 2):
            section = f"A rather long section {number // 2}"
            fields = {"title": f"{title} in ward {number}", "category": section, "published": day}
            send(ingest, fields | {"id": f"odd{number}"})
    page = visit(services)
    page.set_viewport_size({"width": 360, "height": 700})
    tabs = page.get_by_role("navigation", name="Sections").get_by_role("link")
    order = tabs.all_inner_texts()
    page.goto(tabs.last.get_attribute("href"))
    expect(tabs.last).to_be_in_viewport(ratio=0.9)
    assert tabs.all_inner_texts() == order
