"""RSS and Atom."""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import partial

import feedparser
from lxml import etree

from verifier.model.item import Kind, Status
from verifier.model.outlets import host_of
from verifier.readers import wordpress
from verifier.readers.drafts import Draft, Fields, dated, first_date, outcomes
from verifier.readers.embedded import Media, embed
from verifier.readers.identity import absolute, identify
from verifier.readers.markup import words_of
from verifier.readers.media_rss import Attachments, take_attachments
from verifier.readers.outcome import Outcome, Refusal, Skip
from verifier.readers.platforms import youtube_identity
from verifier.readers.restrictions import may_restrict
from verifier.readers.safe_xml import Element, local_name, text_of

ROOTS = {"rss", "feed", "RDF"}
ENTRY_ROOTS = {"entry", "deleted-entry"}
MAX_ENTRY_FIELDS = 2_000
MAX_ATTACHMENTS = 200
_ADDRESS_AND_NAME = re.compile(r"\A[^\s@]+@\S+ \((.+)\)\Z")
_INHERITED = [f"{{http://www.w3.org/XML/1998/namespace}}{name}" for name in ("base", "lang")]
_ATOM = "{http://www.w3.org/2005/Atom}"
_TOMBSTONE = "{http://purl.org/atompub/tombstones/1.0}deleted-entry"
_ESCAPED_CDATA = re.compile(r"\A\s*<!\[CDATA\[(.*)\]\]>\s*\Z", re.DOTALL)
_PERIOD = re.compile(r"\b(start|end)\s*=([^;]*)")
_PHOTO_PAGE = re.compile(r"/(?:news-)?(?:photo|picture|image)s?/|\.(?:jpe?g|png|webp)(?:$|\?)")
_FLICKR_PREAMBLE = re.compile(r"\A.{0,100} posted a (?:photo|video):\s*")


@dataclass(frozen=True, slots=True)
class _Entry:
    origin: str
    parsed: Fields
    attachments: Attachments
    restrictions: Fields
    element: Element


def entries_of(root: Element) -> list[Element]:
    parents = (root, *root.iterfind("{*}channel"))
    return [child for p in parents for child in p if local_name(child) in ("item", "entry")]


def feed_around(entry: Element) -> Element:
    """An Atom entry document as a feed. Its `source` describes the feed that it is from."""
    feed = etree.Element(f"{_ATOM}feed")
    feed.extend([*map(deepcopy, entry.iterfind("{*}source/*")), entry])
    return feed


def read_feed(
    root: Element, elements: Sequence[tuple[str, Element]], name: str
) -> Iterator[Outcome]:
    """The entries, given with their origins, of the feed whose root this is."""
    entries, library = [], wordpress.pictures(element for _, element in elements)
    for origin, element in elements:
        entry = _parse_entry(root, element, origin)
        if isinstance(entry, _Entry):
            entries.append(entry)
        else:
            yield entry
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
    own = next((k.get("href", "") for k in feed.get("links", ()) if k.get("rel") == "self"), "")
    identified = partial(identify, site=base, title=feed.get("title", ""), own=own)
    drafts = [_draft(entry, feed, base) for entry in entries]
    guids = (entry.parsed.get("id") or "" for entry in entries)
    identified(list(zip(guids, drafts, strict=True)))
    for draft, entry in zip(drafts, entries, strict=True):
        draft.fields["source"] = _publisher(entry.parsed) or draft.fields["source"]
        if wordpress.restrictions(entry.element):
            featured = wordpress.featured(entry.element, library)
            draft.fields["text"] = wordpress.with_figures(draft.fields["text"])
            draft.fields["thumbnail"] = next((each.url for each in featured), None)
            yield from outcomes(embed(draft, featured))
            for comment in wordpress.comments(entry.element, draft):
                yield from outcomes(comment)
        else:
            yield from outcomes(_with_media(draft, entry))
    for tombstone in tombstones:
        yield from outcomes(_withdrawal(tombstone, name, base, identified))


def _withdrawal(
    tombstone: Element,
    origin: str,
    base: str,
    identified: Callable[[list[tuple[str, Draft]]], None],
) -> Draft:
    """How Atom deletes an entry (RFC 6721), and how YouTube announces that a video is gone."""
    guid = tombstone.get("ref", "")
    link = next((link.get("href", "") for link in tombstone.iterfind("{*}link")), "")
    url = absolute(link or (guid if host_of(guid) else ""), base)
    draft = Draft(origin, {"title": "", "text": "", "published": None, "url": url})
    identified([(guid, draft)])
    if guid.startswith("yt:video:"):
        draft = Draft(origin, youtube_identity(guid.removeprefix("yt:video:")), feed=draft.feed)
    draft.fields.update(status=Status.CANCELED, updated=first_date(tombstone.get("when")))
    return draft


