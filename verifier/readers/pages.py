"""Article pages, and the schema.org JSON-LD that describes them."""

import json
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from html import unescape
from pathlib import PurePath

from lxml import html

from verifier.model.item import web_address
from verifier.model.outlets import host_of
from verifier.readers.drafts import Draft, Fields, as_object, as_text, dated, first_date, outcomes
from verifier.readers.embedded import embed
from verifier.readers.identity import absolute, identify
from verifier.readers.lines import MAX_DOCUMENT, TOO_LONG
from verifier.readers.markup import words_of
from verifier.readers.outcome import Outcome, Refusal

_ARTICLE = re.compile("Article|BlogPosting|Report")
_NAME_ADDED = re.compile(r" ?[|｜：]| [-–—·] ")
_SHORTEST_BODY = 400


def is_linked_data(value: Fields) -> bool:
    return "id" not in value and "schema.org" in str(value.get("@context"))


def read_linked_data(value: Fields, origin: str) -> Iterator[Outcome]:
    if not (articles := list(_articles(value))):
        yield Refusal(origin, "the JSON-LD describes no article")
    for article in articles:
        yield from _identified(_described(article), origin)


def parsed_page(content: bytes) -> html.HtmlElement | None:
    with warnings.catch_warnings(action="ignore"):
        from trafilatura import load_html

    tree: html.HtmlElement | None = load_html(content)
    return tree


def is_an_article(tree: html.HtmlElement) -> bool:
    return bool(_meta(tree, "og:type") == "article" or _article_in(tree))


def read_page(content: bytes, origin: str, address: str = "") -> Iterator[Outcome]:
    """What the page says of itself comes first, and then what an extractor makes of it."""
    if len(content) > MAX_DOCUMENT:
        yield Refusal(origin, f"the document {TOO_LONG}")
        return
    if (tree := parsed_page(content)) is None:
        yield Refusal(origin, "the page cannot be read as HTML")
        return
    from trafilatura import bare_extraction
    from trafilatura.settings import Document

    said = _described(_article_in(tree))
    headings = [heading.text_content() for heading in tree.iterfind(".//h1")]
    canonical = next(
        (link.get("href", "") for link in tree.iterfind(".//link[@rel='canonical']")), ""
    )
    url = absolute(canonical or _meta(tree, "og:url") or said["url"], address)
    # A page cannot pass for one of another site.
    url = address if address and host_of(url) != host_of(address) else url
    titles = [said["title"], _meta(tree, "og:title"), *dict.fromkeys(headings)]
    fields = {
        "title": _headline(list(map(words_of, titles)), tree.findtext(".//title") or ""),
        "url": url,
        "published": said["published"] or first_date(_meta(tree, "article:published_time")),
        "updated": said["updated"] or first_date(_meta(tree, "article:modified_time")),
        "thumbnail": absolute(_meta(tree, "og:image") or said["thumbnail"], url),
        "language": tree.get("lang") or said["language"],
        "category": said["category"] or _meta(tree, "article:section"),
    }
    found = bare_extraction(tree, include_comments=False, with_metadata=not fields["published"])
    text, day = (found.text or "", found.date) if isinstance(found, Document) else ("", None)
    # Some sites put only a teaser into articleBody.
    is_whole = len(said["text"]) > max(_SHORTEST_BODY, len(text) / 2)
    fields["text"] = said["text"] if is_whole else text or said["text"]
    fields["published"] = fields["published"] or first_date(day)
    yield from _identified(said | fields | {"date_notice": None}, origin)


def _identified(fields: Fields, origin: str) -> Iterator[Outcome]:
    draft = Draft(origin, fields)
    if web_address(fields["url"]):
        identify([("", draft)], f"https://{host_of(fields['url'])}", "")
    else:
        fields.update(id=fields["url"] or PurePath(origin).name, url=None)
    return outcomes(embed(draft))


def _headline(titles: list[str], last_resort: str) -> str:
    """The title that most places agree on, less a site's name that it adds to another."""
    titles = list(filter(None, titles)) or [last_resort]
    agreed = max(titles, key=titles.count)
    rests = {title: agreed.removeprefix(title) for title in titles}
    return next((title for title, rest in rests.items() if _NAME_ADDED.match(rest)), agreed)


def _meta(tree: html.HtmlElement, name: str) -> str:
    named = (tag for tag in tree.iter("meta") if name in (tag.get("property"), tag.get("name")))
    return next((tag.get("content", "") for tag in named), "").strip()


def _article_in(tree: html.HtmlElement) -> Fields:
    for script in tree.iterfind(".//script[@type='application/ld+json']"):
        with suppress(ValueError, RecursionError, StopIteration):
            return next(_articles(json.loads(script.text or "", strict=False)))
    return {}


def _articles(value: object) -> Iterator[Fields]:
    for node in value if isinstance(value, list) else [value]:
        if _ARTICLE.search(str(as_object(node).get("@type"))):
            yield as_object(node)
        elif inner := as_object(node).get("@graph") or as_object(node).get("mainEntity"):
            yield from _articles(inner)


def _described(article: Fields) -> Fields:
    def first(name: str, key: str) -> str:
        value = article.get(name)
        value = value[0] if isinstance(value, list) and value else value
        return as_text(value) or as_text(as_object(value).get(key))

    keywords = article.get("keywords")
    return {
        "title": first("headline", "") or first("name", ""),
        "text": unescape(first("articleBody", "") or first("description", "")),
        **dated(article.get("datePublished"), article.get("dateCreated")),
        "updated": first_date(article.get("dateModified")),
        "url": first("url", "") or first("mainEntityOfPage", "@id") or first("@id", ""),
        "thumbnail": first("image", "url"),
        "language": first("inLanguage", "alternateName"),
        "category": first("articleSection", ""),
        "tags": list(map(as_text, keywords)) if isinstance(keywords, list) else as_text(keywords),
        "credit": first("author", "name"),
    }
