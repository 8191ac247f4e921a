"""A WordPress export looks like RSS, but holds all that the site has, public or not."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from verifier.model.item import Kind, Status
from verifier.readers.drafts import Draft, Fields, dated
from verifier.readers.embedded import Media
from verifier.readers.outcome import quoted
from verifier.readers.safe_xml import Element, local_name, text_of

# The last is what remains of the name in an export that does not declare the prefix.
_NAMESPACES = "{http://wordpress.org/export/", "{https://wordpress.org/export/", "wp:"
_EXCERPT = "{http://wordpress.org/export/1.2/excerpt/}encoded"
_CAPTION = re.compile(r"\[caption\b([^\]]{0,2000})\](.{0,5000}?)\[/caption\]", re.DOTALL)
_CAPTION_ATTRIBUTE = re.compile(r'\bcaption="([^"]*)"')
_AFTER_THE_PICTURE = re.compile(r"<img\b[^>]*>(?:\s*</a>)?")


def comment_on(post: str, number: object, said: Fields, is_approved: bool, origin: str) -> Draft:
    """Nothing of who wrote it is kept."""
    status = Status.USABLE if is_approved else Status.WITHHELD
    fields = {"id": f"{post}#comment-{number}", "kind": Kind.COMMENT, "status": status}
    return Draft(origin, fields | (said if is_approved else {}), belongs_to=post)


def comments(entry: Element, post: Draft) -> Iterator[Draft]:
    """An export's, less pingbacks."""
    for said in map(_fields, entry.iterfind("{*}comment")):
        if said.get("comment_id") and said.get("comment_type", "") in ("", "comment"):
            fields = {"text": said.get("comment_content"), **dated(said.get("comment_date_gmt"))}
            is_approved, key = said.get("comment_approved") == "1", post.fields["id"]
            yield comment_on(key, said["comment_id"], fields, is_approved, post.origin)


def pictures(entries: Iterable[Element]) -> dict[str, Media]:
    """An export's attachments, by their numbers."""
    found = ((entry, _fields(entry)) for entry in entries)
    return {
        own.get("post_id", ""): Media(Kind.IMAGE, url, text_of(entry.find(_EXCERPT)))
        for entry, own in found
        if (url := own.get("attachment_url"))
    }


def featured(entry: Element, among: dict[str, Media]) -> list[Media]:
    """Without a caption, the picture takes its post's headline."""
    metas = map(_fields, entry.iterfind("{*}postmeta"))
    numbers = (
        meta.get("meta_value", "") for meta in metas if meta.get("meta_key") == "_thumbnail_id"
    )
    title = text_of(entry.find("title"))
    return [replace(m, caption=m.caption or title) for m in map(among.get, numbers) if m]


def with_figures(body: str) -> str:
    """The shortcode [caption], as the site would show it."""

    def figure(found: re.Match[str]) -> str:
        picture, _, rest = _AFTER_THE_PICTURE.sub("\\g<0>\0", found[2], count=1).partition("\0")
        named = _CAPTION_ATTRIBUTE.search(found[1])
        return f"<figure>{picture}<figcaption>{named[1] if named else rest}</figcaption></figure>"

    return _CAPTION.sub(figure, body)


def why_not_ours(entry: Element) -> str | None:
    kind = _fields(entry).get("post_type", "post")
    return None if kind == "post" else f"it is a WordPress {quoted(kind)}, not a post"


def restrictions(entry: Element) -> Fields:
    """Even a post in the trash is only withheld, since it can be restored."""
    if not (fields := _fields(entry)):
        return {}
    is_public = fields.get("status") == "publish" and not fields.get("post_password")
    return {"status": Status.USABLE if is_public else Status.WITHHELD}


def _fields(entry: Element) -> dict[str, str]:
    own = (part for part in entry if str(part.tag).startswith(_NAMESPACES) and not len(part))
    return {local_name(part): text_of(part) for part in own}
