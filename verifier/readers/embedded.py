"""Photos and videos that have no id of their own: a feed's media, and figures in a body."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from lxml import html

from verifier.model.addresses import without_rendition
from verifier.model.item import Kind
from verifier.readers.drafts import Draft
from verifier.readers.fields import MAX_MARKUP
from verifier.readers.identity import absolute, digest
from verifier.readers.markup import storable, words_of

_FIGURE = re.compile(r"<(?:figcaption|media-caption)\b", re.IGNORECASE)
_SIZE_IN_PATH = re.compile(
    r"[-_/]w?\d+x\d+|/\d{3,4}(?=/.*\w{6}\.\w+$)|\.\w+$|"
    r"[-_/@](?:thumb(?:nail)?|small|medium|large|original|full|scaled|2x)[a-z]*\d*\b",
    re.IGNORECASE,
)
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
    draft.children = draft.children or []
    described = {words_of(child.fields.get("text", "")) for child in draft.children}
    found = [pair for pair in _distinct(attached, figures) if pair[0] not in described]
    # Lazy pages give every picture one placeholder, and then only captions tell them apart.
    uses = Counter(without_rendition(media.url) for _, media in found)
    for number, (words, media) in enumerate(found, 1):
        is_told_by_address = media.url and uses[without_rendition(media.url)] == 1
        url = absolute(media.url, fields.get("url") or "")
        own = {
            "id": media_id(fields["id"], media.url if is_told_by_address else "", words),
            "kind": media.kind,
            "title": media.title,
            "text": media.caption,
            "url": url,
            "thumbnail": media.thumbnail or (url if media.kind is Kind.IMAGE else ""),
            "credit": media.credit,
            "tags": media.keywords,
        }
        inherited = {name: fields.get(name) for name in _INHERITED}
        draft.children.append(Draft(f"{draft.origin}/media-{number}", inherited | own))
    return draft


def media_id(parent: str, url: str, otherwise: str = "") -> str:
    """The same after a new caption or size, and another for another picture."""
    return f"{parent}#media-{digest(without_rendition(url) or otherwise)}"


def _distinct(attached: Iterable[Media], figures: Iterable[Media]) -> Iterator[tuple[str, Media]]:
    """One photo may come in several sizes, or both attached and in the body, under one caption."""
    by_words: dict[str, tuple[dict[str, Media], dict[str, Media]]] = defaultdict(lambda: ({}, {}))
    for media in attached:
        any_size = _SIZE_IN_PATH.sub("", without_rendition(media.url))
        by_words[words_of(media.caption or media.title)][0].setdefault(any_size, media)
    for media in figures:
        by_words[words_of(media.caption)][1].setdefault(without_rendition(media.url), media)
    for words, lists in by_words.items():
        if words:
            yield from ((words, media) for media in max(lists, key=len).values())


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
