"""No input gives a traceback, and whatever comes out can be stored."""

import copy
import json
import re
from typing import Any

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.readers import samples
from verifier.model.item import Item
from verifier.readers import Record, Refusal

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)

AWKWARD = [
    *"<>&\"',;\t\n\r\0\ud800{}[]", "", "<p>", "</p>", "&#0;", "&#xD800;", "<![CDATA[", "<item>",
    "<figure><img src=a><figcaption>", "http://[", "9999-12-31T23:59:59-23:00", "0001-01-02",
    "1 Jan 2024 10:00 +9999", "1e999", "9" * 30, "canceled", "picture", "composite",
]  # fmt: skip
words = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=5), max_size=4).map("".join)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3),
    max_leaves=5,
)
DOCUMENTS = [samples.NINJS_1, samples.NINJS_3, samples.JSON_FEED, samples.YOUTUBE, samples.FLICKR]
TEXTS = [
    samples.RSS,
    samples.YOUTUBE_FEED,
    samples.NEWS_MESSAGE,
    'id,title,tags\n1,"a, b",c\n2,d,e',
]


def check(payload: object) -> None:
    for outcome in samples.read(payload):
        if isinstance(outcome, Record):
            stored = outcome.item.model_dump_json()
            assert "\\u0000" not in stored.replace("\\\\", "")
            assert Item.model_validate_json(stored) == outcome.item
        else:
            message = outcome.cause if isinstance(outcome, Refusal) else outcome.reason
            assert message
            assert (outcome.origin + message).isprintable()


def slots(value: Any) -> list[tuple[Any, Any]]:
    if not isinstance(value, dict | list):
        return []
    keys = list(value) if isinstance(value, dict) else range(len(value))
    return [slot for key in keys for slot in [(value, key), *slots(value[key])]]


@seeded
@given(st.sampled_from([b"", b"{", b"<", b"id,text\n", b"<rss><item>"]), st.binary(max_size=60))
def test_any_bytes(start: bytes, rest: bytes) -> None:
    check(start + rest)


@seeded
@given(st.dictionaries(st.sampled_from([*Item.model_fields, "desk"]), values, max_size=2))
def test_any_value_in_any_field(fields: dict[str, object]) -> None:
    check({"id": "a", "title": "t"} | fields)


@seeded
@given(st.sampled_from(DOCUMENTS), st.data())
def test_any_value_anywhere_in_a_json_format(document: object, data: st.DataObject) -> None:
    document = copy.deepcopy(document)
    places = slots(document)
    holder, key = places[data.draw(st.integers(0, len(places) - 1))]
    holder[key] = data.draw(values)
    check(json.dumps(document))


@seeded
@given(st.sampled_from(TEXTS), st.data())
def test_any_damage_to_xml_or_a_table(text: str, data: st.DataObject) -> None:
    pieces = re.split(r'(<[^<>"]*>|"[^"]*"|,)', text)
    for _ in range(data.draw(st.integers(1, 3))):
        pieces[data.draw(st.integers(0, len(pieces) - 1))] = data.draw(
            words | st.sampled_from(pieces)
        )
    check("".join(pieces).encode(errors="surrogatepass"))
