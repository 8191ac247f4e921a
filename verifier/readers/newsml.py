"""IPTC NewsML-G2: news items, packages, and messages that carry many of them."""

import re
from collections.abc import Callable, Iterable, Iterator

from verifier.model.item import Kind
from verifier.readers import wire
from verifier.readers.dates import FURTHER_NOTICE
from verifier.readers.drafts import (
    Draft,
    Fields,
    as_container,
    dated,
    is_medium,
    lend_words,
    outcomes,
)
from verifier.readers.embedded import embed
from verifier.readers.identity import issuer_of
from verifier.readers.outcome import Outcome
from verifier.readers.safe_xml import Element, as_html, local_name, text_of

_NOT_NEWS = {
    "planningItem": "a planning item",
    "conceptItem": "a concept or an event",
    "knowledgeItem": "a set of concepts or events",
    "catalogItem": "a catalog",
}
ROOTS = {"newsMessage", "newsItem", "packageItem", *_NOT_NEWS}
_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_PLACE_TYPES = ("geoArea", "poi")


def read_newsml(root: Element, origin_of: Callable[[Element], str]) -> Iterator[Outcome]:
    items = _all(root, "itemSet/*") if local_name(root) == "newsMessage" else [root]
    drafts = [_draft(item, origin_of(item)) for item in items]
    inside = _nest(items, drafts)
    for draft in drafts:
        if id(draft) not in inside:
            yield from outcomes(draft)


def _nest(items: list[Element], drafts: list[Draft]) -> set[int]:
    """Move a message's media under the articles that they came with, and say which moved."""
    by_guid = {draft.fields["id"]: draft for draft in drafts}
    inside: set[int] = set()
    for item, article in zip(items, drafts, strict=True):
        if _is_article(article):
            guids = _guids(_all(item, "itemMeta/link"))
            media = [by_guid[key] for key in guids if key in by_guid and is_medium(by_guid[key])]
            article.refers_to = [guid for guid in guids if guid not in by_guid]
            article.children = [*(article.children or ()), *media]
            inside.update(map(id, media))
    for item, package in zip(items, drafts, strict=True):
        if package.is_package:
            members = [by_guid[key] for key in _guids(item.iter("{*}itemRef")) if key in by_guid]
            for member in members:
                # A package's status is its own: its members may be in other packages too.
                member.packages.append(as_container(package) | {"status": None})
            container = next(filter(_is_article, members), package)
            media = [one for one in members if is_medium(one) and id(one) not in inside]
            container.children = [*(container.children or ()), *media]
            inside.update(map(id, media))
            lend_words([package, container], members)
    for article in filter(_is_article, drafts):
        lend_words([article], article.children or ())
    return inside


def _guids(references: Iterable[Element]) -> list[str]:
    guids = (reference.get("residref") or reference.get("guidref") for reference in references)
    return list(dict.fromkeys(filter(None, guids)))


def _is_article(draft: Draft) -> bool:
    return draft.fields.get("kind") is Kind.ARTICLE


def _draft(item: Element, origin: str) -> Draft:
    fields, element = _management(item), local_name(item)
    if element == "packageItem":
        return Draft(origin, fields | _content(item, None), is_package=True)
    if element != "newsItem":
        return Draft(origin, fields, not_ours=f"it is {_NOT_NEWS.get(element, 'not a news item')}")
    kind, not_ours = wire.classify(_code(_one(item, "itemMeta/itemClass")) or "text")
    return embed(Draft(origin, fields | _content(item, kind), not_ours=not_ours))


def _management(item: Element) -> Fields:
    guid = item.get("guid", "").strip()
    embargo, provider = _one(item, "itemMeta/embargoed"), _one(item, "itemMeta/provider")
    return {
        "id": guid,
        "version": item.get("version", "1"),  # the standard's default
        "updated": _text(item, "itemMeta/versionCreated"),
        "source": issuer_of(guid) or _concept(provider),
        "status": _code(_one(item, "itemMeta/pubStatus")),
        "embargoed_until": None if embargo is None else text_of(embargo) or FURTHER_NOTICE,
        "expires": _text(item, "itemMeta/expires"),
    }


