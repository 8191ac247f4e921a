"""The shipped weights, on pairs with no corpus around them."""

import json
import re

import pytest

from tests.news import ITEMS, judge
from tests.readers.samples import records

FLOOD = {
    "title": "River bursts its banks in Carlisle, forcing 600 from their homes",
    "text": "About 600 people were moved out of their homes in Carlisle on Tuesday after the river "
    "burst its banks. Rescue crews used boats to reach residents trapped on upper floors, and the "
    "council opened a shelter in a sports hall. Forecasters expect more heavy rain.",
    "published": "2026-02-10T18:00:00Z",
}
PARAPHRASE = {
    "title": "Hundreds evacuated as floods hit Carlisle",
    "text": "Floodwater poured through Carlisle on Tuesday, and some 600 residents had to be "
    "evacuated. Firefighters in boats rescued people from upstairs windows. A sports hall is "
    "serving as a shelter, with further downpours forecast.",
    "published": "2026-02-10T20:00:00Z",
}
PHOTO = {
    "kind": "image",
    "text": "Rescue crews take residents by boat along a flooded street in Carlisle.",
    "published": "2026-02-10T15:00:00Z",
}


def undated(fields):
    return fields | {"published": None}


def moved(fields, city):
    return {name: value.replace("Carlisle", city) for name, value in fields.items()}


@pytest.mark.parametrize("dates", [dict, undated])
def test_a_paraphrase_passes(engine, dates):
    assert judge(engine, dates(FLOOD), dates(PARAPHRASE)).passed


@pytest.mark.parametrize("dates", [dict, undated])
@pytest.mark.parametrize("city", ["Shrewsbury", "Dresden", "Nashville"])
def test_the_same_wording_about_another_city_fails(engine, city, dates):
    assert not judge(engine, dates(FLOOD), dates(moved(FLOOD, city))).passed


@pytest.mark.parametrize("kind", ["image", "video"])
def test_the_same_caption_about_another_city_fails(engine, kind):
    assert not judge(engine, FLOOD, moved(PHOTO, "Dresden") | {"kind": kind}).passed


def test_the_same_headline_a_year_on_fails(engine):
    first = {"title": FLOOD["title"], "published": FLOOD["published"]}
    second = {"title": "Floods force 600 from homes in Carlisle", "published": first["published"]}
    assert judge(engine, first, second).passed
    assert not judge(engine, first, second | {"published": "2027-02-10"}).passed


def test_one_shared_word_on_one_day_does_not_pass(engine):
    titles = "Otters return to the Eden after 40 years", "Eden hotel is sold to a pension fund"
    assert not judge(engine, *({"title": t, "published": "2026-02-10"} for t in titles)).passed


def test_todays_photo_passes(engine):
    assert judge(engine, FLOOD, PHOTO).passed


@pytest.mark.parametrize("kind", ["image", "video"])
def test_a_year_old_photo_of_a_look_alike_event_fails(engine, kind):
    assert not judge(engine, FLOOD, PHOTO | {"kind": kind, "published": "2025-02-03"}).passed


@pytest.mark.parametrize(
    ("caption", "is_old"),
    [
        ("FILE - In this March 2019 photo, {}.", True),
        ("(FILES) {} on March 3, 2019.", True),
        ("{} in March 2019. (NWA Photo/Ada Vale)", True),
        ("{} in 2019.", True),
        ("{}, Tuesday, Feb. 10, 2026, in the worst flood since Dec. 5, 2015.", False),
        ("{}, which last flooded like this in 2015 and has since built walls.", False),
    ],
)
def test_a_photo_is_as_old_as_its_caption_says(engine, caption, is_old):
    decision = judge(engine, FLOOD, PHOTO | {"text": caption.format(PHOTO["text"][:-1])})
    assert decision.passed != is_old
    assert any("years before the article" in row.reason for row in decision.breakdown) == is_old


def test_a_photo_with_only_tags_can_pass(engine):
    tags = ["Carlisle", "flood", "river", "rescue", "boats"]
    assert judge(engine, FLOOD, PHOTO | {"text": "", "tags": tags}).passed
    assert not judge(
        engine, FLOOD, PHOTO | {"text": "", "tags": ["Lisbon", "tram", "sunset"]}
    ).passed


def test_a_blog_post_can_pass(engine):
    post = {
        "kind": "blog",
        "title": "The night the river came into our kitchen",
        "text": "We live in Carlisle, and on Tuesday the river burst its banks again. A crew "
        "took us off by boat. I am writing this from the shelter in the sports hall.",
        "published": "2026-02-11T08:00:00Z",
    }
    assert judge(engine, FLOOD, post).passed


@pytest.mark.parametrize("candidate", [PARAPHRASE, PHOTO])
def test_category_moves_the_score(engine, candidate):
    same, unknown, other = (
        judge(engine, FLOOD | {"category": "Weather"}, candidate | {"category": category}).score
        for category in ("weather news", None, "Sport")
    )
    assert same >= unknown >= other and same > other


def test_who_did_what_to_whom_matters(engine):
    passive, swapped = (
        judge(engine, "police shot a man", other).score
        for other in ("a man was shot by police", "a man shot police")
    )
    assert passive > swapped


def test_a_photo_credit_is_no_evidence(engine):
    profile = {"text": "Marta Okonedo, a sculptor, opened a new show of her bronzes in Lisbon."}
    for credit in (
        "(AP Photo/Marta Okonedo)",
        "Photograph: Marta Okonedo/Reuters",
        "REUTERS/Marta Okonedo",
    ):
        decision = judge(engine, profile, PHOTO | {"text": f"{PHOTO['text']} {credit}"})
        quoted = [
            e.text for row in decision.breakdown for e in row.evidence if e.side == "candidate"
        ]
        assert "Okonedo" not in " ".join(quoted)


@pytest.mark.parametrize(
    ("fields", "gate"),
    [
        ({"text": "Flood"}, "too_little_text"),
        (
            {"text": "Mto umefurika Carlisle na mamia ya watu wamehama.", "language": "sw-KE"},
            "unsupported_language",
        ),
        (
            {"text": "Umapaw ang ilog sa Carlisle at daan-daang tao ang lumikas."},
            "unsupported_language",
        ),
        ({"text": "Jürgen Klopp, José Mourinho and Zlatan Ibrahimović in São Paulo"}, None),
        ({"text": "Nguyễn Phú Trọng meets Xi Jinping", "language": "en-GB"}, None),
    ],
)
def test_gates(engine, fields, gate):
    decision = judge(engine, FLOOD, fields)
    assert decision.gate == gate
    assert not decision.passed


def test_the_sample_is_marked_as_fiction():
    assert all(item.source.endswith("(fictional)") for item in ITEMS.values())


@pytest.mark.parametrize("mark", ["\xad", "\u200b", "\u2060", "\ufeff", "&shy;"])
def test_invisible_characters_change_nothing(mark):
    def read(fields):
        (record,) = records(json.dumps(fields | {"id": "a"}))
        return record.item.model_dump(include={"title", "text"})

    hyphenated = {name: re.sub(r"(?<=\w{3})(?=\w)", mark, text) for name, text in FLOOD.items()}
    assert read(undated(hyphenated)) == read(undated(FLOOD))
