from datetime import UTC, datetime

import pytest

from tests.readers.samples import (
    FLICKR,
    JSON_FEED,
    RSS,
    YOUTUBE,
    YOUTUBE_FEED,
    brief,
    items,
    read,
    rss,
)
from verifier.model.item import Item, Kind, Status


def entry(title: str, guid: str = "", link: str = "", more: str = "") -> str:
    url = link and f"<link>https://gazette.test/{link}</link>"
    return f'<title>{title}</title><guid isPermaLink="false">{guid}</guid>{url}{more}'


def ids(*entries: str, site: str = "https://gazette.test/") -> list[str]:
    return [item.id for item in items(rss(*entries, site=site))]


def test_an_entry_and_its_media() -> None:
    story, video, photo = items(RSS)
    assert story == Item(
        id="https://gazette.test/ferry",
        title="Ferry runs aground off Port Ansel",
        text="All 40 passengers are safe.",
        published=datetime(2024, 3, 15, 9, 30, tzinfo=UTC),
        source="gazette.test",
        url="https://gazette.test/ferry?utm_source=rss",
        thumbnail="https://img.gazette.test/ferry.jpg?w=900",
        language="en-GB",
        category="Transport",
        tags=("Transport",),
        credit="Ida Marsh",
    )
    assert (video.kind, video.title) == (Kind.VIDEO, "Tugs pull the ferry free")
    assert photo.text == "FILE - The ferry at its berth. (Photo/Jo Reed)"
    assert (photo.kind, photo.credit, photo.tags) == (Kind.IMAGE, "Jo Reed", ("ferry", "harbour"))
    assert photo.parent == video.parent == story.id


def test_a_caption_does_not_become_the_entrys_text() -> None:
    media = '<media:content url="f.jpg"/><media:description>On the sandbar</media:description>'
    story, photo = items(rss(entry("Ferry", link="a", more=media)))
    assert (story.text, photo.text) == ("", "On the sandbar")


def test_a_photo_keeps_its_id_when_its_caption_and_size_change() -> None:
    edited = RSS.replace("at its berth", "in port").replace("w=900", "w=800")
    assert [item.id for item in items(edited)] == [item.id for item in items(RSS)]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (entry("Old", "old-headline", "a"), entry("New", "new-headline", "a")),
        (entry("Old", link="a"), entry("New", link="a?utm_medium=feed")),
        (entry("Old", "gazette.test/?p=7", "old"), entry("New", "gazette.test/?p=7", "new")),
    ],
)
def test_an_edited_headline_keeps_its_id(before: str, after: str) -> None:
    assert ids(before) == ids(after)


@pytest.mark.parametrize(
    "template",
    [
        entry("Story {n}", "1", "{n}"),
        entry("Story {n}", "g{n}", "live"),
        entry("Story {n}", "1", "a"),
    ],
)
def test_entries_that_share_marks_stay_apart_as_the_feed_moves_on(template: str) -> None:
    entries = [template.format(n=n) for n in range(11)]
    earlier, later = ids(*entries[:10]), ids(*entries[1:])
    assert len(set(earlier)) == 10
    assert earlier[1:] == later[:-1]


def test_an_entry_listed_twice_is_one_item() -> None:
    once = entry("Ferry", "g", "a")
    assert ids(once, once) == ids(once) * 2


def test_two_publishers_may_use_one_guid_or_link() -> None:
    for shared in (entry("Ferry", "7"), entry("Ferry", link="a")):
        assert ids(shared) != ids(shared, site="https://digest.test/")


def test_damage_costs_only_its_entry() -> None:
    feed = rss(
        entry("Fish & chips&nbsp;\x0b", link="a?x=1&y=2"),
        entry("Broken <b>", link="b"),
        entry("<![CDATA[R&D]]>", link="c"),
        entry("Cut off", link="d"),
    )
    outcomes = read(feed[:-40])
    assert brief(outcomes) == [
        "Refusal in:6",
        "Refusal in:8",
        "https://gazette.test/a?x=1&y=2",
        "https://gazette.test/c",
    ]
    assert "'Fish & chips'" in str(outcomes[2])
    assert "'R&D'" in str(outcomes[3])


def test_a_podcast_is_skipped_but_a_narrated_article_is_not() -> None:
    audio = '<description>Words</description><enclosure url="a.mp3" type="audio/mpeg"/>'
    episode = entry("Episode", link="a", more=f"{audio}<itunes:duration>60</itunes:duration>")
    feed = rss(episode, entry("Article", link="b", more=audio))
    assert brief(read(feed)) == ["Skip in:5", "https://gazette.test/b"]


def test_an_entry_is_shown_only_while_it_is_valid() -> None:
    valid = "<dcterms:valid>name=Fair; start=2024-03-16; end=2024-03-18</dcterms:valid>"
    [item] = items(rss(entry("Ferry", link="a", more=valid)))
    assert (item.embargoed_until.day, item.expires.day) == (16, 18)
    [item] = items(rss(entry("Ferry", link="a", more="<embargoDate>2024-03-17</embargoDate>")))
    assert item.embargoed_until.day == 17


@pytest.mark.parametrize(
    ("spelling", "hour"),
    [("15 Mar 2024 14:00 PKT", 9), ("15 Mar 2024 14:00 ET", 18), ("15 Mar 2024 14:00 IST", 8),
     ("15 Mar 2024 14:00 XYZ", 14), ("2024", None), ("2024-03", None)],
)  # fmt: skip
def test_a_date_is_read_to_within_a_day_or_not_at_all(spelling, hour) -> None:
    [item] = items(rss(entry("Ferry", link="a", more=f"<pubDate>{spelling}</pubDate>")))
    assert (item.published and item.published.hour) == hour


