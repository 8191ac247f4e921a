"""Takes items in, and judges pairs without keeping them."""

import io
from datetime import UTC, datetime
from itertools import islice
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from pydantic import BaseModel, ConfigDict, WithJsonSchema

from verifier.console.api import shapes
from verifier.console.api.openapi import answer, described
from verifier.console.fields import Id, Text
from verifier.console.rights import Sender, needs, user_of
from verifier.console.services import Served, Services
from verifier.console.settings import Right
from verifier.errors import VerifierError
from verifier.model.decision import Decision
from verifier.model.item import Item, Kind, Status
from verifier.readers import Record, Refusal, Skip, parse_item
from verifier.readers.formats import read_stream
from verifier.readers.unfinished import drafts_in
from verifier.requests import Result
from verifier.suggestions import MOST_SUGGESTIONS, suggest

MOST_RECORDS = 1000
_MOST_DRAFTS = 20

_ITEM = {"$ref": "#/components/schemas/Item"}
_ANY_FORMAT = {
    "required": True,
    "content": {
        "application/json": {"schema": {"anyOf": [_ITEM, {"type": "array", "items": _ITEM}]}},
        "image/jpeg": {"schema": {"type": "string", "description": "Or a PNG or a WebP."}},
        "text/plain": {"schema": {"type": "string", "description": "Any other input format."}},
    },
}

# The readers check an item's fields, so that every door takes the same ones.
Fields = Annotated[dict[str, Any], WithJsonSchema({"type": "object", "description": "An Item."})]

router = APIRouter(tags=["send"])


class PairToJudge(BaseModel):
    """Each is a stored item's id, or a whole item."""

    model_config = ConfigDict(extra="forbid")

    seed: Id | Fields
    candidate: Id | Fields


async def _body(request: Request) -> bytes:
    return await request.body()


@router.post(
    "/items",
    openapi_extra={"requestBody": _ANY_FORMAT},
    responses={
        200: described(shapes.Receipt, "No record was refused."),
        207: described(shapes.Receipt, "Some records were refused, and the others taken."),
    },
)
def send(
    services: Served,
    user: Sender,
    body: Annotated[bytes, Depends(_body)],
    name: Annotated[Text, Query(description="Of the file, for a photo or subtitles.")] = "body",
) -> Response:
    """Send items, corrections or withdrawals, in any input format. They are judged at once."""
    outcomes = list(islice(read_stream(io.BytesIO(body), name), MOST_RECORDS + 1))
    if len(outcomes) > MOST_RECORDS:
        raise HTTPException(413, f"A request may hold at most {MOST_RECORDS} records.")
    records = [outcome for outcome in outcomes if isinstance(outcome, Record)]
    refusals = [outcome for outcome in outcomes if isinstance(outcome, Refusal)]
    result, size = (
        Result(skips=[o for o in outcomes if isinstance(o, Skip)]),
        services.settings.batch_size,
    )
    for start in range(0, len(records), size):
        with services.ingest() as ingest:
            result.extend(ingest.process(records[start : start + size]))

    def problem(place: str, cause: str) -> shapes.Problem:
        return shapes.Problem(place, cause.encode(errors="replace").decode())

    refused = [problem(each.origin, each.cause) for each in (*refusals, *result.refusals)]
    if not body.strip() or len(refused) >= len(outcomes) > 0:
        causes = "; ".join(f"{each.record}: {each.cause}" for each in refused[:5])
        raise HTTPException(422, causes or "The body is empty.")
    skipped = [problem(skip.origin, skip.reason) for skip in result.skips]
    changed = list(dict.fromkeys(item.id for item in result.changed))
    with services.store.reading() as session:
        head = session.log.head()
    receipt = shapes.Receipt(len(outcomes), changed, refused, skipped, head, result.waiting)
    return answer(receipt, 207 if refused else 200)


@router.post(
    "/suggest",
    dependencies=[Depends(needs(Right.READER))],
    openapi_extra={"requestBody": _ANY_FORMAT},
    responses={200: described(shapes.Suggestions, "Empty if nothing fits.")},
)
def suggestions(
    services: Served,
    body: Annotated[bytes, Depends(_body)],
    kind: Annotated[tuple[Kind, ...], Query(description="May be repeated.")] = (),
    limit: Annotated[int, Query(ge=1, le=MOST_SUGGESTIONS)] = 10,
    archive: Annotated[bool, Query(description="Add what fits but for its age.")] = False,
) -> Response:
    """Find photos, videos and articles for drafts, in any input format. Nothing is kept."""
    found = []
    for draft in drafts_in(body, "body", _MOST_DRAFTS):
        with services.ingest() as ingest:
            found += suggest(ingest, draft, kind, limit, archive)
    return answer(shapes.Suggestions(found))


async def _may_judge(request: Request) -> bool:
    """A sender may judge items of its own. Returns whether stored ones may be read too."""
    user = user_of(request)
    right = Right.SENDER if user and user.may(Right.SENDER) else Right.READER
    return (await needs(right)(request)).may(Right.READER)


@router.post("/judge", responses={200: described(Decision, "A fresh decision.")})
def judge(
    services: Served, pair: PairToJudge, may_read: Annotated[bool, Depends(_may_judge)]
) -> Response:
    """Judge a pair against the store's statistics, by the rules alone. Nothing is kept."""
    items = [_item(services, given, may_read) for given in (pair.seed, pair.candidate)]
    if items[0].id == items[1].id:
        raise VerifierError("The two items need different ids.")
    with services.ingest() as ingest:
        return answer(ingest.judge(*items))


def _item(services: Services, given: str | dict[str, Any], may_read: bool) -> Item:
    if isinstance(given, str):
        if not may_read:
            raise HTTPException(403, "Naming a stored item needs the reader's right.")
        return services.live_item(given)
    item = parse_item(given)
    is_embargoed = item.embargoed_until and item.embargoed_until > datetime.now(UTC)
    if item.status is not Status.USABLE or is_embargoed:
        raise VerifierError(f"The item {item.id!r} is withdrawn or embargoed.")
    return item
