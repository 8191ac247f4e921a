"""The rules `generalization`, `thicket` and `taxonomy`."""

from itertools import combinations

import pytest

from tests.news import ITEMS, judge, record
from verifier.analysis.analyzer import Analyzer
from verifier.analysis.knowledge.known_names import KnownNames
from verifier.analysis.knowledge.taxonomy import Taxonomy
from verifier.retrieval.collection import Collection
from verifier_rules.generalization import generalization
from verifier_rules.taxonomy import taxonomy
from verifier_rules.thicket import thicket

TAX = """
format = 1
[nodes]
"tax" = ["tax"]
"tax > file return" = ["tax return", "file a return"]
"tax > file return > extension of time" = ["extension of time"]
"tax > deduct" = ["deduct"]
"gardening" = ["garden"]
"""


def findings(rule, analyzer, seed, candidate, kind="article"):
    items = {"id": "a", "text": seed}, {"id": "b", "text": candidate, "kind": kind}
    pair = Collection(map(record, items), analyzer).pair("a", "b")
    return {finding.signal: finding for finding in rule.measure(pair)}


def test_roles_agree_across_voices_and_clash_when_swapped(engine):
    passive, swapped = (
        findings(generalization, engine.analyzer, "Police shot a man.", other)
        for other in ("A man was shot by police.", "A man shot police.")
    )
    assert set(passive) == {"phrases"}
    assert set(swapped) == {"phrases", "swapped_roles"}
    assert passive["phrases"].value > swapped["phrases"].value


def test_the_thicket_rule_words_its_reasons(engine):
    found = findings(
        thicket,
        engine.analyzer,
        "An engineer warned that the dam leaked. She closed the road because of the flood.",
        "An engineer closed the road because of a flood. The dam leaked, she warned.",
    )
    assert found["deeds"].reason == "Both tell of “engineer … closed the road because of the flood”"
    assert found["rhetoric"].reason.endswith("closed the road” because of “flood”")


def test_the_thicket_rule_is_silent_on_strangers(engine):
    assert findings(thicket, engine.analyzer, "The dam leaked badly.", "A nurse won gold.") == {}


@pytest.mark.parametrize("rule", [generalization, thicket, taxonomy])
def test_two_articles_score_the_same_either_way_round(engine, rule):
    articles = [key for key, item in ITEMS.items() if item.kind == "article"]
    collection = Collection(map(record, articles), engine.analyzer)
    values = [
        [
            {f.signal: f.value for f in rule.measure(collection.pair(*way))}
            for way in (ids, ids[::-1])
        ]
        for ids in combinations(articles, 2)
    ]
    assert all(one == pytest.approx(other) for one, other in values)
    assert any(any(one.values()) for one, _ in values)


@pytest.mark.parametrize(
    ("answer", "signals"),
    [
        ("Send in form 77 for an extension of time on your tax return.", {"must"}),
        ("Save your tax return as a file with the extension 'txt'.", set()),
        ("Water the garden in the evening.", {"other_subject"}),
    ],
)
def test_an_answer_needs_every_node_that_the_question_has_on_its_path(engine, answer, signals):
    analyzer = Analyzer(engine.settings.models, Taxonomy.parse(TAX), KnownNames())
    question = "How do I get an extension of time for a late tax return?"
    found = findings(taxonomy, analyzer, question, answer, "comment")
    assert {signal for signal, finding in found.items() if finding.value} == signals


@pytest.mark.parametrize(
    ("wording", "one", "other"),
    [
        ("{} cuts 300 jobs as orders for turbines dry up", "Brantwick", "Skelmere"),
        ("{} reports its highest daily count of measles cases", "Peru", "Kenya"),
        ("Your stars for {}: what the planets have in store", "June 8", "June 9"),
        ("Racing tips and the full card for {}", "Monday", "Tuesday"),
        ("Hints and answers for {} of the word game", "puzzle 212", "puzzle 213"),
        ("Hosts win the {} world title in a tense final", "cricket", "netball"),
    ],
)
def test_what_a_template_s_wildcard_replaced_parts_two_events(engine, wording, one, other):
    decision = judge(engine, *({"title": wording.format(filler)} for filler in (one, other)))
    (row,) = (row for row in decision.breakdown if row.signal == "template")
    assert row.evidence[0].text in one and row.evidence[1].text in other
    assert not decision.passed


@pytest.mark.parametrize(
    ("wording", "one", "other"),
    [
        ("Drones hit a power station in {} overnight", "Kiev", "Kyiv"),
        ("Drones hit a power station in {} overnight", "Ukraine", "Kyiv"),
        ("{} bans the sale of vapes to children", "NZ", "New Zealand"),
        ("President {} sacks his defence minister", "Zelensky", "Zelenskyy"),
        ("Ferry death toll rises to {} as divers search the wreck", "41", "58"),
    ],
)
def test_another_form_of_a_name_or_a_newer_figure_does_not(engine, wording, one, other):
    decision = judge(engine, *({"title": wording.format(filler)} for filler in (one, other)))
    assert "template" not in [row.signal for row in decision.breakdown]
    assert decision.passed


def test_the_taxonomy_parts_two_sports(engine):
    found = findings(taxonomy, engine.analyzer, "A cricket final ended.", "Netball gets a coach.")
    assert found["other_branch"].reason.endswith("one is about cricket, the other about netball")
