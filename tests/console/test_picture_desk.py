"""Photos as files, with the real vision model: suggestions, copies and recycled pictures."""

import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from PIL import Image, ImageDraw, ImageOps
from playwright.sync_api import expect

from tests.console.serving import click, client_of, listening, services_of
from tests.news import ITEMS, logged, related, sample, send, verifier
from tests.stream import until
from tools.demo_pictures import as_jpeg, ferry, fire
from verifier import Verifier
from verifier.analysis.downloads import vision_folder
from verifier.console.filters import decision_url
from verifier.engine import Engine
from verifier.ingest import Ingest
from verifier.lifecycle.purge import purge
from verifier.readers import read_message
from verifier.readers.unfinished import drafts_in
from verifier.settings import Settings
from verifier.store import Store
from verifier.store.looks import Looks
from verifier.suggestions import suggest

ARTICLE = ITEMS["fire-leeds-1"]
DRAFT = ARTICLE.model_copy(update={"id": "draft", "text": f"Police spoke. {ARTICLE.text[:400]}"})
CAPTION = (
    "Flames engulf the Harrowell Furniture warehouse in Hunslet, Leeds, where two workers died."
)
TODAY = {"description": CAPTION, "DateCreated": "2026-03-09T07:00Z"}


@pytest.fixture(scope="module", autouse=True)
def model():
    vision_folder(Settings().models)


def deliver(ingest, name, content):
    (record,) = read_message(content, name)
    assert not ingest.process([record]).refusals
    return record.item.id


def disguised(picture):
    copy = ImageOps.mirror(picture.crop((40, 20, 900, 505))).reduce(2)
    ImageDraw.Draw(copy).rectangle((0, 205, 430, 243), "black")
    ImageDraw.Draw(copy).text((8, 210), "BREAKING NEWS", "white", font_size=24)
    return copy


def test_one_frame_is_in_a_box_once_and_a_kill_reaches_its_copies(ingest, store, engine):
    send(ingest, ARTICLE)
    first = deliver(ingest, "a.jpg", as_jpeg(fire(), **TODAY))
    words = TODAY | {"description": f"{CAPTION} Crews fought the fire all night."}
    copy = deliver(ingest, "b.jpg", as_jpeg(disguised(fire()), **words))
    other = deliver(ingest, "c.jpg", as_jpeg(fire(seed=9), **TODAY))
    assert len(box := set(related(store, ARTICLE.id))) == 2 and other in box

    client = client_of(services_of(store, engine))
    assert client.get("/api/preview", params={"id": copy}).headers["content-type"] == "image/jpeg"
    deliver(ingest, "kill.jpg", as_jpeg(fire().reduce(3), Instructions="PICTURE KILL"))
    assert related(store, ARTICLE.id) == [other]
    purge(store, [other])
    deliver(ingest, "c.jpg", as_jpeg(fire(seed=9), **TODAY))
    for key in (first, copy, other):
        assert client.get("/api/preview", params={"id": key}).status_code == 404
    with store.reading() as session:
        assert not session.of(Looks).get([other])


def test_a_kill_card_takes_down_the_photo_whose_file_it_overwrites(ingest, store):
    send(ingest, ARTICLE)
    deliver(ingest, "a.jpg", as_jpeg(fire(), **TODAY))
    other = deliver(ingest, "b.jpg", as_jpeg(fire(seed=9), **TODAY))
    card = as_jpeg(Image.new("RGB", (400, 300), "red"), Instructions="PICTURE KILL")
    assert not ingest.process(read_message(card, "a.jpg")).skips
    assert related(store, ARTICLE.id) == [other]
    deliver(ingest, "b.jpg", card)
    assert related(store, ARTICLE.id) == []


@pytest.mark.parametrize("together", [True, False])
def test_a_recycled_photo_is_caught_though_its_original_comes_later(ingest, store, together):
    send(ingest, ARTICLE)
    viral = read_message(as_jpeg(disguised(fire()), **TODAY), "viral.jpg")
    old = read_message(as_jpeg(fire(), description="A depot.", DateCreated="2020-10-30"), "old.jpg")
    if not together:
        ingest.process(viral)
        assert related(store, ARTICLE.id) == [viral[0].item.id]
    for batch in (viral * together + old, viral):
        ingest.process(batch)
        assert related(store, ARTICLE.id) == []


def test_only_other_instructions_lift_an_embargo(ingest, store):
    send(ingest, ARTICLE)
    deliver(ingest, "a.jpg", as_jpeg(fire(), **TODAY, Instructions="Embargoed until 2099-01-01"))
    deliver(ingest, "a.jpg", as_jpeg(fire(), **TODAY))
    assert related(store, ARTICLE.id) == []
    key = deliver(ingest, "a.jpg", as_jpeg(fire(), **TODAY, Instructions="Embargo lifted"))
    assert related(store, ARTICLE.id) == [key]


@pytest.mark.parametrize(
    "content",
    [
        "<h1>Mill burns</h1><p>Crews came.</p>",
        "<!-- wp:heading --><h2>Mill burns</h2><!-- /wp:heading --><p>Crews came.</p>",
        "[DRAFT] Mill burns\nCrews came.",
        '[{"title": "Mill burns", "text": "Crews came."}]',
    ],
)
def test_a_draft_is_read_as_an_editor_saves_it(content):
    (draft,) = drafts_in(content.encode(), "file", 5)
    assert draft.title.endswith("Mill burns") and draft.text == "Crews came."


