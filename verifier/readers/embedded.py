"""Photos and videos that have no id of their own: a feed's media, and figures in a body."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from lxml import html

from verifier.model.item import Kind
from verifier.readers.drafts import Draft
from verifier.readers.fields import MAX_MARKUP
from verifier.readers.identity import absolute, digest
from verifier.readers.markup import storable, words_of

_FIGURE = re.compile(r"<(?:figcaption|media-caption)\b", re.IGNORECASE)
_INHERITED = ("published", "updated", "version", "source", "language")


@dataclass(frozen=True, slots=True)
class Media:
    kind: Kind
    url: str
    caption: str = ""
    title: str = ""
    credit: str = ""
    keywords: str = ""
    thumbnail: str = ""


def embed(draft: Draft, attached: Iterable[Media] = ()) -> Draft:
    """Give the draft its captioned media as children, taking the figures out of its text."""
    fields = draft.fields
    fields["text"], figures = _split_figures(fields["text"])
    # One photo comes in several sizes, or both attached and in the body, under one caption.
    by_words: dict[str, Media] = {}
    for media in (*attached, *figures):
        if words := words_of(media.caption or media.title):
            by_words.setdefault(words, media)
    for child in draft.children:
        by_words.pop(words_of(child.fields.get("text", "")), None)

    # A query holds sizes and signatures, which change while the photo stays.
    paths = {words: media.url.partition("?")[0] for words, media in by_words.items()}
    uses = Counter(paths.values())
    for number, (words, media) in enumerate(by_words.items(), 1):
        path = paths[words]
        own = {
            "id": f"{fields['id']}#media-{digest(path if path and uses[path] == 1 else words)}",
            "kind": media.kind,
            "title": media.title,
            "text": media.caption,
            "url": absolute(media.url, fields.get("url") or ""),
            "thumbnail": media.thumbnail,
            "credit": media.credit,
            "tags": media.keywords,
        }
        inherited = {name: fields.get(name) for name in _INHERITED}
        draft.children.append(Draft(f"{draft.origin}/media-{number}", inherited | own))
    return draft


def _split_figures(markup: str) -> tuple[str, list[Media]]:
    if len(markup) > MAX_MARKUP or not _FIGURE.search(markup):
        return markup, []
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True)
    body = html.document_fromstring(f"<div>{storable(markup)}</div>".encode(), parser=parser)
    if parser.error_log.filter_from_fatals():
        return markup, []  # too deep for a tree, which would lose the rest of the text
    found = []
    for figure in reversed(list(body.iter("figure", "media"))):  # a gallery's photos before it
        if media := _figure(figure):
            found.append(media)
            figure.clear(keep_tail=True)
    return html.tostring(body, encoding="unicode"), found[::-1]


def _figure(figure: html.HtmlElement) -> Media | None:
    """An HTML figure or a NITF media element, unless it shows a table, a quote or a sound."""
    caption = next(figure.iter("figcaption", "media-caption"), None)
    shown = list(figure.iter("img", "video", "source", "iframe", "media-reference"))
    declared = figure.get("media-type", "image")
    if caption is None or not shown or declared not in ("image", "video"):
        return None
    if figure.find(".//audio") is not None:
        return None
    moving = declared == "video" or shown[0].tag in ("video", "iframe")
    addresses = (part.get(name) for part in shown for name in ("data-src", "src", "source"))
    return Media(
        kind=Kind.VIDEO if moving else Kind.IMAGE,
        url=next((url for url in addresses if url and not url.startswith("data:")), ""),
        caption=words_of(_as_div(caption)),
        credit=figure.findtext(".//media-producer", ""),
    )


def _as_div(element: html.HtmlElement) -> str:
    element.tag = "div"
    return html.tostring(element, encoding="unicode", with_tail=False)
