"""The front page, a section or a story as a feed, and the sections that there are."""

import re
from datetime import UTC, datetime
from enum import StrEnum
from typing import Annotated, NamedTuple
from urllib.parse import urljoin

import msgspec
from fastapi import APIRouter, Depends, Query, Request, Response
from lxml import etree
from lxml.builder import ElementMaker

from verifier.console.api.openapi import answer, described
from verifier.console.fields import Id, Text
from verifier.console.filters import item_url
from verifier.console.rights import needs
from verifier.console.services import Served, Services
from verifier.console.settings import Right
from verifier.front.cards import card_of
from verifier.linguistics.language_names import asked_language
from verifier.model.item import web_address
from verifier.serving.cards import headline, shortened
from verifier.serving.items import live_items
from verifier.serving.outline import outline_of
from verifier.store import Session
from verifier.store.coverage import Coverages

_ATOM = "http://www.w3.org/2005/Atom"
_NOT_IN_XML = re.compile("[\x00-\x1f\ufffe\uffff]")
_MOST_SECTIONS, _LONGEST_SUMMARY = 200, 300

router = APIRouter(tags=["read"], dependencies=[Depends(needs(Right.READER))])


class Format(StrEnum):
    ATOM = "atom"
    JSON = "json"


class Sections(msgspec.Struct):
    """Those with the most stories first. Each is a `category` for /api/top and /api/feed."""

    sections: list[str]


class _Entry(NamedTuple):
    id: str
    title: str
    text: str
    url: str | None
    image: str | None
    author: str | None
    language: str | None
    updated: datetime


@router.get("/sections", responses={200: described(Sections, "Those with the most stories first.")})
def sections(services: Served, hours: Annotated[float, Query(ge=0.01, le=1e6)] = 24) -> Response:
    """List the sections of the last `hours`."""
    with services.store.reading() as session:
        coverages = session.of(Coverages)
        since = coverages.latest_period(hours * 3600).since
        return answer(Sections(coverages.sections(since, _MOST_SECTIONS, fewest=1)))


@router.get(
    "/feed",
    response_class=Response,
    responses={200: {"content": {"application/atom+xml": {}, "application/feed+json": {}}}},
)
def feed(
    request: Request,
    services: Served,
    format: Format = Format.ATOM,
    story: Annotated[Id | None, Query(description="Its articles, and not the top stories.")] = None,
    category: Text | None = None,
    language: Text | None = None,
    hours: Annotated[float, Query(ge=0.01, le=1e6)] = 24,
    limit: Annotated[int, Query(ge=1, le=100)] = 20,
) -> Response:
    """Follow the front page, a section or a story, as Atom or as JSON Feed."""
    home = str(request.base_url)
    with services.store.reading() as session:
        if story:
            title, entries = _articles(session, story, asked_language(language), limit, home)
        else:
            title = f"Top stories: {category}" if category else "Top stories"
            entries = _top(services, session, hours, limit, category, language, home)
    if format is Format.JSON:
        return Response(
            _as_json(title, str(request.url), entries), media_type="application/feed+json"
        )
    return Response(_as_atom(title, str(request.url), entries), media_type="application/atom+xml")


def _top(
    services: Services,
    session: Session,
    hours: float,
    limit: int,
    category: str | None,
    language: str | None,
    home: str,
) -> list[_Entry]:
    cards = services.front_page.top(
        session, hours=hours, limit=limit, category=category, language=language
    )
    leads = [card.headline_from or outline_of(session, card.story).lead.id for card in cards]
    items = live_items(session, leads)
    return [
        _Entry(
            f"{home}stories/{card.story}",
            card.headline,
            " ".join(sentence.text for sentence in card.summary),
            web_address(items[lead].url),
            card.hero.thumbnail if card.hero else None,
            items[lead].source,
            card.language,
            card.updated,
        )
        for card, lead in zip(cards, leads, strict=True)
        if lead in items
    ]


def _articles(
    session: Session, story: str, language: str | None, limit: int, home: str
) -> tuple[str, list[_Entry]]:
    outline = outline_of(session, story)
    latest = [entry.state for entry in outline.newest_first if entry.state.is_in(language)][:limit]
    items = live_items(session, (state.id for state in latest), outline.story)
    return card_of(session, outline.story, language=language).headline, [
        _Entry(
            f"{home.rstrip('/')}{item_url(item.id)}",
            headline(item, _LONGEST_SUMMARY),
            shortened(item.text, _LONGEST_SUMMARY),
            web_address(item.url),
            web_address(item.thumbnail),
            item.source,
            state.language,
            datetime.fromtimestamp(state.moment, UTC),
        )
        for state in latest
        if (item := items.get(state.id))
    ]


def _as_json(title: str, address: str, entries: list[_Entry]) -> bytes:
    items = (
        {
            "id": entry.id,
            "title": entry.title,
            "content_text": entry.text or entry.title,
            "url": entry.url,
            "image": entry.image and urljoin(address, entry.image),
            "authors": entry.author and [{"name": entry.author}],
            "language": entry.language,
            "date_modified": entry.updated,
        }
        for entry in entries
    )
    head = {"version": "https://jsonfeed.org/version/1.1", "title": title, "feed_url": address}
    return msgspec.json.encode(head | {"items": [{k: v for k, v in i.items() if v} for i in items]})


def _as_atom(title: str, address: str, entries: list[_Entry]) -> bytes:
    def clean(text: str) -> str:
        return _NOT_IN_XML.sub(" ", text)

    make = ElementMaker(namespace=_ATOM, nsmap={None: _ATOM})
    updated = max((entry.updated for entry in entries), default=datetime.now(UTC))
    root = make.feed(
        make.id(address),
        make.title(clean(title)),
        make.updated(updated.isoformat()),
        make.link(rel="self", href=address),
        make.author(make("name", "News relevance verifier")),
    )
    for entry in entries:
        links = {"alternate": entry.url, "enclosure": entry.image}
        root.append(
            make.entry(
                make.id(entry.id),
                make.title(clean(entry.title)),
                make.updated(entry.updated.isoformat()),
                make.content(clean(entry.text or entry.title)),
                *(
                    make.link(rel=rel, href=clean(urljoin(address, to)))
                    for rel, to in links.items()
                    if to
                ),
                *([make.author(make("name", clean(entry.author)))] if entry.author else []),
            )
        )
    return etree.tostring(root, encoding="utf-8", xml_declaration=True)
