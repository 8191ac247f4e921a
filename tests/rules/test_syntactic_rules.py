"""The rules `generalization`, `thicket` and `taxonomy`."""

from itertools import combinations

import pytest

from tests.news import ITEMS, record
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
    assert set(passive) == {"phrases", "same_roles"}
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
    assert found["speech"].reason == "Both report a warning from “engineer” about “dam leaked”"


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
        ("Save your tax return as a file with the extension 'txt'.", {"must_missing"}),
        ("Water the garden in the evening.", {"must_missing", "other_subject"}),
    ],
)
def test_an_answer_needs_every_node_that_the_question_has_on_its_path(engine, answer, signals):
    analyzer = Analyzer(engine.settings.models, Taxonomy.parse(TAX), KnownNames())
    question = "How do I get an extension of time for a late tax return?"
    assert set(findings(taxonomy, analyzer, question, answer, "comment")) == signals
