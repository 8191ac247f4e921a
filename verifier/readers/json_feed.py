"""JSON Feed 1.0 and 1.1."""

from collections.abc import Iterator

from verifier.model.item import Kind
from verifier.readers.drafts import (
    Draft,
    Fields,
    as_list,
    as_object,
    as_objects,
    as_text,
    dated,
    first_date,
    outcomes,
)
from verifier.readers.embedded import Media, embed
from verifier.readers.identity import absolute, identify
from verifier.readers.outcome import Outcome, Refusal, Skip, quoted
from verifier.readers.restrictions import may_restrict


def is_json_feed(value: Fields) -> bool:
    return "jsonfeed.org/version/" in as_text(value.get("version"))


def read_json_feed(feed: Fields, origin: str) -> Iterator[Outcome]:
    if not as_list(feed.get("items")):
        yield Skip(origin, "the feed has no entries")
    site = as_text(feed.get("home_page_url")) or as_text(feed.get("feed_url"))
    entries = []
    for number, entry in enumerate(as_list(feed.get("items")), 1):
        if isinstance(entry, dict):
            entries.append((entry, Draft(f"{origin}#{number}", _fields(entry, feed, site))))
        else:
            yield Refusal(f"{origin}#{number}", f"expected a JSON object, not {quoted(entry)}")
    guids = [(as_text(entry.get("id")), draft) for entry, draft in entries]
    identify(guids, site, as_text(feed.get("title")), as_text(feed.get("feed_url")))
    for entry, draft in entries:
        yield from outcomes(embed(draft, _attachments(entry)))


def _fields(entry: Fields, feed: Fields, site: str) -> Fields:
    texts = (as_text(entry.get(key)) for key in ("content_html", "content_text", "summary"))
    tags = list(filter(None, map(as_text, as_list(entry.get("tags")))))
    return {
        "title": as_text(entry.get("title")),
        "text": next(filter(None, texts), ""),
        **dated(entry.get("date_published"), entry.get("date_modified")),
        "updated": first_date(entry.get("date_modified")),
        "url": absolute(as_text(entry.get("url")), site),
        "thumbnail": absolute(as_text(entry.get("image") or entry.get("banner_image")), site),
        "language": as_text(entry.get("language") or feed.get("language")),
        "category": next(iter(tags), ""),
        "tags": tags,
        "credit": _authors(entry) or _authors(feed),
        **{name: value for name, value in entry.items() if may_restrict(name)},
    }


def _authors(holder: Fields) -> str:
    authors = as_objects(holder.get("authors")) or [as_object(holder.get("author"))]
    return ", ".join(filter(None, (as_text(author.get("name")) for author in authors)))


def _attachments(entry: Fields) -> Iterator[Media]:
    for attachment in as_objects(entry.get("attachments")):
        medium = as_text(attachment.get("mime_type")).partition("/")[0]
        if medium in ("image", "video"):
            url, title = as_text(attachment.get("url")), as_text(attachment.get("title"))
            yield Media(Kind(medium), url, title=title)
