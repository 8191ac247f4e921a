from datetime import UTC, datetime
from pathlib import Path

import pytest

from tests.readers.samples import (
    NEWS_MESSAGE,
    NINJS_1,
    NINJS_3,
    brief,
    items,
    news_item,
    read,
)
from verifier.model.item import Item, Kind, Status

STORY, PHOTO = "urn:newsml:wire.test:ferry", "urn:newsml:wire.test:photo"
EMBARGO = datetime(2024, 3, 16, tzinfo=UTC)
NINJS_2 = {key.lower().removesuffix("until"): value for key, value in NINJS_3.items()}


@pytest.mark.parametrize("news", [NINJS_1, NINJS_2, NINJS_3])
def test_every_ninjs_family_gives_the_same_items(news: dict[str, object]) -> None:
    assert items(news) == [
        Item(
            id=STORY,
            title="Ferry runs aground",
            text="All are safe.\n\nTugs came.",
            published=datetime(2024, 3, 15, 9, 30, tzinfo=UTC),
            updated=datetime(2024, 3, 15, 11, tzinfo=UTC),
            version="3",
            source="wire.test",
            language="en",
            category="Transport",
            tags=("Transport", "ferry"),
            location="Port Ansel",
            credit="Ida Marsh",
            embargoed_until=EMBARGO,
        ),
        Item(
            id=PHOTO,
            kind=Kind.IMAGE,
            text="The ferry on the sandbar",
            source="wire.test",
            url="f.jpg",
            thumbnail="t.jpg",
            language="en",
            parent=STORY,
        ),
    ]


def test_a_superdesk_kill_has_the_source_of_the_story() -> None:
    [kill] = items({"guid": STORY, "pubstatus": "cancelled", "version": 4})
    assert kill == Item(id=STORY, status=Status.CANCELED, version="4", source="wire.test")


@pytest.mark.parametrize("nature", ["event", "planning", "audio"])
def test_a_photo_keeps_the_restrictions_of_a_container_that_is_skipped(nature: str) -> None:
    news = NINJS_3 | {"type": nature, "pubStatus": "withheld"}
    assert brief(read(news)) == ["Skip in:1", PHOTO]
    [photo] = items(news)
    assert (photo.parent, photo.status, photo.embargoed_until) == (STORY, Status.WITHHELD, EMBARGO)


def test_a_photo_does_not_escape_an_unreadable_embargo() -> None:
    assert brief(read(NINJS_3 | {"embargoedUntil": "soon"})) == [
        "Refusal in:1",
        "Refusal in:1/main",
    ]


def test_a_teaser_does_not_overwrite_the_story_that_it_refers_to() -> None:
    news = NINJS_1 | {"associations": {"more": {"uri": "other", "headline": "Earlier trouble"}}}
    assert brief(read(news)) == [STORY, "Skip in:1/more"]


def test_a_ninjs_package_gives_its_members() -> None:
    package = {"uri": "pack", "type": "composite", "headline": "Ferry", "associations": [NINJS_3]}
    assert [(item.id, item.parent) for item in items(package)] == [(STORY, "pack"), (PHOTO, STORY)]


def test_a_newsml_message_with_a_package() -> None:
    story, figure, photo = items(NEWS_MESSAGE)
    assert (story.id, story.version, story.source) == (STORY, "2", "wire.test")
    assert story.text == "All are safe.\n\nTugs came."
    assert (story.category, story.tags) == ("transport", ("transport", "ferry"))
    assert (story.location, story.language) == ("Port Ansel, Norland", "en")
    assert (story.parent, story.embargoed_until) == (None, EMBARGO)
    assert (figure.text, figure.url, figure.parent) == ("Passengers come ashore", "f.jpg", STORY)
    assert (photo.id, photo.kind, photo.parent) == (PHOTO, Kind.IMAGE, STORY)
    assert (photo.text, photo.credit) == ("The ferry on the sandbar", "Wire/Jo Reed")


def test_an_xhtml_body() -> None:
    body = """<h:html xmlns:h="http://www.w3.org/1999/xhtml"><h:head><h:title>No</h:title></h:head>
      <h:body><h:script/><h:p>One<h:br/>two</h:p><h:p>3 &lt; 4</h:p></h:body></h:html>"""
    assert items(news_item("ferry", body=body))[0].text == "One\ntwo\n\n3 < 4"


def test_an_empty_embargo_lasts_until_further_notice() -> None:
    [item] = items(news_item("ferry", meta='<embargoed/><pubStatus qcode="s:withheld"/>'))
    assert item.embargoed_until == datetime(9999, 1, 1, tzinfo=UTC)
    assert item.status is Status.WITHHELD


@pytest.mark.parametrize("encoding", ["utf-16", "iso-8859-1"])
def test_xml_is_read_in_its_declared_encoding(encoding: str) -> None:
    document = f'<?xml version="1.0" encoding="{encoding}"?>' + news_item("a", body="<p>Café</p>")
    assert items(document.encode(encoding))[0].text == "Café"


@pytest.mark.parametrize(
    "document",
    [news_item("a", body="<p>&leak;</p>"), "<rss><item><title>A &leak;</title></item></rss>"],
    ids=["newsml", "rss"],
)
def test_outside_entities_are_not_resolved(document: str, tmp_path: Path) -> None:
    private = tmp_path / "private"
    private.write_text("hidden-words")
    [outcome] = read(f'<!DOCTYPE x [<!ENTITY leak SYSTEM "{private.as_uri()}">]>{document}')
    assert "hidden-words" not in str(outcome)
