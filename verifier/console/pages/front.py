"""The front page, threads, and the forms with which editors shape them."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response

from verifier.console.fields import LAST_SEQ, Id, Text
from verifier.console.filters import story_url
from verifier.console.pages.actions import Back, Named, Place, done, overtaken
from verifier.console.rendering import NavEntry, redirect, render
from verifier.console.rights import Editor
from verifier.console.services import Served
from verifier.editorial import actions
from verifier.editorial.actions import PictureBarredError
from verifier.front.cards import card_of
from verifier.front.threads import thread_of
from verifier.linguistics.language_names import LANGUAGES, asked_language, language_name
from verifier.model.events import Action
from verifier.serving.items import shown
from verifier.serving.truths import Truths
from verifier.store.coverage import Coverages

_STORIES = 20
_SECTIONS = 8
_DAY_OR_WEEK = (24, 168)
_FEWEST_FOR_A_DAY = 4

NAVIGATION = [NavEntry("Front page", "/", 5)]
router = APIRouter()


@router.get("/")
def front_page(
    request: Request,
    services: Served,
    category: Text = "",
    language: Text = "",
    hours: Annotated[int | None, Query(ge=1, le=10_000)] = None,
) -> Response:
    with services.store.reading() as session:
        head, coverages = session.log.head(), session.of(Coverages)
        for span in (hours,) if hours else _DAY_OR_WEEK:
            stories = services.front_page.top(
                session, hours=span, limit=_STORIES, category=category, language=language
            )
            if len(stories) >= _FEWEST_FOR_A_DAY:
                break
        # The tabs are the same, and in the same order, whichever of them is open.
        since, newest, _ = coverages.latest_period((hours or max(_DAY_OR_WEEK)) * 3600)
        sections = sorted(coverages.sections(since, _SECTIONS))
        languages = sorted(coverages.languages(since, len(LANGUAGES)), key=language_name)
        sizes = {s.thread: len(session.threads.stories(s.thread)) for s in stories}
    return render(
        request,
        "front.html",
        stories=stories,
        sections=sections,
        languages=languages,
        thread_sizes=sizes,
        category=category,
        language=language,
        hours=span,
        asked_hours=hours,
        head=head,
        newest=newest,
    )


@router.get("/threads/{thread}")
def thread(request: Request, services: Served, thread: Id, language: Text = "") -> Response:
    with services.store.reading() as session:
        found = thread_of(session, services.front_page, thread, language)
    return render(request, "thread.html", thread=found, language=language)


@router.post("/thread")
def move_to_thread(
    services: Served,
    user: Editor,
    story: Named,
    thread: Annotated[Id | None, Form()] = None,
    back: Back = "/",
) -> Response:
    events = services.act(actions.thread, user.name, story, thread)
    return done(
        events,
        back,
        "The story is in that thread now." if thread else "The story has left its thread.",
    )


@router.post("/headline")
def headline(
    services: Served,
    user: Editor,
    story: Named,
    item: Annotated[Id | None, Form()] = None,
    text: Annotated[Text, Form()] = "",
    language: Annotated[Text, Form()] = "",
    seen: Place = LAST_SEQ,
) -> Response:
    back = story_url(story, language=language)
    with services.store.writing() as session:
        story = session.stories.resolve(story) or story
        in_language = card_of(session, story, language=asked_language(language)).language
        for ruling in Truths(session, (), [story]).on_story(story, Action.HEADLINE):
            is_in_the_way = item or ruling.language in (None, in_language)
            if ruling.seq > seen and ruling.editor != user.name and is_in_the_way:
                return overtaken(back, f"{ruling.editor} set another headline")
        events = actions.headline(session, user.name, story, item, text, in_language)
        if item:
            in_language = shown(session, item).language or in_language
    return done(events, back, f"That is the story's headline in {language_name(in_language)} now.")


@router.post("/hero")
def hero(services: Served, user: Editor, story: Named, item: Named) -> Response:
    try:
        with services.store.writing() as session:
            before = card_of(session, session.stories.resolve(story) or story)
            events = actions.hero(session, user.name, story, item)
            after = card_of(session, before.story)
    except PictureBarredError as error:
        return redirect(story_url(story), f"Not saved. {error}", is_warning=True)
    is_same = before.hero and after.hero and before.hero.thumbnail == after.hero.thumbnail
    notice = (
        "It was the main picture already, and now stays so."
        if is_same
        else "That is the story's main picture now."
    )
    return done(events, story_url(story), notice)
