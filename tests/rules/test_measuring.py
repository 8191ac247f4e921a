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
    assert (
        found["other_lead"].reason
        == "The main person is Ann Harcourt in one and Peter Harcourt in the other"
    )


@pytest.mark.parametrize(
    ("one", "other", "signal", "reason"),
    [
        (
            "BEEBE, Ark. (AP) — Dead birds fell.",
            "Birds fell in Beebe.",
            "same_city",
            "Both refer to Beebe, Arkansas",
        ),
        (
            "Sirens sounded in the Ukrainian capital.",
            "Drones hit Kyiv.",
            "same_city",
            "Both refer to Kyiv, Ukraine",
        ),
        (
            "Sirens sounded in Kiev.",
            "Drones hit Kyiv.",
            "same_city",
            "Both refer to Kyiv, Ukraine",
        ),
        (
            "A storm hit Houston.",
            "A storm hit Texas.",
            "same_region",
            "Both refer to Texas or a place there",
        ),
        (
            "French farmers marched.",
            "Farmers marched in Lyon.",
            "same_country",
            "Both refer to France or a place there",
        ),
        (
            "A fire in Paris, Texas.",
            "A fire in Paris, France.",
            "other_city",
            "One refers to Paris, Texas, the other to Paris, France",
        ),
        (
            "A storm hit Ohio.",
            "A storm hit Houston.",
            "other_region",
            "One refers to Ohio, the other to Houston, Texas",
        ),
        (
            {"text": "A storm hit.", "location": "Leeds"},
            "A storm hit Leeds.",
            "same_city",
            "Both refer to Leeds, England",
        ),
    ],
)
def test_places_are_resolved(find, one, other, signal, reason):
    assert find("places", one, other)[signal].reason == reason


def test_a_town_that_one_text_shows_to_be_one_is_found_in_the_other(find):
    found = find("places", "A river burst its banks in Carlisle.", "Floods hit Carlisle.")
    assert found["same_city"].reason.startswith("Both refer to Carlisle")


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
    assert found["same_bodies"].reason == "Both name WHO"


@pytest.mark.parametrize(
    ("one", "other", "signal"),
    [
        ("Ann Lee, 23, was hurt in Leeds.", "A 23-year-old was hurt in Leeds.", "same_age"),
        ("Ann Lee, 23, was hurt.", "A 41-year-old was hurt.", "other_age"),
        ("The blast killed at least 12.", "Twelve people were killed in the blast.", "same_toll"),
        ("The blast killed three.", "The blast left 40 dead.", "other_toll"),
        ("The deal is worth $3.5bn.", "They paid $3,500 million for it.", "same_figure"),
        ("The deal is worth $3.5bn.", "They paid $20 million for it.", "other_figure"),
        ("Brantwick won 3-1 at home.", "Hull lost 1–3 to Brantwick.", "same_figure"),
        ("Flight 212 was diverted.", "Flight 907 was diverted.", "other_serial"),
        ("A patch fixes CVE-2031-4410.", "A patch fixes CVE-2031-5127.", "other_serial"),
        ("The fire in Leeds killed four.", "The toll in Leeds has risen to nine.", "toll_rose"),
        ("Shots rang out at 8:30 p.m.", "Shots rang out at 2 a.m.", "other_clock"),
    ],
)
def test_numbers_agree_or_clash(find, one, other, signal):
    assert list(find("numbers", one, other)) == [signal]


def test_a_weekday_and_a_date_name_the_same_day(find):
    first = {"text": "The bridge fell on Monday.", "published": "2025-12-30"}
    second = {"text": "The bridge fell on Dec. 29.", "published": "2026-01-01"}
    assert find("time", first, second)["events_apart"].value == 0


