"""Editors' actions, for a portal that has editing tools of its own."""

from typing import Annotated, Literal

from fastapi import APIRouter, Body, Response
from pydantic import BaseModel, ConfigDict

from verifier.console.api import shapes
from verifier.console.api.openapi import answer, described
from verifier.console.fields import Id, Seq, Text
from verifier.console.rights import Editor
from verifier.console.services import Served
from verifier.editorial import actions, verdicts
from verifier.model.decision import Outcome
from verifier.model.events import Event
from verifier.serving.events import tagged

router = APIRouter(tags=["edit"], responses={200: described(shapes.Done, "What was logged.")})


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class NewVerdict(_Strict):
    """A null `verdict` takes the one in force back."""

    seed: Id
    candidate: Id
    verdict: Outcome | None


class Pin(_Strict):
    """Pin or attach the item, or make it the story's hero."""

    action: Literal["pin", "attach", "hero"]
    item: Id
    story: Id


class Exclude(_Strict):
    """A null `story` keeps the item and its copies out of everything."""

    action: Literal["exclude"]
    item: Id
    story: Id | None


class MergeStories(_Strict):
    action: Literal["merge"]
    story: Id
    other: Id


class Split(_Strict):
    """`items` and their copies leave for a new story."""

    action: Literal["split"]
    story: Id
    items: list[Id]


class MoveToThread(_Strict):
    """A null `thread` takes the story out, into a thread of its own."""

    action: Literal["thread"]
    story: Id
    thread: Id | None


class SetHeadline(_Strict):
    """Either one of the story's articles, or words in a language: by default, that of its card."""

    action: Literal["headline"]
    story: Id
    item: Id | None = None
    text: Text | None = None
    language: Text | None = None


class Undo(_Strict):
    """The `seq` of a ruling or a verdict."""

    seq: Seq


def _done(events: list[Event]) -> Response:
    return answer(shapes.Done(tagged(events)))


@router.post("/verdicts")
def give_verdict(services: Served, user: Editor, given: NewVerdict) -> Response:
    """Confirm, overrule or attach any two stored items."""
    return _done(services.act(verdicts.give_verdict, user.name, **given.model_dump()))


@router.post("/rulings")
def make_ruling(
    services: Served,
    user: Editor,
    ruling: Annotated[
        Pin | Exclude | MergeStories | Split | MoveToThread | SetHeadline,
        Body(discriminator="action"),
    ],
) -> Response:
    """Pin, attach or exclude an item; merge, split or thread stories; set a headline or a hero."""
    action = getattr(actions, ruling.action)
    return _done(services.act(action, user.name, **ruling.model_dump(exclude={"action"})))


@router.post("/undo")
def undo(services: Served, user: Editor, action: Undo) -> Response:
    """Undo a ruling or a verdict."""
    return _done(services.act(actions.undo, user.name, action.seq))
