"""The forms that editors post. Each goes back to its page, with a notice and a way to undo.

`seen` is how much of the log the page knew. `again` shows the same pair, where `back` would not.
"""

from contextlib import suppress
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response

from verifier.console import notices
from verifier.console.fields import LAST_SEQ, Id, Seq
from verifier.console.filters import story_url
from verifier.console.rendering import already, redirect
from verifier.console.rights import Editor
from verifier.console.services import Served
from verifier.editorial import actions
from verifier.editorial.verdicts import give_verdict
from verifier.errors import AlreadyDoneError
from verifier.model.decision import Outcome
from verifier.model.events import Event
from verifier.serving.items import shown
from verifier.serving.truths import Truths
from verifier.store import Session
from verifier.store.verdicts import Verdicts
from verifier.vocabulary.undoing import undo_amendment

Named = Annotated[Id, Form()]
Back = Annotated[str, Form()]
Place = Annotated[Seq, Form()]

router = APIRouter()


def done(
    events: list[Event], back: str, notice: str, again: str = "", *, is_warning: bool = False
) -> Response:
    """The first event is the editor's own, which Undo names. A warning stands even without one."""
    if not (events or is_warning):
        return already(back)
    seq = events[0].seq if events else None
    return redirect(back, notice, is_warning=is_warning, seq=seq, again=again)


@router.post("/verdict")
def verdict(
    services: Served,
    user: Editor,
    seed: Named,
    candidate: Named,
    verdict: Annotated[Literal["PASSED", "FAILED", "none"], Form()],
    back: Back = "/",
    again: Back = "",
    seen: Place = LAST_SEQ,
) -> Response:
    outcome = None if verdict == "none" else Outcome(verdict)
    with services.store.writing() as session:
        if not all(end.is_live for end in session.items.get([seed, candidate]).values()):
            return overtaken(back if again else "/", "an item was withdrawn")
        news = _correction(session, seen, seed, candidate)
        if news := news or _other_verdict(session, seen, user.name, seed, candidate, outcome):
            return overtaken(again or back, news)
        events = give_verdict(session, user.name, seed, candidate, outcome)
        notice = notices.after_verdict(session, seed, candidate, outcome)
    return done(events, back, notice, again)


@router.post("/pin")
def pin(
    services: Served,
    user: Editor,
    item: Named,
    story: Named,
    back: Back = "/",
    seen: Place = LAST_SEQ,
) -> Response:
    with services.store.writing() as session:
        if news := _correction(session, seen, item):
            return overtaken(back, news)
        events = actions.pin(session, user.name, item, story)
        notice, falls_short = notices.after_placing(session, item, story, "Pinned", "comes first")
    if not (events or falls_short):
        return redirect(back, "It is pinned already. Of several pins, the latest comes first.")
    return done(events, back, notice, is_warning=falls_short)


@router.post("/attach")
def attach(
    services: Served, user: Editor, item: Named, story: Named, seen: Place = LAST_SEQ
) -> Response:
    with services.store.writing() as session:
        if news := _correction(session, seen, item):
            return overtaken(story_url(story), news)
        events = actions.attach(session, user.name, item, story)
        notice, falls_short = notices.after_placing(session, item, story, "Attached", "is shown")
    return done(events, story_url(story), notice, is_warning=falls_short)


@router.post("/exclude")
def exclude(
    services: Served,
    user: Editor,
    item: Named,
    story: Annotated[Id | None, Form()] = None,
    back: Back = "/",
    again: Back = "",
    seen: Place = LAST_SEQ,
) -> Response:
    with services.store.writing() as session:
        if news := _correction(session, seen, item):
            return overtaken(again or back, news)
        events = actions.exclude(session, user.name, item, story)
    scope = "this story" if story else "everything"
    notice = f"It and its copies are kept out of {scope}, later articles too."
    return done(events, back, notice, again)


@router.post("/merge")
def merge(services: Served, user: Editor, story: Named, other: Named) -> Response:
    events = []
    with suppress(AlreadyDoneError):
        events = services.act(actions.merge, user.name, story, other)
    return done(events, story_url(story), "The two stories are now one.")


@router.post("/split")
def split(
    services: Served, user: Editor, story: Named, items: Annotated[tuple[Id, ...], Form()] = ()
) -> Response:
    events = []
    with services.store.writing() as session:
        texts = {member.original for member in session.stories.members(story)}
        if not items or texts == {item.original for item in session.items.get(items).values()}:
            advice = "Not split: tick some of the articles, and leave some."
            return redirect(story_url(story, view="split"), advice, is_warning=True)
        with suppress(AlreadyDoneError):
            events = actions.split(session, user.name, story, items)
        branch = shown(session, items[0]).story or story
    return done(events, story_url(branch), "This is the new story. The two will stay apart.")


@router.post("/undo")
def undo(
    services: Served, user: Editor, seq: Place = 0, amendment: Place = 0, back: Back = "/"
) -> Response:
    with suppress(AlreadyDoneError), services.store.writing() as session:
        if amendment:
            undo_amendment(session, user.name, amendment)
        else:
            actions.undo(session, user.name, seq)
        return redirect(back, "Undone.")
    return already(back)


def overtaken(page: str, news: str) -> Response:
    return redirect(
        page, f"Not saved: {news} while this page was open. Look again.", is_warning=True
    )


def _correction(session: Session, seen: int, *ids: str) -> str | None:
    return "an item was corrected" if any(shown(session, k).revised > seen for k in ids) else None


def _other_verdict(
    session: Session, seen: int, editor: str, seed: str, candidate: str, outcome: Outcome | None
) -> str | None:
    ends = shown(session, seed), shown(session, candidate)
    link = Truths(session, ends).verdict_between(*ends)
    given = session.of(Verdicts).get(link.verdict_seq or 0) if link else None
    if given and given.seq > seen and given.editor != editor and given.verdict is not outcome:
        return f"{given.editor} gave another verdict on these two"
    return None
