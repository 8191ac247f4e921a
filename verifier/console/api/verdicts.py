"""Editors' actions, for a portal that has editing tools of its own."""

from typing import Annotated, Literal

from fastapi import APIRouter, Body, Response
from pydantic import BaseModel, ConfigDict

from verifier.console.api import shapes
from verifier.console.api.openapi import answer, described
from verifier.console.fields import Id, Seq
from verifier.console.rights import Editor
from verifier.console.services import Served
from verifier.editorial import actions, verdicts
from verifier.model.decision import Outcome
from verifier.model.events import Event

router = APIRouter(tags=["edit"], responses={200: described(shapes.Done, "What was logged.")})


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class NewVerdict(_Strict):
    """A null `verdict` takes the one in force back."""

    seed: Id
    candidate: Id
    verdict: Outcome | None


class Pin(_Strict):
    action: Literal["pin"]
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


class Undo(_Strict):
    """The `seq` of a ruling or a verdict."""

    seq: Seq


def _done(events: list[Event]) -> Response:
    return answer(shapes.Done(shapes.tagged(events)))


@router.post("/verdicts")
def give_verdict(services: Served, user: Editor, given: NewVerdict) -> Response:
    """Confirm, overrule or attach any two stored items."""
    return _done(services.act(verdicts.give_verdict, user.name, **given.model_dump()))


@router.post("/rulings")
def make_ruling(
    services: Served,
    user: Editor,
    ruling: Annotated[Pin | Exclude | MergeStories | Split, Body(discriminator="action")],
) -> Response:
    """Pin or exclude an item, or merge or split stories."""
    action = getattr(actions, ruling.action)
    return _done(services.act(action, user.name, **ruling.model_dump(exclude={"action"})))


@router.post("/undo")
def undo(services: Served, user: Editor, action: Undo) -> Response:
    """Undo a ruling or a verdict."""
    return _done(services.act(actions.undo, user.name, action.seq))
