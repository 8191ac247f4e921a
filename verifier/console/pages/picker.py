"""Choose a second item: to compare with, to attach, or whose story or thread to join."""

from contextlib import suppress
from typing import Literal

from fastapi import APIRouter, Request, Response

from verifier.console import lookup
from verifier.console.fields import Id, Text
from verifier.console.rendering import render
from verifier.console.services import Served, Services
from verifier.model.item import Kind
from verifier.serving.items import shown
from verifier.serving.outline import UnknownStoryError, outline_of
from verifier.serving.truths import Truths
from verifier.store import Session
from verifier.store.items import ItemState

_OFFERED = 30
_OPENING = 400

router = APIRouter()


@router.get("/pick")
def pick(
    request: Request,
    services: Served,
    item: Id,
    to: Literal["compare", "attach", "merge", "thread"] = "compare",
    kind: Kind | None = None,
    q: Text = "",
) -> Response:
    """Before anything is typed, it offers what is worded like the first item's opening."""
    subject = services.live_item(item)
    is_of_stories = to in ("merge", "thread")
    words = q.strip() or " ".join([subject.title, *subject.tags, subject.text])[:_OPENING]
    with services.store.reading() as session:
        state = shown(session, item)
        taken = {state.original}
        if to != "compare":
            outline = outline_of(session, state.story or "")
            taken |= {entry.state.original for entry in (*outline.reports, *outline.attached)}
        found = _search(services, session, words, Kind.ARTICLE if is_of_stories else kind)
        found = [other for other in found if other.original not in taken]
        truths = Truths(session, [state, *found])
        kept_out = {other.id: truths.exclusion_between(other, state) for other in found}
        threads = session.threads.served(each.story for each in (state, *found) if each.story)
        sizes = {thread: len(session.threads.stories(thread)) for thread in {*threads.values()}}
    if is_of_stories:
        groups = threads if to == "thread" else {story: story for story in threads}
        best = {groups[other.story]: other for other in reversed(found) if other.story in groups}
        best.pop(groups.get(state.story or "", ""), None)
        found = [other for other in found if other in best.values()]
    return render(
        request,
        "pick.html",
        subject=subject,
        story=state.story,
        to=to,
        kind=kind,
        q=q,
        found=found,
        kept_out=kept_out,
        threads=threads,
        thread_sizes=sizes,
        items=services.live_items(other.id for other in found),
    )


def _search(services: Services, session: Session, words: str, kind: Kind | None) -> list[ItemState]:
    if state := lookup.pasted(session, words):
        return [state]
    with suppress(UnknownStoryError):
        return [outline_of(session, words.rpartition("/stories/")[2]).lead.state]
    hits = services.finder.find(session, words, kinds=lookup.kinds_under(kind), limit=_OFFERED)
    return [hit.state for hit in hits]
