"""Fictional news in every format, and shorthands for reading it."""

import json

from verifier.model.item import Item
from verifier.readers import Outcome, Record, Refusal, read_message


def read(payload: object) -> list[Outcome]:
    text = payload if isinstance(payload, str | bytes) else json.dumps(payload)
    return read_message(text if isinstance(text, bytes) else text.encode(), "in")


def records(payload: object) -> list[Record]:
    outcomes = read(payload)
    assert not [outcome for outcome in outcomes if isinstance(outcome, Refusal)]
    return [outcome for outcome in outcomes if isinstance(outcome, Record)]


def items(payload: object) -> list[Item]:
    return [record.item for record in records(payload)]


def brief(outcomes: list[Outcome]) -> list[str]:
    """Each record's id, and for the others their class and origin."""
    return [
        o.item.id if isinstance(o, Record) else f"{type(o).__name__} {o.origin}" for o in outcomes
    ]


def rss(*entries: str, site: str = "https://www.gazette.test/") -> str:
    body = "\n".join(f"<item>{entry}</item>" for entry in entries)
    return f"""<rss version="2.0" xmlns:media="http://search.yahoo.com/mrss/"
      xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd"
      xmlns:dcterms="http://purl.org/dc/terms/"><channel><title>Gazette</title>
      <link>{site}</link><language>en-GB</language>
      {body}</channel></rss>"""


RSS = rss("""<title>Ferry runs aground off Port Ansel</title>
  <link>https://gazette.test/ferry?utm_source=rss</link><guid>ferry-runs-aground</guid>
  <pubDate>Fri, 15 Mar 2024 10:30:00 +0100</pubDate><category>Transport</category>
  <author>ida@gazette.test (Ida Marsh)</author>
  <description>&lt;p&gt;All 40 passengers are safe.&lt;/p&gt;</description>
  <media:group>
    <media:content url="https://img.gazette.test/ferry.jpg?w=900" medium="image"/>
    <media:content url="https://img.gazette.test/ferry.jpg?w=140" medium="image"/>
    <media:description>FILE - The ferry at its berth. (Photo/Jo Reed)</media:description>
    <media:credit>Jo Reed</media:credit><media:keywords>ferry, harbour</media:keywords>
  </media:group>
  <media:content url="https://img.gazette.test/tow.mp4" type="video/mp4">
    <media:title>Tugs pull the ferry free</media:title>
  </media:content>""")

YOUTUBE_FEED = """<feed xmlns="http://www.w3.org/2005/Atom"
  xmlns:yt="http://www.youtube.com/xml/schemas/2015" xmlns:media="http://search.yahoo.com/mrss/">
  <title>Harbour TV</title><entry><id>yt:video:abc</id><yt:videoId>abc</yt:videoId>
  <title>Tugs at work</title><link href="https://www.youtube.com/shorts/abc"/>
  <published>2024-03-15T12:00:00Z</published><author><name>Harbour TV</name></author>
  <media:group><media:title>Tugs at work</media:title>
  <media:content url="https://www.youtube.com/v/abc" type="application/x-shockwave-flash"/>
  <media:description>Two tugs free the ferry.</media:description></media:group></entry></feed>"""

JSON_FEED = {
    "version": "https://jsonfeed.org/version/1.1",
    "home_page_url": "https://gazette.test/",
    "language": "en",
    "authors": [{"name": "Ida Marsh"}],
    "items": [
        {
            "id": 7,
            "url": "/ferry",
            "title": "Ferry runs aground",
            "content_html": "<p>All are safe.</p><figure><img src='/f.jpg'>"
            "<figcaption>The ferry on the <b>sandbar</b></figcaption></figure><p>Tugs came.</p>",
            "date_published": "2024-03-15T09:30:00Z",
            "tags": ["Transport"],
        }
    ],
}

NINJS_1 = {
    "uri": "urn:newsml:wire.test:ferry",
    "type": "text",
    "version": "3",
    "firstcreated": "2024-03-15T09:30:00Z",
    "versioncreated": "2024-03-15T11:00:00Z",
    "embargoed": "2024-03-16T00:00:00Z",
    "language": "en",
    "headline": "Ferry runs aground",
    "body_html": "<p>All are safe.</p><p>Tugs came.</p>",
    "byline": "Ida Marsh",
    "located": "Port Ansel",
    "subject": [{"name": "Transport"}],
    "keywords": ["ferry"],
    "associations": {
        "main": {
            "uri": "urn:newsml:wire.test:photo",
            "type": "picture",
            "description_text": "The ferry on the sandbar",
            "renditions": {"thumbnail": {"href": "t.jpg"}, "main": {"href": "f.jpg"}},
        }
    },
}