def test_a_draft_gets_the_event_then_the_archive_then_what_looks_right(ingest, store):
    old = sample(
        "fire-leeds-photo", id="old", url=None, text=CAPTION, published="2019-03-09T07:00Z"
    )
    send(ingest, "fire-leeds-photo", "fire-leeds-2", "ferry-bergen-photo", old)
    logo = Image.new("RGB", (400, 225), "white")
    ImageDraw.Draw(logo).text((40, 80), "Fire News", "red", font_size=64)
    for name, picture in (("ferry.jpg", ferry()), ("fire.jpg", fire()), ("logo.jpg", logo)):
        deliver(ingest, name, as_jpeg(picture))
    before = logged(store)
    found = suggest(ingest, DRAFT, archive=True)
    assert [(each.file or each.id, each.fit) for each in found][:4] == [
        ("fire-leeds-photo", "event"),
        ("fire-leeds-2", "event"),
        ("old", "archive"),
        ("fire.jpg", "looks"),
    ]
    assert "9 March 2019" in found[2].why and "logo.jpg" not in {each.file for each in found}
    assert "old" not in {each.id for each in suggest(ingest, DRAFT)}
    assert logged(store) == before


def test_every_door_suggests_the_same(services, client, tmp_path):
    (draft := tmp_path / "draft.txt").write_text(f"{DRAFT.title}\n{DRAFT.text}")
    db = tmp_path / "demo.db"
    asked = client.post("/api/suggest?kind=article", content=draft.read_bytes()).json()
    printed = verifier("suggest", draft, "--db", db, "--kind", "article", "--format", "tsv").stdout
    with Verifier(db) as news:
        ids = [each.id for each in news.suggest(draft.read_text(), "article")]
    assert ids == [each["id"] for each in asked["suggestions"]] != []
    assert ids == [row.split("\t")[4] for row in printed.splitlines()[1:]]


def test_subtitles_join_their_videos_description_and_release_nothing(ingest, store):
    video = {"id": "clip", "kind": "video", "title": "Mill fire", "text": "Crews at work."}
    send(ingest, video)
    for words in ("It burns.", "It is out."):
        deliver(ingest, "clip.vtt", f"WEBVTT\n\n00:01.000 --> 00:02.000\n{words}\n".encode())
    send(ingest, {"id": "clip", "status": "withheld"})
    deliver(ingest, "clip.vtt", b"WEBVTT\n\n00:01.000 --> 00:02.000\nLater.\n")
    with store.reading() as session:
        assert session.documents.items(["clip"])["clip"].text == "Crews at work.\n\nIt is out."
        assert not session.items.get(["clip"])["clip"].is_live


def test_only_a_listed_host_is_asked_and_no_redirect_is_followed(tmp_path):
    (tmp_path / "moved").mkdir()
    for name in ("a.jpg", "moved/index.html"):
        (tmp_path / name).write_bytes(as_jpeg(fire()))
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as site, Store(tmp_path / "news.db") as store:
        threading.Thread(target=site.serve_forever).start()
        listed, unlisted = (f"{host}:{site.server_port}" for host in ("127.0.0.1", "localhost"))
        urls = [
            f"http://{path}" for path in (f"{listed}/a.jpg", f"{listed}/moved", f"{unlisted}/a.jpg")
        ]
        try:
            ingest = Ingest(store, Engine.load(Settings(picture_hosts=[listed])), 100)
            send(
                ingest, *({"id": url, "kind": "image", "text": CAPTION, "url": url} for url in urls)
            )
        finally:
            site.shutdown()
        with store.reading() as session:
            assert list(session.of(Looks).get(urls)) == urls[:1]


def test_a_hot_folder_a_pasted_draft_and_a_recycled_photo(services, visit, tmp_path):
    def stored(name):
        with services.store.reading() as session:
            return next(
                (k for k in session.items.with_text(source=None, before=None) if name in k), None
            )

    (folder := tmp_path / "incoming").mkdir()
    old = {"description": "A tyre depot burns in Izmir.", "DateCreated": "2020-10-30T09:00Z"}
    content = as_jpeg(fire(), **old)
    (folder / "old.jpg").write_bytes(content[:3000])
    (folder / "real.jpg").write_bytes(as_jpeg(fire(seed=9), **TODAY))
    with listening(services, [str(folder)]):
        until(lambda: stored("real.jpg"))
        (folder / "old.jpg").write_bytes(content)
        until(lambda: stored("old.jpg"))
        (folder / "viral.jpg").write_bytes(as_jpeg(disguised(fire()), **TODAY))
        viral = until(lambda: stored("viral.jpg"))
        with services.ingest():
            box = related(services.store, ARTICLE.id)
    assert stored("real.jpg") in box and viral not in box

    page = visit(services)
    page.goto(decision_url(ARTICLE.id, viral))
    expect(page.locator(".sentence")).to_contain_text("First seen on 30 October 2020, with")
    expect(page.get_by_label("The same picture").locator("img")).to_have_count(2)
    click(page, "Suggest", "link")
    page.get_by_label("The draft").fill(f"{DRAFT.title}\n{DRAFT.text}")
    click(page, "Suggest")
    sheet = page.locator(".contact-sheet")
    expect(sheet.locator("img[src*=real]")).to_have_js_property("naturalWidth", 480)