def _parse_entry(root: Element, element: Element, origin: str) -> _Entry | Refusal | Skip:
    if len(element) > MAX_ENTRY_FIELDS:
        return Refusal(origin, f"the entry has more than {MAX_ENTRY_FIELDS:,} fields")
    if sum(1 for _ in element.iter("{*}content", "{*}enclosure")) > MAX_ATTACHMENTS:
        return Refusal(origin, f"the entry has more than {MAX_ATTACHMENTS} attachments")
    for part in element.iter():
        if escaped := _ESCAPED_CDATA.match(part.text or ""):
            part.text = escaped[1]
    if reason := wordpress.why_not_ours(element):
        return Skip(origin, reason)
    attachments = take_attachments(element)
    restrictions = _restrictions(element) | wordpress.restrictions(element)
    # An entry at a time, so that one which feedparser trips over costs no other.
    inherited = {name: value for name in _INHERITED if (value := root.get(name))}
    alone = etree.Element("feed" if local_name(element) == "entry" else "rss", inherited)
    alone.append(element)
    if parsed := _feedparse(alone).get("entries"):
        return _Entry(origin, dict(parsed[0]), attachments, restrictions, element)
    return Refusal(origin, "the entry is neither RSS nor Atom")


def _restrictions(entry: Element) -> Fields:
    found: Fields = {}
    for part in (*entry, *entry.iterfind("{*}control/{*}draft")):
        name = local_name(part)
        if name == "valid":  # dcterms. feedparser misses an end that follows "; ".
            period = dict(_PERIOD.findall(text_of(part)))
            found |= {"valid from": period.get("start"), "valid until": period.get("end")}
        # A bare "status" in a feed is more often a road's or a match's than the entry's.
        elif may_restrict(name) and name not in ("status", "state"):
            found[name] = text_of(part)
    return found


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
    link = "" if parsed.get("guidislink") and not host_of(parsed["link"]) else parsed.get("link")
    fields = {
        "title": parsed.get("title", ""),
        "text": max([*texts, parsed.get("summary", "")], key=len),
        # Not feedparser's dates: it takes a year for a day, and never says what it could not read.
        **dated(
            *map(parsed.get, ("published", "created", "updated")), language=feed.get("language")
        ),
        "updated": first_date(parsed.get("updated")),
        "url": absolute(parsed.get("feedburner_origlink") or link or "", base),
        "language": parsed.get("language")
        or parsed.get("title_detail", {}).get("language")
        or feed.get("language"),
        "category": next(filter(None, tags), ""),
        "tags": list(filter(None, tags)),
        "location": parsed.get("georss_featurename") or parsed.get("dc_coverage"),
        "credit": _author(parsed),
        **entry.restrictions,
    }
    fields["thumbnail"] = absolute(entry.attachments.thumbnail, fields["url"])
    return Draft(entry.origin, fields)


def _publisher(parsed: Fields) -> str | None:
    """The one that an aggregator names in `<source>`."""
    named = parsed.get("source") or {}
    return host_of(named.get("href") or named.get("link") or "") or named.get("title", "")[:100]


def _author(parsed: Fields) -> str:
    if named := _ADDRESS_AND_NAME.match(parsed.get("author", "")):
        return named[1]
    return str(parsed.get("author_detail", {}).get("name") or parsed.get("author", ""))


def _tag(tag: Fields) -> str:
    term = tag.get("term") or ""
    return (tag.get("label") or "") if host_of(term) else term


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
            draft.marks = None
        return draft
    if entry.attachments.has_audio and is_episode:
        draft.not_ours = "it is audio, not an article, a photo or a video"
        return draft
    # A photo that only repeats the headline says nothing of its own.
    return embed(draft, (one for one in media if (one.caption or one.title) != fields["title"]))


def _is_the_entry(media: Media, draft: Draft, entry: _Entry, is_episode: bool) -> bool:
    if draft.fields["source"] == "flickr.com":
        return True
    has_body, fields = "content" in entry.parsed, draft.fields
    if media.kind is not Kind.VIDEO:
        # A news feed may repeat its teaser as a caption, but links to an article.
        is_a_photos_page = fields["url"] in ("", media.url) or _PHOTO_PAGE.search(fields["url"])
        is_captioned_alike = media.caption and media.title == fields["title"]
        says_no_more = words_of(fields["text"]) in ("", words_of(media.caption))
        is_alone = len(entry.attachments.media) == 1 and not has_body
        return bool(is_alone and says_no_more and (is_a_photos_page or is_captioned_alike))
    return is_episode or (media.title == draft.fields["title"] and not has_body)
