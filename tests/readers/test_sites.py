"""Pages, sitemaps and WordPress's formats, as files and from a site on loopback."""

import json
import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx2
import pytest

from tests.console.serving import client_of, services_of
from verifier.backoff import asked_pause
from verifier.lifecycle.following import follow
from verifier.readers import Record, read_message, sites
from verifier.readers.addresses import Address
from verifier.readers.polling import fetch_once

BODY = "Crews fought a fire at the Harlow grain mill in Wexbury through Monday night. " * 8
LINKED = {
    "@context": "https://schema.org",
    "@type": "NewsArticle",
    "headline": "Mill burns",
    "datePublished": "2026-03-04T09:00:00+01:00",
    "articleBody": BODY,
    "author": [{"name": "Ida Voss"}],
    "url": "https://gazette.example/mill",
}
PAGE = f"""<!doctype html><html lang="en"><head><title>Gazette</title>
<meta property="og:title" content="Mill burns | Gazette"><meta property="og:image" content="/m.jpg">
<script type="application/ld+json">{json.dumps(LINKED)}</script></head>
<body><nav>Home Sport</nav><article><h1>Mill burns</h1><p>{BODY}</p></article></body></html>"""
EXPORT = """<rss xmlns:wp="http://wordpress.org/export/1.2/"
 xmlns:content="http://purl.org/rss/1.0/modules/content/"><channel><link>https://a.example</link>
<item><title>mill</title><wp:post_id>8</wp:post_id><wp:post_type>attachment</wp:post_type>
<wp:attachment_url>https://a.example/mill.jpg</wp:attachment_url></item>
<item><title>Mill burns</title><guid>https://a.example/?p=7</guid><wp:status>publish</wp:status>
<content:encoded><![CDATA[[caption id="9"]<img src="/crew.jpg"> A crew rests.[/caption]
It burned.]]></content:encoded>
<wp:postmeta><wp:meta_key>_thumbnail_id</wp:meta_key><wp:meta_value>8</wp:meta_value></wp:postmeta>
<wp:comment><wp:comment_id>1</wp:comment_id><wp:comment_content>Sad.</wp:comment_content>
<wp:comment_author_email>ana@a.example</wp:comment_author_email>
<wp:comment_author_IP>192.0.2.7</wp:comment_author_IP><wp:comment_approved>1</wp:comment_approved>
</wp:comment><wp:comment><wp:comment_id>2</wp:comment_id><wp:comment_content>Pills</wp:comment_content>
<wp:comment_approved>spam</wp:comment_approved></wp:comment></item></channel></rss>"""
MISSING = 404, {}, ""


def items(outcomes):
    return [outcome.item for outcome in outcomes if isinstance(outcome, Record)]


@pytest.fixture
def site(monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            status, headers, body = server.pages.get(self.path.partition("?")[0], MISSING)
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body if isinstance(body, bytes) else body.encode())

        def log_message(self, *_):
            pass

    monkeypatch.setattr(sites, "_BETWEEN_PAGES", 0)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.pages, server.asked = f"http://127.0.0.1:{server.server_port}", {}, []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("content", [PAGE, json.dumps(LINKED)], ids=["page", "JSON-LD"])
def test_a_page_and_its_json_ld_give_the_article(content):
    (item,) = items(read_message(content.encode(), "file"))
    assert (item.id, item.title, item.text) == (LINKED["url"], "Mill burns", BODY.strip())
    assert (item.published.hour, item.credit, item.extra) == (8, "Ida Voss", None)


def test_an_export_has_its_photos_and_approved_comments_and_nobodys_address():
    found = items(read_message(EXPORT.encode(), "file"))
    assert [(item.kind, item.text, item.status) for item in found] == [
        ("article", "It burned.", "usable"),
        ("image", "Mill burns", "usable"),
        ("image", "A crew rests.", "usable"),
        ("comment", "Sad.", "usable"),
        ("comment", "", "withheld"),
    ]
    assert {item.parent for item in found[1:]} == {found[0].id}
    assert "ana@" not in repr(found) and "192.0" not in repr(found)


