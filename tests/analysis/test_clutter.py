"""What publishers put around the news is not read."""

import pytest

from tests.news import record
from verifier.analysis.furniture import Furniture
from verifier.analysis.page import lay_out

TITLE = "Mill owner fined over river spill"
TEXT = "A court fined the owner of a paper mill on Friday."


def item(**fields):
    return record({"id": "a", "source": "Daily", "title": TITLE, "text": TEXT} | fields).item


def read(item, furniture=()):
    return " ".join(lay_out(item, furniture).text.split())


@pytest.mark.parametrize(
    "title",
    [
        "{} - The Wexley Argus",
        "{} — Argus",
        "{} | Wexley Argus, Wexley",
        "Opinion | {} - Wexley Argus",
        "EXCLUSIVE: {}",
        "{} – video",
    ],
)
def test_a_title_loses_its_labels_and_its_outlet(title):
    assert read(item(title=title.format(TITLE))) == f"{TITLE} {TEXT}"


@pytest.mark.parametrize(
    "text",
    [
        "March 6, 2026 4:15 PM {}",
        "Updated 6 March 2026\n{}",
        "By Ann Lee and Tom Rook\n{}",
        "{} Continue reading...",
        "{} The post Mill owner fined appeared first on Wexley Argus.",
        "{}\n\nRelated articles\n\nOtters return to the river\n\nMayor opens a school",
        "READ MORE: Otters return to the river\n{}",
        "This site uses cookies to count its visitors.\n{}",
        f"{TITLE}\n{{}}",
    ],
)
def test_a_text_loses_what_is_not_its_news(text):
    assert read(item(text=text.format(TEXT))) == f"{TITLE} {TEXT}"


@pytest.mark.parametrize(
    "fields",
    [
        {"title": "Mill owner fined - and says he will appeal"},
        {"title": "Live music returns to the mill"},
        {"text": "March 6, 2026 was the day that the mill closed."},
        {"text": "By Friday the river had cleared."},
        {"text": "Related charges were dropped.\nThe mill stays shut"},
    ],
)
def test_news_that_only_resembles_clutter_stays(fields):
    kept = item(**fields)
    assert read(kept) == " ".join(f"{kept.title} {kept.text}".split())


def test_an_aggregator_s_description_is_no_text():
    digest = f"{TITLE} Wexley Argus\n\nRiver spill costs mill dear Skelmere Bugle"
    assert read(item(title=f"{TITLE} - Wexley Argus", text=digest)) == TITLE


def test_a_text_that_ignores_its_headline_is_furniture_from_its_second_appearance():
    appeal = "Good journalism costs money, and readers like you keep ours going."
    furniture = Furniture()
    furniture.observe(item(id="first", title="Otters return to the Eden", text=appeal))
    furniture.observe(second := item(text=appeal))
    assert read(second, furniture.within(second)) == TITLE


def test_the_title_of_a_series_is_furniture():
    furniture = Furniture()
    for text in ("Otters are back.", "A school has opened.", TEXT):
        furniture.observe(latest := item(id=text, title="Around the valley", text=text))
    assert read(latest, furniture.within(latest)) == TEXT


@pytest.mark.parametrize("between", ["\n", " | ", " › "])
def test_a_pages_menus_are_not_read(between):
    menu, body = between.join(["Home", "World news", "Sport", "Arts and books"]), f"{TEXT} " * 10
    assert read(item(text=f"{body}\n{menu}\n{body}")) == " ".join([TITLE, *[TEXT] * 20])
