"""RSS and Atom."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

import feedparser
from lxml import etree

from verifier.model.item import Kind, Status
from verifier.readers.drafts import Draft, Fields, first_date, outcomes
from verifier.readers.embedded import Media, embed
from verifier.readers.identity import absolute, host_of, identify
from verifier.readers.markup import words_of
from verifier.readers.media_rss import Attachments, take_attachments
from verifier.readers.outcome import Outcome, Refusal, Skip
from verifier.readers.platforms import youtube_identity
from verifier.readers.safe_xml import Element, local_name

ROOTS = {"rss", "feed", "RDF"}
MAX_ENTRY_FIELDS = 2_000
MAX_ATTACHMENTS = 200
_ADDRESS_AND_NAME = re.compile(r"\A[^\s@]+@\S+ \((.+)\)\Z")
_INHERITED = [f"{{http://www.w3.org/XML/1998/namespace}}{name}" for name in ("base", "lang")]
_TOMBSTONE = "{http://purl.org/atompub/tombstones/1.0}deleted-entry"
_FLICKR_PREAMBLE = re.compile(r"\A.{0,100} posted a (?:photo|video):\s*")


@dataclass(frozen=True, slots=True)
class _Entry:
    origin: str
    parsed: Fields
    attachments: Attachments


def entries_of(root: Element) -> list[Element]:
    parents = (root, *root.iterfind("{*}channel"))
    return [child for p in parents for child in p if local_name(child) in ("item", "entry")]


def read_feed(
    root: Element, elements: Sequence[tuple[str, Element]], name: str
) -> Iterator[Outcome]:
    """The entries, given with their origins, of the feed whose root this is."""
    entries = []
    for origin, element in elements:
        entry = _parse_entry(root, element, origin)
        if isinstance(entry, Refusal):
            yield entry
        else:
            entries.append(entry)
    tombstones = root.findall(_TOMBSTONE)
    if not elements and not tombstones:
        yield Skip(name, "the feed has no entries")
    for element in entries_of(root):
        element.clear()
    feed = _feedparse(root).get("feed", {})

    # Not the address that it was fetched from: a saved copy of a feed is the same source.
    sites = [feed.get("link", ""), *(link.get("href", "") for link in feed.get("links", ()))]
    hubs = {link.get("href") for link in feed.get("links", ()) if link.get("rel") == "hub"}
    base = next((site for site in sites if host_of(site) and site not in hubs), "")
    drafts = [_draft(entry, feed, base) for entry in entries]
    guids = (entry.parsed.get("id") or "" for entry in entries)
    identify(list(zip(guids, (d.fields for d in drafts), strict=True)), base, feed.get("title", ""))
    for draft, entry in zip(drafts, entries, strict=True):
        yield from outcomes(_with_media(draft, entry))
    for tombstone in tombstones:
        yield from outcomes(_withdrawal(tombstone, name, base, feed.get("title", "")))


def _withdrawal(tombstone: Element, origin: str, base: str, title: str) -> Draft:
    """How Atom deletes an entry (RFC 6721), and how YouTube announces that a video is gone."""
    guid = tombstone.get("ref", "")
    link = next((link.get("href", "") for link in tombstone.iterfind("{*}link")), "")
    fields: Fields = {"title": "", "text": "", "published": None, "url": absolute(link, base)}
    identify([(guid, fields)], base, title)
    if guid.startswith("yt:video:"):
        fields.update(youtube_identity(guid.removeprefix("yt:video:")))
    fields.update(status=Status.CANCELED, updated=first_date(tombstone.get("when")))
    return Draft(origin, fields)


def _parse_entry(root: Element, element: Element, origin: str) -> _Entry | Refusal:
    if len(element) > MAX_ENTRY_FIELDS:
        return Refusal(origin, f"the entry has more than {MAX_ENTRY_FIELDS:,} fields")
    if sum(1 for _ in element.iter("{*}content", "{*}enclosure")) > MAX_ATTACHMENTS:
        return Refusal(origin, f"the entry has more than {MAX_ATTACHMENTS} attachments")
    attachments = take_attachments(element)
    # An entry at a time, so that one which feedparser trips over costs no other.
    inherited = {name: value for name in _INHERITED if (value := root.get(name))}
    alone = etree.Element("feed" if local_name(element) == "entry" else "rss", inherited)
    alone.append(element)
    if parsed := _feedparse(alone).get("entries"):
        return _Entry(origin, dict(parsed[0]), attachments)
    return Refusal(origin, "the entry is neither RSS nor Atom")


def _feedparse(root: Element) -> Fields:
    # A stream, because feedparser takes anything else for a path or an address to open.
    stream = io.BytesIO(etree.tostring(root, encoding="utf-8"))
    try:
        return dict(feedparser.parse(stream, sanitize_html=False, resolve_relative_uris=False))
    except Exception:  # its handlers raise errors of many kinds on elements out of place
        return {}


def _draft(entry: _Entry, feed: Fields, base: str) -> Draft:
    parsed = entry.parsed
    texts = [content.get("value", "") for content in parsed.get("content", ())]
    tags = [_tag(tag) for tag in parsed.get("tags", ())]
    updated = _date(parsed, "updated")
    link = "" if parsed.get("guidislink") and not host_of(parsed["link"]) else parsed.get("link")
    fields = {
        "title": parsed.get("title", ""),
        "text": max([*texts, parsed.get("summary", "")], key=len),
        "published": _date(parsed, "published") or _date(parsed, "created") or updated,
        "updated": updated,
        "url": absolute(parsed.get("feedburner_origlink") or link or "", base),
        "language": parsed.get("language")
        or parsed.get("title_detail", {}).get("language")
        or feed.get("language"),
        "category": next(filter(None, tags), ""),
        "tags": list(filter(None, tags)),
        "location": parsed.get("georss_featurename") or parsed.get("dc_coverage"),
        "credit": _author(parsed),
        "embargoed_until": parsed.get("validity_start"),  # from dcterms:valid
    }
    fields["thumbnail"] = absolute(entry.attachments.thumbnail, fields["url"])
    return Draft(entry.origin, fields)


def _author(parsed: Fields) -> str:
    if named := _ADDRESS_AND_NAME.match(parsed.get("author", "")):
        return named[1]
    return str(parsed.get("author_detail", {}).get("name") or parsed.get("author", ""))


def _tag(tag: Fields) -> str:
    term = tag.get("term") or ""
    return (tag.get("label") or "") if host_of(term) else term


def _date(parsed: Fields, name: str) -> datetime | None:
    guessed = None
    with suppress(ValueError, TypeError):
        year, month, day, hour, minute, second = parsed.get(f"{name}_parsed", ())[:6]
        guessed = datetime(year, month, day, hour, minute, second, tzinfo=UTC)
    # feedparser knows more languages' dates, but takes the zones that it does not know for UTC.
    return first_date(parsed.get(name), guessed)


def _with_media(draft: Draft, entry: _Entry) -> Draft:
    """An entry is an article with media inside, unless it stands for the medium itself."""
    fields, parsed, media = draft.fields, entry.parsed, entry.attachments.media
    is_episode = not fields["text"] or any(key.startswith("itunes_") for key in parsed)
    if itself := next((one for one in media if _is_the_entry(one, draft, entry, is_episode)), None):
        summary = fields["text"]
        if fields["source"] == "flickr.com":
            summary = _FLICKR_PREAMBLE.sub("", words_of(summary))
        fields.update(
            kind=itself.kind,
            text=itself.caption or summary,
            tags=fields["tags"] or itself.keywords,
            credit=fields["credit"] or itself.credit,
        )
        if video := parsed.get("yt_videoid"):
            fields.update(youtube_identity(video))
        return draft
    if entry.attachments.has_audio and is_episode:
        draft.not_ours = "it is audio, not an article, a photo or a video"
        return draft
    # A photo that only repeats the headline says nothing of its own.
    return embed(draft, (one for one in media if (one.caption or one.title) != fields["title"]))


def _is_the_entry(media: Media, draft: Draft, entry: _Entry, is_episode: bool) -> bool:
    if draft.fields["source"] == "flickr.com":
        return True
    if media.kind is not Kind.VIDEO:
        return False
    has_body = "content" in entry.parsed
    return is_episode or (media.title == draft.fields["title"] and not has_body)
