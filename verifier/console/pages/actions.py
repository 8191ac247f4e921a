"""The forms that editors post. Each goes back to its page, with a notice and a way to undo."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response

from verifier.console.fields import Id, Seq
from verifier.console.filters import story_url
from verifier.console.rendering import redirect
from verifier.console.rights import Editor
from verifier.console.services import Served
from verifier.editorial import actions
from verifier.editorial.verdicts import give_verdict
from verifier.model.decision import Outcome
from verifier.model.events import Event

Named = Annotated[Id, Form()]
Back = Annotated[str, Form()]

_VERDICTS = {
    "PASSED": "Your verdict is saved: those two belong together.",
    "FAILED": "Your verdict is saved: those two do not belong together.",
    "none": "The verdict is taken back, and the score decides again.",
}

router = APIRouter()


def _done(events: list[Event], back: str, notice: str) -> Response:
    """The editor's own entry comes first."""
    if not events:
        return redirect(back, "That was so already.")
    return redirect(back, notice, events[0].seq or None)


@router.post("/verdict")
def verdict(
    services: Served,
    user: Editor,
    seed: Named,
    candidate: Named,
    verdict: Annotated[Literal["PASSED", "FAILED", "none"], Form()],
    back: Back = "/",
) -> Response:
    outcome = None if verdict == "none" else Outcome(verdict)
    events = services.act(give_verdict, user.name, seed, candidate, outcome)
    return _done(events, back, _VERDICTS[verdict])


@router.post("/pin")
def pin(services: Served, user: Editor, item: Named, story: Named, back: Back = "/") -> Response:
    events = services.act(actions.pin, user.name, item, story)
    return _done(events, back, "Pinned. It now comes first beside every article of this story.")


@router.post("/exclude")
def exclude(
    services: Served,
    user: Editor,
    item: Named,
    story: Annotated[Id | None, Form()] = None,
    back: Back = "/",
) -> Response:
    events = services.act(actions.exclude, user.name, item, story)
    scope = "this story" if story else "everything"
    return _done(events, back, f"It and its copies are kept out of {scope}, later articles too.")


@router.post("/merge")
def merge(services: Served, user: Editor, story: Named, other: Named) -> Response:
    events = services.act(actions.merge, user.name, story, other)
    return _done(events, story_url(story), "The two stories are now one.")


@router.post("/split")
def split(
    services: Served, user: Editor, story: Named, items: Annotated[tuple[Id, ...], Form()] = ()
) -> Response:
    events = services.act(actions.split, user.name, story, items)
    branch = f"s{events[0].seq}"
    return _done(events, story_url(branch), "This is the new story. The two will stay apart.")


@router.post("/undo")
def undo(services: Served, user: Editor, seq: Annotated[Seq, Form()], back: Back = "/") -> Response:
    services.act(actions.undo, user.name, seq)
    return redirect(back, "Undone.")
