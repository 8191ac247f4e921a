"""The list of stories, and one story."""

from contextlib import suppress
from typing import Literal

from fastapi import APIRouter, Request, Response

from verifier.console.case import reasons_for
from verifier.console.fields import Cursor, Id, Seq, Text
from verifier.console.filters import story_url
from verifier.console.rendering import NavEntry, render
from verifier.console.services import Served
from verifier.front.cards import card_of, timeline_of
from verifier.linguistics.language_names import asked_language
from verifier.serving.outline import Outline, UnknownStoryError, outline_of
from verifier.store.browsing import Bookmark, Browsing

_STORIES_A_PAGE = 25
_COPIES_LISTED = 20

NAVIGATION = [NavEntry("Stories", "/stories", 10)]
router = APIRouter()


@router.get("/stories")
def stories(
    request: Request, services: Served, before: Cursor | None = None, several: bool = False
) -> Response:
    outlines: list[Outline] = []
    with services.store.reading() as session:
        head = session.log.head()
        places = session.of(Browsing).newest_stories(
            Bookmark.parse(before) if before else None, _STORIES_A_PAGE + 1, with_lone=not several
        )
        listed = list(places)[:_STORIES_A_PAGE]
        for story in listed:
            with suppress(UnknownStoryError):
                outlines.append(outline_of(session, story))
        cards = services.front_page.cards(session, listed)
    entries = (e for o in outlines for e in (o.lead, *o.glimpse))
    items = services.live_items(entry.id for entry in entries)
    return render(
        request,
        "stories.html",
        outlines=[
            outline for outline in outlines if outline.lead.id in items and outline.story in cards
        ],
        cards=cards,
        items=items,
        head=head,
        several=several,
        is_first_page=before is None,
        older=str(places[listed[-1]]) if len(places) > len(listed) else None,
    )


@router.get("/stories/{story}")
def story(
    request: Request,
    services: Served,
    story: Id,
    view: Literal["near-misses", "actions", "split"] | None = None,
    language: Text = "",
) -> Response:
    with services.store.reading() as session:
        head = session.log.head()
        outline = outline_of(session, story)
        card = card_of(session, outline.story, language=asked_language(language))
        timeline = [] if view else timeline_of(session, outline.story, language)
        thread_size = len(session.threads.stories(card.thread))
        reasons = reasons_for(session, outline.near_misses if view == "near-misses" else ())
    entries = (*outline.reports, *outline.attached, *outline.elsewhere, *outline.near_misses)
    ids = [key for entry in entries for key in (entry.id, *entry.copies[:_COPIES_LISTED])]
    items = services.live_items([*ids, *(r.item for r in outline.rulings if r.item)], outline.story)
    if outline.lead.id not in items:
        raise UnknownStoryError("This story is changing. Load the page again.")
    sections = (section(services, outline.story) for section in request.app.state.story_sections)
    return render(
        request,
        "story.html",
        outline=outline,
        card=card,
        timeline=timeline,
        thread_size=thread_size,
        items=items,
        reasons=reasons,
        view=view,
        head=head,
        language=language,
        here=story_url(outline.story, view=view, language=language),
        sections=[] if view else [section for section in sections if section],
    )


@router.get("/arrivals")
def arrivals(services: Served, after: Seq, story: Id | None = None) -> dict[str, int]:
    """How many items have come since a page was made, and the log's end. Open pages keep asking."""
    with services.store.reading() as session:
        if (head := session.log.head()) <= after:
            return {"count": 0}
        if not story:
            return {"count": session.of(Browsing).arrivals(after), "head": head}
        outline = outline_of(session, story)
    entries = (*outline.reports, *outline.attached)
    return {"count": sum((entry.state.arrival or 0) > after for entry in entries)}