def test_escaped_cdata() -> None:
    text = "<description>&lt;![CDATA[&lt;p&gt;All safe.&lt;/p&gt;]]&gt;</description>"
    [item] = items(rss(entry("&lt;![CDATA[Ferry]]&gt;", link="a", more=text)))
    assert (item.title, item.text) == ("Ferry", "All safe.")


def test_an_atom_entry_document_is_the_entry_of_its_feed() -> None:
    atom = 'xmlns="http://www.w3.org/2005/Atom"'
    alone = f'<entry {atom}><id>urn:x:1</id><title>Ferry</title><link href="//g.test/a"/></entry>'
    assert items(alone) == items(f"<feed {atom}>{alone}</feed>") != []


def pictures(*addresses: str, markup: str) -> list[str]:
    more = "".join(markup.format(address) for address in addresses)
    if "media:" not in more:
        more = f"<description><![CDATA[{more}]]></description>"
    return ids(entry("Ferry", link="a", more=more))[1:]


@pytest.mark.parametrize(
    "markup",
    [
        '<figure><img src="{}"><figcaption>On the sandbar</figcaption></figure>',
        '<media:content url="{}"><media:text>On the sandbar</media:text></media:content>',
    ],
)
@pytest.mark.parametrize("address", ["/{}.jpg", "/{}/large.jpg", "/photo?id={}"])
def test_pictures_with_one_caption_have_ids_of_their_own(markup, address) -> None:
    both = pictures(address.format(101), address.format(102), markup=markup)
    assert len(set(both)) == 2
    assert pictures(address.format(102), markup=markup) == both[1:]


def test_sizes_of_one_picture_are_one_item() -> None:
    markup = '<media:content url="{}"><media:title>On the sandbar</media:title></media:content>'
    assert len(pictures("/ferry.jpg", "/ferry-300x200.jpg", "/ferry_thumb.png", markup=markup)) == 1


@pytest.mark.parametrize(
    ("privacy", "status"),
    [("public", Status.USABLE), ("unlisted", Status.WITHHELD), ("private", Status.WITHHELD)],
)
def test_what_is_not_public_is_withheld(privacy, status) -> None:
    video = {"kind": "youtube#video", "id": "abc", "snippet": {"title": "Tugs"}}
    public = int(privacy == "public")
    found = [
        *items(video | {"status": {"privacyStatus": privacy}}),
        *items(
            {"stat": "ok", "photos": {"photo": [{"id": 5, "title": "Tug", "ispublic": public}]}}
        ),
        *items(f"""<rsp stat="ok"><photo id="5"><title>Tug</title>
          <visibility ispublic="{public}"/></photo></rsp>"""),
    ]
    assert [(item.status, bool(item.title)) for item in found] == [(status, public)] * 3
    assert all("status" in item.model_fields_set for item in found)


def test_a_date_of_adding_or_a_year_alone_is_no_publication_time() -> None:
    snippet = {"title": "Tugs", "publishedAt": "2024-03-15", "resourceId": {"videoId": "abc"}}
    photo = {"id": 5, "title": "Tug", "datetaken": "1998-01-01 00:00:00", "datetakengranularity": 6}
    assert items({"kind": "youtube#playlistItem", "snippet": snippet})[0].published is None
    assert items({"stat": "ok", "photos": {"photo": [photo]}})[0].published is None


def test_json_feed() -> None:
    story, photo = items(JSON_FEED)
    assert (story.id, story.url) == ("gazette.test:7", "https://gazette.test/ferry")
    assert (story.text, story.credit) == ("All are safe.\n\nTugs came.", "Ida Marsh")
    assert (photo.text, photo.url) == ("The ferry on the sandbar", "https://gazette.test/f.jpg")
    assert photo.parent == story.id


def test_a_video_is_the_same_item_in_a_search_a_feed_and_a_tombstone() -> None:
    [found], [listed] = items(YOUTUBE), items(YOUTUBE_FEED)
    [gone] = items("""<feed xmlns:at="http://purl.org/atompub/tombstones/1.0">
      <at:deleted-entry ref="yt:video:abc" when="2024-03-16T00:00:00Z"/></feed>""")
    assert {(item.id, item.source, item.kind) for item in (found, listed, gone)} == {
        ("https://www.youtube.com/watch?v=abc", "youtube.com", Kind.VIDEO)
    }
    assert (found.title, found.category) == ("Tugs & ferry", "News & Politics")
    assert (listed.text, gone.status) == ("Two tugs free the ferry.", Status.CANCELED)
    assert brief(read(YOUTUBE))[1] == "Skip in:1#2"


def test_flickr_as_json_and_as_xml() -> None:
    [photo] = items(FLICKR)
    assert (photo.id, photo.kind, photo.text) == ("flickr.com:55", Kind.IMAGE, "On the sandbar")
    assert photo.tags == ("ferry", "portansel")
    assert [photo] == items("""<rsp stat="ok"><photos><photo id="55" owner="9@N01"
      tags="ferry portansel" datetaken="2024-03-15 10:00:00">
      <description>On the sandbar</description></photo></photos></rsp>""")


@pytest.mark.parametrize(
    "reply", [{"stat": "fail", "message": "No quota"}, {"error": {"message": "No quota"}}]
)
def test_a_saved_error_says_so(reply: dict[str, object]) -> None:
    assert "replied with an error: 'No quota'" in str(read(reply))


def test_an_invalid_namespace_is_refused() -> None:
    feed = '<feed xmlns="["><entry><id>urn:x:1</id><title>Ferry</title></entry></feed>'
    assert brief(read(feed)) == ["Refusal in:1"]


def test_a_feed_that_forgets_to_declare_media_rss() -> None:
    assert items(RSS.replace('xmlns:media="http://search.yahoo.com/mrss/"', "")) == items(RSS)