NINJS_3 = {
    "uri": "urn:newsml:wire.test:ferry",
    "type": "text",
    "version": "3",
    "firstCreated": "2024-03-15T09:30:00Z",
    "versionCreated": "2024-03-15T11:00:00Z",
    "embargoedUntil": "2024-03-16T00:00:00Z",
    "language": "en",
    "headlines": [
        {"role": "seo", "value": "Ferry"},
        {"role": "main", "value": "Ferry runs aground"},
    ],
    "bodies": [{"contentType": "text/html", "value": "<p>All are safe.</p><p>Tugs came.</p>"}],
    "by": "Ida Marsh",
    "located": "Port Ansel",
    "subjects": [{"name": "Transport"}],
    "keywords": ["ferry"],
    "associations": [
        {
            "name": "main",
            "uri": "urn:newsml:wire.test:photo",
            "type": "picture",
            "descriptions": [
                {"role": "writer", "value": "JR"},
                {"role": "caption", "value": "The ferry on the sandbar"},
            ],
            "renditions": [
                {"name": "thumbnail", "href": "t.jpg"},
                {"name": "main", "href": "f.jpg"},
            ],
        }
    ],
}


def news_item(guid: str, nature: str = "ninat:text", meta: str = "", body: str = "") -> str:
    return f"""<newsItem xmlns="http://iptc.org/std/nar/2006-10-01/" xml:lang="en"
      guid="urn:newsml:wire.test:{guid}" version="2">
      <itemMeta><itemClass qcode="{nature}"/>{meta}
        <versionCreated>2024-03-15T11:00:00Z</versionCreated></itemMeta>
      <contentMeta><headline>Ferry runs aground</headline>
        <located><name>Port Ansel</name><broader><name>Norland</name></broader></located>
        <subject qcode="medtop:20000337"><name xml:lang="de">Verkehr</name>
          <name xml:lang="en">transport</name></subject>
        <keyword>ferry</keyword><creditline>Wire/Jo Reed</creditline>
        <description role="drol:caption">The ferry
          on the sandbar</description></contentMeta>
      <contentSet><inlineXML>{body}</inlineXML></contentSet></newsItem>"""


NITF = """<nitf xmlns="http://iptc.org/std/NITF/2006-10-18/"><body>
  <body.head><byline>By Ida Marsh</byline></body.head><body.content><p>All are safe.</p>
  <media media-type="image"><media-reference source="f.jpg"/>
  <media-caption>Passengers come ashore</media-caption></media>
  <p>Tugs came.</p></body.content></body></nitf>"""

NEWS_MESSAGE = f"""<newsMessage xmlns="http://iptc.org/std/nar/2006-10-01/"><itemSet>
  <packageItem guid="urn:newsml:wire.test:package">
    <itemMeta><embargoed>2024-03-16T00:00:00Z</embargoed></itemMeta>
    <groupSet><group><itemRef residref="urn:newsml:wire.test:ferry"/>
    <itemRef residref="urn:newsml:wire.test:photo"/></group></groupSet></packageItem>
  {news_item("photo", "icls:picture")}{news_item("ferry", body=NITF)}
  {news_item("sound", "ninat:audio")}</itemSet></newsMessage>"""

YOUTUBE = {
    "kind": "youtube#searchListResponse",
    "items": [
        {
            "id": {"kind": "youtube#video", "videoId": "abc"},
            "snippet": {
                "title": "Tugs &amp; ferry",
                "publishedAt": "2024-03-15T12:00:00Z",
                "channelTitle": "Harbour TV",
                "categoryId": "25",
            },
        },
        {"id": {"kind": "youtube#channel", "channelId": "c"}, "snippet": {"title": "Harbour TV"}},
    ],
}

FLICKR = {
    "stat": "ok",
    "photos": {
        "photo": [
            {
                "id": "55",
                "owner": "9@N01",
                "title": "",
                "description": {"_content": "On the <b>sandbar</b>"},
                "tags": "ferry portansel",
                "datetaken": "2024-03-15 10:00:00",
            }
        ]
    },
}