def _content(item: Element, kind: Kind | None) -> Fields:
    is_article = kind is Kind.ARTICLE
    declared = _one(item, "contentMeta/language")
    language = (declared.get("tag") if declared is not None else "") or item.get(_LANG, "")
    body = _body(item)
    caption = wire.caption(
        (description.get("role", ""), text_of(description))
        for description in _all(item, "contentMeta/description")
    )
    url, thumbnail = wire.addresses(
        (content.get("rendition", ""), content.get("href", ""))
        for content in _all(item, "contentSet/remoteContent")
    )
    icon = next((icon.get("href") for icon in item.iter("{*}icon")), "")
    created = [_text(item, "itemMeta/firstCreated"), _text(item, "contentMeta/contentCreated")]
    subjects = [s for s in _all(item, "contentMeta/subject") if not _is_place(s)]
    topics = [_subject(s, language) for s in subjects if _code(s, "type") in ("", "abstract")]
    keywords = [text_of(keyword) for keyword in _all(item, "contentMeta/keyword")]
    return {
        "kind": kind,
        "title": _headline(item),
        "text": (body or caption) if is_article else (caption or body),
        # A photo's date is the day it was taken, however much later it went on the wire.
        **dated(
            *(created if is_article else created[::-1]), _text(item, "itemMeta/versionCreated")
        ),
        "url": url,
        "thumbnail": thumbnail or icon,
        "language": language,
        "category": next(filter(None, topics), ""),
        "tags": list(filter(None, [_subject(s, language) for s in subjects] + keywords)),
        "location": _location(item, language),
        "credit": _text(item, "contentMeta/creditline")
        or _text(item, "contentMeta/by")
        or _text(item, "contentMeta/creator/name"),
    }


def _headline(item: Element) -> str:
    headlines = _all(item, "contentMeta/headline")
    headlines.sort(key=lambda headline: _code(headline, "role") not in ("", "main"))
    in_body = _all(item, "contentSet/inlineXML/nitf/body/body.head/hedline/hl1")
    return next(filter(None, map(text_of, headlines + in_body)), "")


def _body(item: Element) -> str:
    for inline in _all(item, "contentSet/inlineXML"):
        # NITF keeps headline and byline in body.head; XHTML has a plain body.
        parts = list(inline.iter("{*}body.content")) or list(inline.iter("{*}body"))[:1] or [inline]
        if any(words.strip() for part in parts for words in part.itertext()):
            return "".join(map(as_html, parts))
    texts = _all(item, "contentSet/inlineData")
    return next(
        (
            data.text or ""
            for data in texts
            if data.get("contenttype", "text/").startswith("text/") and not data.get("encoding")
        ),
        "",
    )


def _location(item: Element, language: str) -> str:
    """As in "Lyon, Rhône, France": the place that the item gives in most detail."""
    places = _all(item, "contentMeta/located") or [
        *filter(_is_place, _all(item, "contentMeta/subject"))
    ]
    spelled = [
        [_name(part, language) for part in (place, *_all(place, "broader"))] for place in places
    ]
    if not any(map(any, spelled)):
        spelled = [
            [_name(_one(address, part), language) for part in ("locality", "area", "country")]
            for address in _all(item, "assert/POIDetails/address")
        ]
    names = max(([name for name in names if name] for names in spelled), key=len, default=[])
    return ", ".join(dict.fromkeys(names))


def _is_place(subject: Element) -> bool:
    return _code(subject, "type") in _PLACE_TYPES


def _subject(subject: Element, language: str) -> str:
    qcode = subject.get("qcode", "")
    return _name(subject, language) or (qcode if qcode.startswith("medtop:") else "")


def _name(concept: Element | None, language: str) -> str:
    names = [] if concept is None else _all(concept, "name")
    names.sort(key=lambda name: name.get(_LANG, language)[:2] != (language[:2] or "en"))
    return text_of(names[0]) if names else ""


def _concept(concept: Element | None) -> str:
    if concept is None:
        return ""
    return concept.get("qcode") or concept.get("uri") or concept.get("literal", "")


def _code(element: Element | None, attribute: str | None = None) -> str:
    """A code without its scheme, for which each agency has an alias of its own."""
    value = element.get(attribute, "") if attribute and element is not None else _concept(element)
    return re.split("[:/]", value.strip())[-1]


def _all(element: Element, path: str) -> list[Element]:
    return element.findall("/".join(f"{{*}}{step}" for step in path.split("/")))


def _one(element: Element, path: str) -> Element | None:
    return next(iter(_all(element, path)), None)


def _text(element: Element, path: str) -> str:
    return text_of(_one(element, path))