def test_the_day_of_publication_is_not_counted_again_as_the_event_s(find):
    first = {"text": "The bridge fell on Monday.", "published": "2025-12-29"}
    second = {"text": "Divers searched the river on Wednesday.", "published": "2025-12-31"}
    assert list(find("time", first, second)) == ["published_apart"]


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


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("The flood killed at least five.", "The flood left 30 dead."),
        ("The flood left two dozen dead.", "The flood left 27 dead."),
        ("The tremor had a magnitude of 5.8.", "The tremor had a magnitude of 6.1."),
        ("Thieves took $2.3 million.", "Thieves took more than $2 million."),
        ("The barn cost about $40,000.", "The barn cost $46,000."),
        ("Ann Lee, 71, has died.", "Tom Rook, 71, has died."),
        ("Brantwick won 2-1.", "Skelmere won 2-1."),
    ],
)
def test_figures_that_develop_or_merely_coincide_say_nothing(find, one, other):
    assert find("numbers", one, other) == {}


@pytest.mark.parametrize(("first", "second", "signals"), [(3, 8, []), (8, 3, ["other_toll"])])
def test_a_toll_may_rise_with_time_but_not_fall(find, first, second, signals):
    early = {"text": f"The blast left {first} dead.", "published": "2026-05-04T08:00:00Z"}
    late = {"text": f"The blast left {second} dead.", "published": "2026-05-04T15:00:00Z"}
    assert list(find("numbers", early, late)) == list(find("numbers", late, early)) == signals


def test_a_place_and_a_day_are_each_counted_once(engine):
    decision = judge(
        engine,
        "A bakery opened in Rostock, Germany, on Tuesday.",
        "Police in Rostock, Germany, chased a horse on Tuesday.",
    )
    counted = [(row.rule, e.text) for row in decision.breakdown for e in row.evidence if row.score]
    counted = [(rule, text) for rule, text in counted if rule != "generalization"]
    for word, rule in (("Rostock", "places"), ("Tuesday", "time")):
        assert [name for name, text in counted if word == text] == [rule, rule]
    assert "Germany" not in [text for _, text in counted]


@pytest.mark.parametrize("name", ["Netflix", "SARS", "Vantrix Halden", "Martin Logistics"])
def test_no_kind_is_claimed_for_a_name_that_does_not_show_one(find, name):
    texts = f"Nobody expected {name} to spread so far.", f"A study of {name} came out."
    assert find("names", *texts)["same_names"].reason == f"Both name {name}"
    assert find("people", *texts) == find("organizations", *texts) == {}


@pytest.mark.parametrize(
    "text",
    [
        "An OB/GYN clinic closed.",
        "Brits are drinking less.",
        "Few in Congress agree.",
        "La Scala shut.",
    ],
)
def test_a_word_is_not_a_town_of_that_name(engine, text):
    places = pair_of(engine, text, text).seed.profile.places
    assert {mention.place.name for mention in places} <= {"United Kingdom"}


def test_half_a_surname_is_not_the_same_person(find):
    found = find("people", "Police charged Ann Moreno.", "Police charged Peter Moreno-Salcedo.")
    assert "same_people" not in found


def test_a_reason_names_only_what_both_texts_say(find):
    found = find("people", "The prize went to Ann Harcourt.", "Judges praised Ms Harcourt.")
    assert found["same_people"].reason == "Both name Harcourt"


@pytest.mark.parametrize("label", ["PAID", "Top stories", "7be1c0de-41aa-5c02-9d13-0f6a2b77e915"])
def test_a_label_that_is_no_subject_is_no_section(find, label):
    item = {"text": "A bridge fell.", "category": label}
    assert (
        find("category", item, item) == find("category", item, item | {"category": "Sport"}) == {}
    )


def test_without_a_rival_no_reason_speaks_of_one(engine):
    decision = judge(engine, "A bridge fell in the night.", "The old bridge has collapsed.")
    assert not any("other story" in row.reason for row in decision.breakdown)


def test_words_shared_early_on_count_apart_from_those_far_down(find):
    news = "Dredgers began clearing silt from the harbour mouth, and ferries were diverted. "
    filler = [
        " ".join(f"The {word}{a}{b} stayed." for a in "bcdfghjkl" for b in "aeiouybcdf") + " "
        for word in ("plum", "oak")
    ]
    early, late = (
        find("wording", news + filler[0], text) for text in (news + filler[1], filler[1] + news)
    )
    assert early["leads"].value > 2 * late["leads"].value
    assert early["overlap"].value == pytest.approx(late["overlap"].value, abs=0.1)
