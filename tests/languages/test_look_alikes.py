"""One threshold means the same: what fails in English fails in any pair of languages."""

import pytest

from tests.news import judge


def decide(engine, *headlines):
    items = (
        dict(zip(("language", "title"), each.split(" ", 1), strict=True)) for each in headlines
    )
    return judge(engine, *items)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("en Three dead in fire in Leeds", "de Drei Tote bei Brand in Mailand"),
        ("en Three dead in fire in Leeds", "fr Trois morts dans un incendie à Londres"),
        ("en Three dead in fire in Leeds", "it Tre morti in un incendio a Parigi"),
        ("en Three dead in fire in Leeds", "pt Três mortos em incêndio em Lisboa"),
        ("fr Nokia supprime 500 emplois en Europe", "fr Siemens supprime 500 emplois en Europe"),
        ("uk Вибух газу у Львові: 4 загиблих", "uk Вибух газу в Мюнхені: 12 загиблих"),
        ("nl Doden bij gasexplosie in Utrecht", "nl Doden bij gasexplosie in München"),
        ("ja 札幌でガス爆発、4人死亡", "ja ミュンヘンでガス爆発、12人死亡"),
    ],
)
def test_the_same_headline_about_another_city_or_firm_fails(engine, one, other):
    decision = decide(engine, one, other)
    assert not decision.passed
    (row,) = (
        row for row in decision.breakdown if (row.rule, row.signal) == ("languages", "look_alike")
    )
    assert {evidence.side for evidence in row.evidence} == {"seed", "candidate"}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("en Three dead in fire in Seville", "es Tres muertos en un incendio en Sevilla"),
        ("en Three dead in fire in Geneva", "de Drei Tote bei Brand in Genf"),
        ("en Three dead in fire in Cologne", "de Drei Tote bei Brand in Köln"),
        ("en Three dead in fire in Paris", "it Tre morti in un incendio a Parigi"),
        ("en Zelensky opens port in Odesa", "de Selenskyj eröffnet Hafen in Odessa"),
        ("en Zelensky meets Macron in Paris", "ru Зеленский встретился с Макроном в Париже"),
    ],
)
def test_one_city_or_person_under_two_names_passes(engine, one, other):
    decision = decide(engine, one, other)
    assert decision.passed
    assert any(row.signal == "same_city" and row.value for row in decision.breakdown)
    assert not any("Only one" in row.reason for row in decision.breakdown)
