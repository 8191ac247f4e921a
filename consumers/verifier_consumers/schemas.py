"""A JSON Schema for each topic, made from the types that read and write its messages."""

from typing import Any

import msgspec

from verifier.model.decision import Decision
from verifier.model.events import (
    CopyChange,
    ReviewDue,
    Ruling,
    StoryMerge,
    StoryMove,
    ThreadMove,
    Verdict,
)
from verifier.model.item import Item, Status
from verifier_consumers.dead_letters import DeadLetter
from verifier_consumers.messages import Feedback, Pairs

Schema = dict[str, Any]

_DIALECT = "https://json-schema.org/draft/2020-12/schema"


def schemas() -> dict[str, Schema]:
    found = {
        "news.items": _item(),
        "news.pairs": _pairs(),
        "news.feedback": Feedback.model_json_schema(),
        "news.decisions": _decision(),
        "news.stories": msgspec.json.schema(
            StoryMove | StoryMerge | CopyChange | ThreadMove | Verdict | ReviewDue | Ruling
        ),
        "news.dead-letters": msgspec.json.schema(DeadLetter),
    }
    return {topic: {"$schema": _DIALECT, **one, "title": topic} for topic, one in found.items()}


def _item() -> Schema:
    """The reader is more lenient than the type: it keeps unknown fields in `extra`."""
    withdrawal = {"status": {"enum": [Status.WITHHELD, Status.CANCELED]}}
    ways = [
        {"required": ["title"], "properties": {"title": {"minLength": 1}}},
        {"required": ["text"], "properties": {"text": {"minLength": 1}}},
        {"required": ["tags"], "properties": {"tags": {"minItems": 1}}},
        {"required": ["status"], "properties": withdrawal},
    ]
    return Item.model_json_schema() | {"additionalProperties": True, "anyOf": ways}


def _pairs() -> Schema:
    schema, item = Pairs.model_json_schema(), _item()
    schema["$defs"] = item.pop("$defs") | {"Item": item}
    for member in (schema["properties"]["seed"], schema["properties"]["candidates"]["items"]):
        member["anyOf"][1] = {"$ref": "#/$defs/Item"}
    return schema


def _decision() -> Schema:
    schema = msgspec.json.schema(Decision)
    schema["$defs"]["Decision"]["required"] += ["seq", "story"]
    return schema
