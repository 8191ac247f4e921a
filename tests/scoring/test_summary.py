import pytest
from rich.console import Console

from tests.news import ITEMS, judge
from verifier.commands.display.waterfall import waterfall
from verifier.scoring.chain import probability
from verifier.scoring.summary import by_rule, percent


@pytest.fixture(scope="module")
def decision(engine):
    text = ITEMS["fire-leeds-1"].text
    return judge(engine, text[:300], text[:200])


def shown(drawing):
    console = Console(width=250)
    with console.capture() as captured:
        console.print(drawing)
    return captured.get()


def test_there_is_one_line_a_rule_strongest_first_and_they_add_up(decision):
    lines = by_rule(decision)
    strengths = [abs(line.score) for line in lines]
    assert strengths == sorted(strengths, reverse=True)
    assert sorted(line.rule for line in lines) == sorted({r.rule for r in decision.breakdown[1:]})
    total = decision.breakdown[0].score + sum(line.score for line in lines)
    assert total == pytest.approx(decision.score)


def test_signals_and_parts_of_speech_wait_for_the_second_level(decision):
    closed, opened = shown(waterfall(decision)), shown(waterfall(decision, signals=True))
    for detail in ("beats_rivals", "NN-"):
        assert detail in opened and detail not in closed


@pytest.mark.parametrize(("score", "said"), [(40, "over 99%"), (0, "50%"), (-40, "under 1%")])
def test_no_probability_is_certain(score, said):
    assert probability(score) < 1
    assert percent(probability(score)) == said
