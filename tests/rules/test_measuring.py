"""What each rule finds in two short texts."""

import pytest

from tests.news import judge, pair_of
from verifier.scoring.chain import measure


@pytest.fixture
def find(engine):
    def findings(rule_name, seed, candidate):
        (rule,) = (rule for rule in engine.chain.rules if rule.name == rule_name)
        return {
            f.signal: f
            for f in measure(rule, pair_of(engine, seed, candidate))
            if f.value is not None
        }

    return findings


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("William Harcourt", "Bill Harcourt"),
        ("Dr. Ann M. Harcourt", "Ms Harcourt"),
        ("José Álvarez", "Jose Alvarez"),
        ("Maria Zelenskyy", "Maria Zelensky"),
        ("Robert Harcourt Jr.", "Senator Robert Harcourt"),
    ],
)
def test_one_person_under_two_forms_of_a_name(find, one, other):
    found = find(
        "people", f"The prize went to {one} last week.", f"Judges praised {other} for the work."
    )
    assert found.keys() == {"same_people", "same_lead"}


def test_a_namesake_is_another_person(find):
    found = find(
        "people",
        "Police charged Ann Harcourt with fraud.",
        "Police charged Peter Harcourt with fraud.",
    )
    assert "same_people" not in found
    assert found["other_lead"].reason == "One is about Ann Harcourt, the other about Peter Harcourt"


@pytest.mark.parametrize(
    ("one", "other", "signal", "reason"),
    [
        (
            "BEEBE, Ark. (AP) — Dead birds fell.",
            "Birds fell in Beebe.",
            "same_city",
            "Both are set in Beebe, Arkansas",
        ),
        (
            "Sirens sounded in the Ukrainian capital.",
            "Drones hit Kyiv.",
            "same_city",
            "Both are set in Kyiv, Ukraine",
        ),
        (
            "Sirens sounded in Kiev.",
            "Drones hit Kyiv.",
            "same_city",
            "Both are set in Kyiv, Ukraine",
        ),
        ("A storm hit Houston.", "A storm hit Texas.", "same_region", "Both are set in Texas"),
        (
            "French farmers marched.",
            "Farmers marched in Lyon.",
            "same_country",
            "Both are set in France",
        ),
        (
            "A fire in Paris, Texas.",
            "A fire in Paris, France.",
            "other_city",
            "One is set in Paris, Texas, the other in Paris, France",
        ),
        (
            "A storm hit Ohio.",
            "A storm hit Houston.",
            "other_region",
            "One is set in Ohio, the other in Texas",
        ),
        (
            {"text": "A storm hit.", "location": "Leeds"},
            "A storm hit Leeds.",
            "same_city",
            "Both are set in Leeds, England",
        ),
    ],
)
def test_places_are_resolved(find, one, other, signal, reason):
    assert find("places", one, other)[signal].reason == reason


def test_a_shared_country_counts_for_less_than_a_shared_city(engine):
    def points(place):
        pair = pair_of(engine, f"A school closed in {place}.", f"Prices rose again in {place}.")
        decision = engine.chain.judge(pair)
        return sum(row.score for row in decision.breakdown if row.rule == "places")

    assert 0 < points("Germany") < points("Rostock") / 2
    assert not judge(engine, "A school closed in Germany.", "Prices rose in Germany.").passed


def test_an_acronym_meets_its_organization(find):
    found = find(
        "organizations",
        "The World Health Organization warned of measles.",
        "Measles is back, the WHO said.",
    )
    assert found["same_bodies"].reason == "Both name World Health Organization"


@pytest.mark.parametrize(
    ("one", "other", "signal"),
    [
        ("Ann Lee, 23, was hurt.", "A 23-year-old was hurt.", "same_age"),
        ("Ann Lee, 23, was hurt.", "A 41-year-old was hurt.", "other_age"),
        ("The blast killed at least 12.", "Twelve people were killed in the blast.", "same_toll"),
        ("The blast killed three.", "The blast left 40 dead.", "other_toll"),
        ("The deal is worth $3.5bn.", "They paid $3,500 million for it.", "same_figure"),
        ("The deal is worth $3.5bn.", "They paid $20 million for it.", "other_figure"),
        ("Leeds won 3-1 at home.", "Hull lost 1–3 away.", "same_figure"),
        ("Shots rang out at 8:30 p.m.", "Shots rang out at 2 a.m.", "other_clock"),
    ],
)
def test_numbers_agree_or_clash(find, one, other, signal):
    assert list(find("numbers", one, other)) == [signal]


def test_a_weekday_and_a_date_name_the_same_day(find):
    first = {"text": "The bridge fell on Monday.", "published": "2025-12-30"}
    second = {"text": "The bridge fell on Dec. 29.", "published": "2026-01-01"}
    assert find("time", first, second)["events_apart"].value == 0


def test_a_follow_up_looks_back_to_the_first_report(find):
    first = {"text": "The bridge fell on Monday.", "published": "2025-12-30"}
    later = {"text": "The bridge that fell on Dec. 29 will be rebuilt.", "published": "2026-01-19"}
    found = find("time", first, later)
    assert (found["published_apart"].value, found["looks_back"].value) == (20, 1)


def test_undated_items_have_no_gap_but_may_differ_in_weekday(find):
    assert list(find("time", "The bridge fell on Monday.", "The bridge fell on Friday.")) == [
        "other_weekday"
    ]


def test_subject_codes_and_tags_meet(find):
    one = {"text": "A bridge fell.", "category": "subj:03005000", "tags": ["Lee, Ann", "bridges"]}
    other = {"text": "A bridge fell.", "category": "medtop:03000000", "tags": ["Ann Lee"]}
    assert find("category", one, other).keys() == {"same_section", "same_tags"}


def test_rare_and_common_nouns_are_told_apart(find):
    found = find("nouns", "People saw dead blackbirds.", "The blackbirds worried people.")
    assert found["infrequent"].reason == "Both use the infrequent noun “blackbirds”"
    assert found["frequent"].reason == "Both use the frequent noun “People”"


def test_a_caption_is_covered_by_its_article(find):
    article = "Keepers at the zoo weighed a newborn okapi, the first there in years."
    covered, strange = (
        find("wording", article, {"kind": "image", "text": caption})["covered"].value
        for caption in ("A newborn okapi at the zoo", "A tram in the snow")
    )
    assert (round(covered, 6), strange) == (1, 0)


def test_meaning_needs_no_shared_words(find):
    close, far = (
        find("meaning", "The firm dismissed hundreds of staff.", other)["similarity"].value
        for other in ("Mass layoffs at a company.", "A recipe for plum jam.")
    )
    assert close > far + 0.3
