import json
from pathlib import Path
from types import SimpleNamespace

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.news import ITEMS
from verifier_consumers.dead_letters import letter_for
from verifier_consumers.messages import FIRST_SENT, MAX_CANDIDATES, MAX_RECORDS, read
from verifier_consumers.schemas import schemas
from verifier_consumers.settings import KafkaSettings

SETTINGS = KafkaSettings()
ITEM = {"id": "a", "title": "Ferry runs aground"}
VERDICT = {"seed": "a", "candidate": "b", "verdict": "PASSED"}


def message(topic, value, key=None, offset=7, headers=()):
    raw = value if value is None or isinstance(value, bytes) else json.dumps(value).encode()
    place = {"topic": f"news.{topic}", "partition": 2, "offset": offset, "timestamp": 5000}
    return SimpleNamespace(**place, key=key, value=raw, headers=list(headers))


def reading(*arguments, **options):
    return read(message(*arguments, **options), SETTINGS)


@pytest.mark.parametrize(
    ("topic", "value", "cause"),
    [
        ("items", None, "no key"),
        ("items", b"", "empty"),
        ("items", [ITEM] * (MAX_RECORDS + 1), "limit of 1,000 records"),
        ("pairs", None, "Invalid JSON"),
        ("pairs", {"seed": "a"}, "candidates: Field required"),
        ("pairs", {"seed": {"title": "No id"}, "candidates": []}, "id is missing"),
        ("pairs", {"seed": "a", "candidates": ["b"] * (MAX_CANDIDATES + 1)}, "at most 500"),
        ("feedback", VERDICT | {"verdict": "maybe"}, "verdict: Input should be"),
        ("feedback", {"seed": "a", "candidate": "b"}, "verdict: Field required"),
        ("feedback", VERDICT | {"seed": "a\0"}, "seed: "),
    ],
)
def test_a_bad_message_asks_for_nothing_and_says_why(topic, value, cause):
    found = reading(topic, value)
    assert not found.requests and cause in found.causes[0]


def test_the_sound_parts_of_a_message_are_kept_under_its_origin():
    items = reading("items", [ITEM, {"title": "No id"}])
    assert [(r.origin, r.item.id) for r in items.requests] == [("news.items/2:7", "a")]
    assert items.causes == ["at 1#2: id is missing"]
    pairs = reading("pairs", {"seed": ITEM, "candidates": [{}, 17]})
    assert (pairs.requests[0].candidates, pairs.causes) == (["17"], ["candidate 1: id is missing"])


def test_a_verdict_dates_from_when_it_was_first_sent_at_the_latest():
    def at(verdict=VERDICT, **options):
        return reading("feedback", verdict, **options).requests[0].at

    assert at(offset=7) < at(offset=8) == pytest.approx(5, abs=0.001)
    assert at(VERDICT | {"at": "2999-01-01T00:00:00Z"}) == at()
    assert at(VERDICT | {"at": "1970-01-01T00:00:01Z"}) == 1
    assert at(headers=[(FIRST_SENT, b"2000")]) == pytest.approx(2, abs=0.001)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.sampled_from(["items", "pairs", "feedback"]),
    st.none() | st.binary() | st.text().map(str.encode),
    st.none() | st.binary(),
)
def test_any_bytes_can_be_read_and_put_in_a_dead_letter(topic, value, key):
    found = reading(topic, value, key)
    letter = json.loads(letter_for(found.message, found.causes, "dead").value)
    assert letter["origin"] == f"news.{topic}/2:7"
    assert (letter["value"] is None) == (value is None)


def test_the_published_schemas_are_current():
    folder = Path(__file__).parents[2] / "docs" / "schemas"
    published = {path.stem: json.loads(path.read_text()) for path in folder.glob("*.json")}
    assert published == json.loads(json.dumps(schemas())), "run `verifier schemas docs/schemas`"


@pytest.mark.parametrize(
    ("topic", "value", "is_valid"),
    [
        ("items", ITEMS["fire-leeds-1"].model_dump(mode="json"), True),
        ("items", {"id": "a", "status": "canceled"}, True),
        ("items", ITEM | {"cms_section": 4}, True),
        ("items", {"id": "a"}, False),
        ("pairs", {"seed": "b", "candidates": [ITEM, "c"]}, True),
        ("pairs", {"seed": {"id": "a"}, "candidates": []}, False),
        ("feedback", VERDICT | {"verdict": None}, True),
        ("feedback", VERDICT | {"verdict": True}, False),
    ],
)
def test_schemas_and_worker_agree(topic, value, is_valid):
    validator = jsonschema.Draft202012Validator(schemas()[f"news.{topic}"])
    assert validator.is_valid(value) == (not reading(topic, value).causes) == is_valid
