import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

from tests.readers.samples import (
    JSON_FEED,
    NEWS_MESSAGE,
    NINJS_1,
    NINJS_3,
    RSS,
    brief,
    items,
    news_item,
    read,
    records,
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
    assert (photo.parent, photo.status, photo.embargoed_until) == (None, Status.WITHHELD, EMBARGO)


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
    assert [(item.id, item.parent) for item in items(package)] == [(STORY, None), (PHOTO, STORY)]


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


@pytest.mark.parametrize("payload", [NINJS_1, NINJS_3, NEWS_MESSAGE, RSS, JSON_FEED])
def test_a_parent_comes_first_and_lists_what_it_holds(payload) -> None:
    story, *media = records(payload)
    assert story.holds == tuple(record.item.id for record in media) != ()
    assert {(record.inside, record.item.parent) for record in media} == {
        (story.item, story.item.id)
    }


def test_only_content_in_a_format_that_nests_says_that_it_holds_nothing() -> None:
    assert records(NINJS_1 | {"associations": {"main": None}})[0].holds == ()
    assert records({"uri": STORY, "pubstatus": "withheld"})[0].holds is None
    assert records({"id": STORY, "title": "Ferry"})[0].holds is None


def test_a_photo_that_is_only_named_is_held_and_not_overwritten() -> None:
    [story] = records(NINJS_1 | {"associations": {"main": {"uri": PHOTO, "type": "picture"}}})
    [linking] = records(news_item("ferry", meta=f'<link residref="{PHOTO}"/>'))
    assert story.holds == linking.holds == (PHOTO,)


def test_a_photos_kill_need_not_say_its_type() -> None:
    _, kill = items(NINJS_1 | {"associations": {"main": {"uri": PHOTO, "pubstatus": "canceled"}}})
    assert (kill.id, kill.status) == (PHOTO, Status.CANCELED)


def test_two_stories_of_one_message_share_a_photo() -> None:
    link = f'<link residref="{PHOTO}"/>'
    members = (
        news_item("a", meta=link) + news_item("b", meta=link) + news_item("photo", "n:picture")
    )
    found = items(f"<newsMessage><itemSet>{members}</itemSet></newsMessage>")
    assert [item.parent[-1] for item in found if item.id == PHOTO] == ["a", "b"]


def test_a_wordless_photo_takes_its_packages_words() -> None:
    bare = {"type": "picture", "renditions": {"main": {"href": "f.jpg"}}}
    package = {"uri": "pack", "type": "composite", "headline": "Aground"}
    assert items(package | {"associations": [NINJS_3, bare]})[-1].title == "Aground"
    assert items(NINJS_1 | {"associations": [bare]})[-1].title == "Ferry runs aground"
    wordless = re.sub("<contentMeta>.*?</contentMeta>", "", NEWS_MESSAGE, count=1, flags=re.DOTALL)
    assert {item.id: item.title for item in items(wordless)}[PHOTO] == "Ferry runs aground"


def test_a_member_without_an_embargo_has_its_packages() -> None:
    member = NINJS_3 | {"embargoedUntil": False}
    package = {"uri": "p", "type": "composite", "embargoed": True, "associations": [member]}
    assert items(package)[0].embargoed_until.year == 9999


def test_expiry() -> None:
    [ninjs, _] = items(NINJS_1 | {"expires": "2024-03-16T00:00:00Z"})
    [newsml] = items(news_item("ferry", meta="<expires>2024-03-16T00:00:00Z</expires>"))
    assert ninjs.expires == newsml.expires == EMBARGO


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
