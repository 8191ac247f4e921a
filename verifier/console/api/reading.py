"""Related boxes, stories, decisions and the log."""

from contextlib import suppress
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response
from msgspec.structs import asdict

from verifier.console.api import shapes
from verifier.console.api.openapi import answer, described
from verifier.console.case import case_of, reasons_for, why
from verifier.console.fields import Cursor, Id, Seq, Text
from verifier.console.rights import needs
from verifier.console.services import Served
from verifier.console.settings import Right
from verifier.errors import VerifierError
from verifier.front.cards import card_of, timeline_of
from verifier.front.threads import Thread, more_on_this, thread_of
from verifier.linguistics.language_names import asked_language
from verifier.model.item import Item, Kind
from verifier.retrieval.search.addresses import at_address
from verifier.serving.box import Wanted, related_box
from verifier.serving.cards import cards
from verifier.serving.events import public_page
from verifier.serving.items import UnknownItemError, live_items, not_shown, shown
from verifier.serving.outline import UnknownStoryError, outline_of
from verifier.store.browsing import Bookmark, Browsing
from verifier.store.looks import Looks

router = APIRouter(tags=["read"], dependencies=[Depends(needs(Right.READER))])


@router.get("/related", responses={200: described(shapes.Box, "Empty if nothing matches.")})
def related(
    services: Served,
    id: Id | None = None,
    url: Annotated[Text | None, Query(description="Instead of `id`.")] = None,
    kind: Annotated[tuple[Kind, ...], Query(description="May be repeated.")] = (),
    limit: Annotated[int, Query(ge=1, le=100)] = 10,
    more: Annotated[int, Query(ge=0, le=20, description="How many to add from the thread.")] = 0,
    language: Annotated[Text | None, Query(description="Only items in it, such as fr.")] = None,
    source: Annotated[tuple[Text, ...], Query(description="Only these; may be repeated.")] = (),
    not_source: Annotated[tuple[Text, ...], Query(description="Not these.")] = (),
    days: Annotated[float | None, Query(ge=0, le=1e6, description="From the item's date.")] = None,
    min_score: Annotated[float | None, Query(ge=-1e3, le=1e3)] = None,
) -> Response:
    """Fill a related box. Pins come first, then the item's own pictures."""
    if (id is None) == (url is None):
        raise VerifierError("Name the item by either id or url.")
    with services.store.reading() as session:
        item = shown(session, id) if id else at_address(session, url or "")
        if not item:
            raise UnknownItemError("No item that may be shown has this address.")
        wanted = Wanted(kind, language, source, not_source, days, min_score)
        entries = related_box(session, item, wanted, limit)
        reasons = reasons_for(session, entries)
        further = more_on_this(
            session, services.front_page, item, entries, more, replace(wanted, kinds=())
        )
        items = live_items(session, (entry.id for entry in (*entries, *further)), item.story)
    box = [
        shapes.BoxCard(**asdict(card), why=why(entry, reasons), more_on_this=entry in further)
        for entry in (*entries, *further)
        for card in cards([entry], items)
    ]
    return answer(shapes.Box(item.id, item.story, box))


@router.get("/top", responses={200: described(shapes.Top, "Empty if nothing was reported.")})
def top(
    services: Served,
    at: Annotated[Text | None, Query(description="By default, the newest report's time.")] = None,
    hours: Annotated[float, Query(ge=0.01, le=1e6)] = 24,
    limit: Annotated[int, Query(ge=1, le=100)] = 10,
    category: Text | None = None,
    language: Text | None = None,
) -> Response:
    """Rank the stories of the last `hours`, by independent sources and freshness."""
    with services.store.reading() as session:
        found = services.front_page.top(
            session, at=at, hours=hours, limit=limit, category=category, language=language
        )
    return answer(shapes.Top(found))


@router.get("/threads/{id}", responses={200: described(Thread, "Its stories in order of time.")})
def thread(services: Served, id: Id, language: Text = "") -> Response:
    """Read a thread. The id of one that has joined another gives that other."""
    with services.store.reading() as session:
        return answer(thread_of(session, services.front_page, id, language))


@router.get("/items")
def item(services: Served, id: Id) -> Item:
    """Read an item as it is stored. Evidence offsets count characters of these fields."""
    with services.store.reading() as session:
        stored = session.documents.items([id]).get(id)
    live = services.live_item(id)
    return live.model_copy(update={"language": stored.language}) if stored else live


@router.get("/preview", responses={200: {"content": {"image/jpeg": {}}}}, response_class=Response)
def preview(services: Served, id: Id) -> Response:
    """Read the small copy of a photo that came as a file. It has no metadata."""
    with services.store.reading() as session:
        look, item = session.of(Looks).get([id]).get(id), live_items(session, [id]).get(id)
    if not (look and look.preview and item):
        raise not_shown(id)
    return Response(look.preview, media_type="image/jpeg")


@router.get("/stories", responses={200: described(shapes.StoryPage, "Newest first.")})
def stories(
    services: Served,
    before: Cursor | None = None,
    limit: Annotated[int, Query(ge=1, le=100)] = 25,
) -> Response:
    """List stories by their newest article."""
    summaries = []
    with services.store.reading() as session:
        start = Bookmark.parse(before) if before else None
        places = session.of(Browsing).newest_stories(start, limit + 1)
        listed = list(places)[:limit]
        for story, card in services.front_page.cards(session, listed).items():
            with suppress(UnknownStoryError):
                outline = outline_of(session, story)
                leads = cards([outline.lead], live_items(session, [outline.lead.id]))
                summaries += [
                    shapes.StorySummary(
                        **asdict(card), id=story, lead=lead, attached=len(outline.attached)
                    )
                    for lead in leads
                ]
    older = str(places[listed[-1]]) if len(places) > limit else None
    return answer(shapes.StoryPage(summaries, older))


@router.get("/stories/{id}", responses={200: described(shapes.Story, "The story as it is now.")})
def story(services: Served, id: Id, language: Text = "") -> Response:
    """Read a story. The id of a merged story gives the story that it is now part of.

    Its card prefers the `language`.
    """
    with services.store.reading() as session:
        outline = outline_of(session, id)
        card, timeline = (
            card_of(session, outline.story, language=asked_language(language)),
            timeline_of(session, outline.story, language),
        )
        entries = [*outline.reports, *outline.attached]
        items = live_items(session, (entry.id for entry in entries), outline.story)
    copies = {entry.id: entry.copies for entry in entries if entry.copies and entry.id in items}
    articles, attached = (cards(part, items) for part in (outline.reports, outline.attached))
    return answer(shapes.Story(outline.story, articles, attached, copies, card, timeline))


@router.get("/decision", responses={200: described(shapes.Explanation, "The decision in force.")})
def decision(services: Served, seed: Id, candidate: Id) -> Response:
    """Explain any two stored items, in either order."""
    case = case_of(services, seed, candidate)
    return answer(shapes.Explanation(case.decision, case.sentence, case.history, case.verdicts))


@router.get("/events", responses={200: described(shapes.EventPage, "In commit order.")})
def events(
    services: Served, after: Seq = 0, limit: Annotated[int, Query(ge=1, le=1000)] = 100
) -> Response:
    """Page through the log. Of a hidden item it gives the id at most, and only if once shown."""
    with services.store.reading() as session:
        entries, end = public_page(session, after, limit)
        return answer(shapes.EventPage(entries, end, session.log.head()))
