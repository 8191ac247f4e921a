"""What the other items at hand make of a pair."""

import re
from html import unescape
from itertools import product

import pytest

from tests.console.serving import client_of, services_of
from tests.news import ITEMS, logged, record, related, send, stories
from verifier.model.decision import Decision
from verifier.retrieval.collection import Collection
from verifier.scoring.summary import by_rule

DAY = "2026-04-07T12:00:00Z"
_WHO = "Bakers", "Dentists", "Pilots", "Teachers", "Anglers", "Jewellers", "Miners", "Poets"
_WHAT = (
    "vote to strike over pay",
    "hold a charity swim",
    "object to a new tax",
    "elect their first woman leader",
    "warn of a shortage of trainees",
    "open a museum",
    "celebrate a centenary",
    "sue an insurer",
)
OTHER_NEWS = [
    {"id": f"other-{number}", "title": f"{who} {what}", "published": "2026-01-05"}
    for number, (who, what) in enumerate(product(_WHO, _WHAT))
]
ANGLES = [
    {"id": f"dam-{number}", "title": title, "published": DAY}
    for number, title in enumerate(
        [
            "Villagers flee as Harwick dam bursts",
            "Engineers had warned of cracks in reservoir wall",
            "Harwick dam bursts after engineers warned of cracks in its wall",
            "Cracked reservoir wall at Harwick dam gives way, and villagers flee",
            "Villagers were never told of engineers' warning on Harwick reservoir cracks",
            "Burst Harwick dam: engineers inspect reservoir wall as villagers shelter",
        ]
    )
]


def rows(engine, items, seed, candidate):
    pair = Collection(map(record, items), engine.analyzer).pair(seed, candidate)
    return {row.signal: row for row in engine.chain.judge(pair).breakdown}


def test_an_event_s_other_reports_speak_for_two_of_its_angles(engine):
    alone, covered = (
        sum(row.score for row in rows(engine, OTHER_NEWS + reports, "dam-0", "dam-1").values())
        for reports in (ANGLES[:2], ANGLES)
    )
    assert covered > alone + 1


@pytest.mark.parametrize(("others", "signal"), [([], "too_few"), (OTHER_NEWS, "same_circle")])
def test_in_a_small_store_the_pair_s_own_likeness_stands_in(engine, others, signal):
    found = rows(engine, others + ANGLES, "dam-0", "dam-2")
    assert found.keys() & {"too_few", "same_circle"} == {signal}


def test_a_flood_of_captions_takes_nothing_from_any_of_them(engine):
    captions = [
        {"id": f"photo-{n}", "kind": "image", "text": f"Villagers flee the Harwick dam, frame {n}."}
        for n in range(120)
    ]
    one, many = (rows(engine, [ANGLES[0], *captions[:n]], "dam-0", "photo-0") for n in (1, 120))
    assert one == many


def test_reports_that_arrive_one_by_one_form_the_story_that_a_file_would(ingest, store):
    send(ingest, *OTHER_NEWS)
    for report in ANGLES:
        send(ingest, report)
    assert {report["id"] for report in ANGLES} in stories(store)


def test_a_weak_link_is_retracted_when_a_better_story_appears(ingest, store):
    def abstract(key, text):
        return {"id": key, "kind": "abstract", "text": text}

    send(ingest, *OTHER_NEWS)
    send(ingest, abstract("fares", "Harwick ferry fares rise by a tenth, angering commuters."))
    send(ingest, abstract("aground", "Harwick ferry runs aground on rocks, and crew are rescued."))
    assert related(store, "aground") == ["fares"]
    send(ingest, abstract("rocks", "Crew are rescued after their vessel runs aground on rocks."))
    send(ingest, abstract("anger", "Commuters are angry as fares rise by a tenth."))
    pair = {"fares", "aground"}
    said = [e for e in logged(store) if isinstance(e, Decision) and {e.seed, e.candidate} == pair]
    assert [decision.passed for decision in said] == [True, False]
    assert not any(pair <= story for story in stories(store))


def test_a_flood_of_reports_on_one_event_is_not_its_own_rival(engine):
    reports = [
        {"id": f"flood-{number}", "title": one["title"], "text": f"{other['title']}. {who} help."}
        | {"published": DAY}
        for number, (who, one, other) in enumerate(product(_WHO[:3], ANGLES, ANGLES))
    ]
    pair = Collection(map(record, OTHER_NEWS + reports), engine.analyzer).pair(
        "flood-2", "flood-59"
    )
    decision = engine.chain.judge(pair)
    assert (
        decision.passed and not pair.seed.neighbourhood.rival(pair.candidate.neighbourhood).exists
    )
    assert "outranked" not in {row.signal for row in decision.breakdown}


def test_the_reports_that_tie_a_pair_are_named_for_as_long_as_they_are_shown(ingest, store, engine):
    send(ingest, *OTHER_NEWS, *ANGLES)
    client, pair = client_of(services_of(store, engine)), {"seed": "dam-0", "candidate": "dam-1"}

    def cited():
        rows = client.get("/api/decision", params=pair).json()["decision"]["breakdown"]
        return {key for row in rows for key in row.get("reports", ())}

    witness, titles = min(cited()), {angle["id"]: angle["title"] for angle in ANGLES}
    assert cited() <= titles.keys() - set(pair.values())
    page = unescape(client.get("/decision", params=pair).text)
    assert f'?id={witness}" dir="auto">{titles[witness]}</a>' in page
    stored = (e for e in logged(store) if isinstance(e, Decision) and witness in e.reports)
    assert not any(titles[witness] in row.reason for d in stored for row in d.breakdown)

    send(ingest, {"id": witness, "status": "canceled"})
    assert witness not in cited()
    assert titles[witness] not in unescape(client.get("/decision", params=pair).text)


def test_a_reason_never_says_the_opposite_of_its_points(engine):
    against = re.compile(
        r"^(?:Only|None|Too few)|article never|far apart|further|fewer|differ|share no"
    )
    agreeing = re.compile(r"^Both (?!are in)|in common|are (?:very )?close|stands out")
    for others in ([], OTHER_NEWS):
        news = Collection(map(record, [*others, *ANGLES, *ITEMS]), engine.analyzer)
        seeds = [*(angle["id"] for angle in ANGLES), "fire-leeds-1", "ferry-bergen-1"]
        for ends in product(seeds, [*seeds, *ITEMS]):
            decision = engine.chain.judge(news.pair(*ends))
            for said in (*decision.breakdown[1:], *by_rule(decision)):
                opposite = against if said.score > 0 else agreeing
                is_outranked = "closer to one of them" in said.reason
                assert not said.score or is_outranked or not opposite.search(said.reason), said


@pytest.mark.parametrize(("others_came", "is_timely"), [("2026-01-05", True), (DAY, False)])
def test_the_same_day_counts_only_where_other_reports_are_from_other_days(
    engine, others_came, is_timely
):
    others = [item | {"published": others_came} for item in OTHER_NEWS]
    assert ("timely" in rows(engine, others + ANGLES, "dam-0", "dam-2")) == is_timely


def test_an_undated_report_is_not_timely(engine):
    undated = ANGLES[2] | {"published": None}
    assert "timely" not in rows(engine, [*OTHER_NEWS, ANGLES[0], undated], "dam-0", "dam-2")
