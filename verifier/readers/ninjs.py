"""IPTC ninjs 1.x, 2.x and 3.x, and Superdesk's dialect."""

import re
from collections.abc import Iterator

from verifier.model.item import Kind
from verifier.model.outlets import host_of
from verifier.readers import wire
from verifier.readers.drafts import (
    Draft,
    Fields,
    as_list,
    as_object,
    as_objects,
    as_text,
    dated,
    has_words,
    is_medium,
    is_withdrawal,
    lend_words,
    outcomes,
)
from verifier.readers.embedded import embed, media_id
from verifier.readers.fields import MAX_NESTING
from verifier.readers.identity import issuer_of
from verifier.readers.outcome import Outcome
from verifier.readers.restrictions import may_restrict

_NOT_IN_NINJS = {"id", "kind", "text", "published", "status", "embargoed_until"}
_NAMED_THINGS = (
    "person", "people", "organisation", "organisations", "event", "events", "object", "objects",
)  # fmt: skip
_NITF_BODY = re.compile(r"<body\.content\b[^<>]*+>(.*?)(?:</body\.content>|\Z)", re.DOTALL)
_MEDIA_TOPIC = re.compile(r"(?:mediatopic/|medtop:)(\d{8})$")


def is_ninjs(value: Fields) -> bool:
    keys = {key.lower() for key in value}
    return not keys.isdisjoint({"uri", "guid"}) and keys.isdisjoint(_NOT_IN_NINJS)


def read_ninjs(value: Fields, origin: str) -> Iterator[Outcome]:
    return outcomes(_draft(_lowered(value), origin, depth=0))


def _lowered(value: Fields) -> Fields:
    """Version 3 is version 2 in camelCase."""
    return {key.lower(): member for key, member in value.items()}


def _draft(news: Fields, origin: str, depth: int) -> Draft:
    nature = as_text(news.get("type")) or ("event" if "eventdetails" in news else "text")
    kind, not_ours = wire.classify(nature)
    draft = Draft(origin, _fields(news, kind), not_ours=not_ours)
    if depth == MAX_NESTING:
        draft.not_ours = f"it is nested deeper than the limit of {MAX_NESTING} associations"
        return draft
    is_composite = nature == "composite" and not draft.fields["text"]
    draft.children = []
    for name, member in _named(news.get("associations")):
        member = {"language": news.get("language"), **_lowered(member)}
        label = re.sub(r"[^\w-]", "", name[:40])
        if not _identifier(member):
            url, parent = _addresses(member)[0], draft.fields["id"]
            member["uri"] = media_id(parent, url) if url else f"{parent}#{name}"
        child = _draft(member, f"{origin}/{label}", depth + 1)
        if is_withdrawal(child.fields) and not member.get("type"):
            pass  # a photo's kill need not say what it was
        elif child.fields["kind"] is Kind.ARTICLE and not is_composite:
            # Only a teaser of that story, and it must not fall with this one.
            child = Draft(child.origin, {}, not_ours="it refers to a related story")
        elif is_medium(child) and not (_says_something(child) or "renditions" in member):
            # Borrowed words must not replace those of a photo that came in full elsewhere.
            draft.refers_to.append(child.fields["id"])
            child.not_ours = "it only refers to a photo or a video"
        draft.children.append(child)
    articles = [child for child in draft.children if child.fields.get("kind") is Kind.ARTICLE]
    # The story is the article, not its wrapping.
    draft.is_package = is_composite and (bool(articles) or not has_words(draft.fields))
    lend_words([draft, *articles], draft.children)
    return embed(draft)


def _says_something(draft: Draft) -> bool:
    return has_words(draft.fields) or is_withdrawal(draft.fields)


def _addresses(news: Fields) -> tuple[str, str]:
    return wire.addresses(
        (name, as_text(rendition.get("href"))) for name, rendition in _named(news.get("renditions"))
    )


