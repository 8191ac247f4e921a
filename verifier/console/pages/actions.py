"""The forms that editors post. Each goes back to its page, with a notice and a way to undo."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response

from verifier.console import editing
from verifier.console.fields import Id, Seq
from verifier.console.filters import story_url
from verifier.console.rendering import redirect
from verifier.console.rights import Editor
from verifier.console.services import Served
from verifier.model.decision import Outcome
from verifier.model.events import Action, Ruling
from verifier.pipeline.batch import Result

Named = Annotated[Id, Form()]
Back = Annotated[str, Form()]

_VERDICTS = {
    "PASSED": "Your verdict is saved: those two belong together.",
    "FAILED": "Your verdict is saved: those two do not belong together.",
    "none": "The verdict is taken back, and the score decides again.",
}

router = APIRouter()


def _done(result: Result, back: str, notice: str) -> Response:
    action = editing.action_in(result)
    return redirect(back, notice, action.seq) if action else redirect(back, "That was so already.")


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
    result = editing.give_verdict(services, user, seed, candidate, outcome)
    return _done(result, back, _VERDICTS[verdict])


@router.post("/pin")
def pin(services: Served, user: Editor, item: Named, story: Named, back: Back = "/") -> Response:
    result = editing.rule(services, user, Action.PIN, item=item, story=story)
    return _done(result, back, "Pinned. It now comes first beside every article of this story.")


@router.post("/exclude")
def exclude(
    services: Served,
    user: Editor,
    item: Named,
    story: Annotated[Id | None, Form()] = None,
    back: Back = "/",
) -> Response:
    result = editing.rule(services, user, Action.EXCLUDE, item=item, story=story)
    scope = "this story" if story else "everything"
    return _done(result, back, f"It and its copies are kept out of {scope}, later articles too.")


@router.post("/merge")
def merge(services: Served, user: Editor, story: Named, other: Named) -> Response:
    result = editing.rule(services, user, Action.MERGE, story=story, other=other)
    return _done(result, story_url(story), "The two stories are now one.")


@router.post("/split")
def split(
    services: Served, user: Editor, story: Named, items: Annotated[tuple[Id, ...], Form()] = ()
) -> Response:
    result = editing.rule(services, user, Action.SPLIT, story=story, items=items)
    made = editing.action_in(result)
    branch = made.story if isinstance(made, Ruling) and made.story else story
    return _done(result, story_url(branch), "This is the new story. The two will stay apart.")


@router.post("/undo")
def undo(services: Served, user: Editor, seq: Annotated[Seq, Form()], back: Back = "/") -> Response:
    editing.undo(services, user, seq)
    return redirect(back, "Undone.")