def test_a_sitemap_is_followed_on_its_host_and_as_robots_txt_allows(site):
    elsewhere = site.url.replace("127.0.0.1", "localhost")
    news = "<n:news><n:title>From the sitemap</n:title></n:news>"
    listed = [f"{site.url}/mill", f"{site.url}/private/a", f"{site.url}/away", f"{elsewhere}/other"]
    entries = "".join(f"<url><loc>{url}</loc>{news}</url>" for url in listed)
    site.pages = {
        "/robots.txt": (200, {}, "User-agent: *\nDisallow: /private/"),
        "/all.xml": (
            200,
            {},
            f"<sitemapindex><sitemap><loc>{site.url}/news.xml</loc></sitemap></sitemapindex>",
        ),
        "/news.xml": (200, {}, f"<urlset xmlns:n='urn:news'>{entries}</urlset>"),
        "/mill": (200, {}, PAGE),
        "/away": (302, {"Location": f"{elsewhere}/other"}, ""),
    }
    found = items(fetch_once([f"{site.url}/all.xml"]))
    assert [(item.id, item.title) for item in found] == [
        (listed[0], "Mill burns"),
        (listed[1], "From the sitemap"),
    ]
    assert not {"/private/a", "/other"} & {*site.asked}


def follower(ingest, url):
    """Each call reads the address once more, and gives the headlines on show."""
    address = Address(httpx2.URL(url), "site", lambda prefix: {})

    def on_show():
        for step in address.round():
            ingest.process(
                [r for r in step if isinstance(r, Record)] if isinstance(step, list) else []
            )
        with ingest.store.reading() as session:
            ids = dict(session.stories.membership())
            return {key: item.title for key, item in session.documents.items(ids).items()}

    return on_show


def test_a_page_that_leaves_the_sitemap_is_withheld_only_while_it_is_gone(site, ingest):
    listing = 200, {}, f"<urlset><url><loc>{site.url}/mill</loc></url></urlset>"
    empty, page = (200, {}, "<urlset></urlset>"), (200, {}, PAGE)
    on_show = follower(ingest, f"{site.url}/map")
    for sitemap, mill in [(listing, page), (empty, MISSING), (listing, page), (empty, page)]:
        site.pages = {"/map": sitemap, "/mill": mill}
        assert list(on_show().values()) == ["Mill burns"] * (mill is page)


@pytest.mark.parametrize("path", ["/wp-json", "/wp-json/", "/wp-json/wp/v2/posts"])
def test_an_api_s_own_address_is_followed_whatever_it_calls_itself(site, ingest, path):
    post = {
        "id": 7,
        "link": "https://gazette.example/mill",
        "modified_gmt": "2026-03-04T09:00:00",
        "title": {"rendered": "Mill burns"},
        "content": {"rendered": BODY},
    }
    on_show = follower(ingest, site.url.replace("//", "//ana:hush@") + path)
    for posts in ([post], []):
        counts = {"X-WP-Total": len(posts), "X-WP-TotalPages": 1}
        site.pages = {"/wp-json/wp/v2/posts": (200, counts, json.dumps(posts))}
        assert on_show() == {f"{site.url}/?p=7": "Mill burns" for _ in posts}


def test_a_table_that_ends_before_its_embargo_is_refused():
    table = b"id,title,embargoed_until\na,Mill burns"
    (refusal,) = read_message(table, "file")
    assert "ends in the middle of a row" in refusal.cause
    assert items(read_message(table + b"\n", "file"))


def test_a_site_leads_to_its_feed_whose_charset_and_base_come_with_the_answer(site):
    rss = "<rss><channel><item><title>Požár mlýna</title><link>/mlyn</link></item></channel></rss>"
    site.pages = {
        "/": (
            200,
            {},
            "<html><head><link type='application/rss+xml' href='/rss'></head>"
            "<body><p>Hi</p></body></html>",
        ),
        "/rss": (200, {"Content-Type": "text/xml; charset=windows-1250"}, rss.encode("cp1250")),
    }
    (item,) = items(fetch_once([site.url]))
    assert (item.title, item.url) == ("Požár mlýna", f"{site.url}/mlyn")


def test_retry_after_may_be_a_date():
    assert 890 < asked_pause({"Retry-After": formatdate(time.time() + 900, usegmt=True)}) <= 900


def test_a_dead_feed_shows_on_a_page_and_in_the_metrics_without_its_secret(site, store):
    stop, client = threading.Event(), client_of(services_of(store, None))
    for _ in follow(store, [f"{site.url}/hush"], 0.01, stop):
        if "answered 404" in (page := client.get("/feeds").text):
            stop.set()
    metrics = client.get("/metrics").text
    assert (
        'verifier_feed_failures{feed="feed 1 (127.0.0.1' in metrics and "hush" not in page + metrics
    )