def _fields(news: Fields, kind: Kind | None) -> Fields:
    uri = _identifier(news)
    is_article = kind is Kind.ARTICLE
    descriptions = _texts(news, "description", "descriptions")
    body, caption = _body(news), wire.caption(descriptions)
    url, thumbnail = _addresses(news)
    created = [news.get("firstcreated"), news.get("contentcreated")]
    subjects = _names(news, "subject", "subjects")
    creditline = next((text for role, text in descriptions if "credit" in role), "")
    return {
        "id": uri,
        "kind": kind,
        "title": _headline(news),
        "text": (body or caption) if is_article else (caption or body),
        # A photo's date is the day it was taken, however much later it went on the wire.
        **dated(*(created if is_article else created[::-1]), news.get("versioncreated")),
        "updated": news.get("versioncreated"),
        "version": news.get("version"),
        "source": issuer_of(uri),
        "url": (uri if host_of(uri) else "") if is_article else url,
        "thumbnail": thumbnail,
        "language": as_text(news.get("language")),
        "category": next(iter(_names(news, "service") + subjects), ""),
        "tags": subjects + _keywords(news) + _names(news, *_NAMED_THINGS),
        "location": as_text(news.get("located")) or _place(news),
        "credit": as_text(news.get("by") or news.get("byline")) or creditline,
        **{name: value for name, value in news.items() if may_restrict(name)},
    }


def _identifier(news: Fields) -> str:
    uri = as_text(news.get("uri")) or as_text(news.get("guid"))
    # AP's ids end in a token of the query that returned them.
    return re.sub(r"\?qt=[\w-]*(&et=\w*)?$", "", uri)


def _named(value: object) -> list[tuple[str, Fields]]:
    """Version 1 keeps in an object, by name, what later versions keep in an array."""
    if isinstance(value, dict):
        return [(name, member) for name, member in value.items() if as_object(member)]
    members = enumerate(as_objects(value), 1)
    return [(as_text(member.get("name")) or str(number), member) for number, member in members]


def _texts(news: Fields, prefix: str, plural: str) -> list[tuple[str, str]]:
    """(role, text) pairs, from version 1's `body_html` or from later versions' `bodies`."""
    keyed = ((key.partition("_"), value) for key, value in news.items())
    pairs: list[tuple[object, object]]
    pairs = [(role, value) for (stem, _, role), value in keyed if stem == prefix]
    pairs += [(entry.get("role"), entry.get("value")) for entry in as_objects(news.get(plural))]
    return [(as_text(role).lower(), as_text(text)) for role, text in pairs if as_text(text)]


def _headline(news: Fields) -> str:
    headlines = _texts(news, "headline", "headlines")
    main = min(headlines, key=lambda pair: pair[0] not in ("", "main"), default=("", ""))
    return main[1] or as_text(news.get("title"))


def _body(news: Fields) -> str:
    # The longest is the one with markup, and so with paragraphs and figures.
    role, body = max(_texts(news, "body", "bodies"), key=lambda b: len(b[1]), default=("", ""))
    if nitf := _NITF_BODY.search(body):
        return f"<div>{nitf[1]}</div>"
    return f"<div>{body}</div>" if "html" in role and "<" not in body else body


def _names(news: Fields, *keys: str) -> list[str]:
    concepts = (concept for key in keys for concept in as_objects(news.get(key)))
    # Who supplied an item is not what it is about.
    about = (c for c in concepts if c.get("rel") not in ("source", "classifiedAs", "contributedBy"))
    return list(filter(None, map(_name, about)))


def _name(concept: Fields) -> str:
    topic = _MEDIA_TOPIC.search(as_text(concept.get("uri") or concept.get("code")))
    return as_text(concept.get("name")) or (f"medtop:{topic[1]}" if topic else "")


def _keywords(news: Fields) -> list[str]:
    return list(filter(None, map(as_text, as_list(news.get("keywords")))))


def _place(news: Fields) -> str:
    places = as_objects(news.get("places")) + as_objects(news.get("place"))
    places.sort(key=lambda place: place.get("rel") == "mentions")
    return next(filter(None, map(_name, places)), "")
