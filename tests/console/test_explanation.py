from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verifier.console.explanation import marked_fields, waterfall
from verifier.model.decision import Decision, Evidence, Outcome, Override, Row
from verifier.model.item import Item, Kind
from verifier.scoring.sentence import sentence

SAME_PLACE = Row("places", "same", 1, 2.0, "Both are set in Leeds")
OTHER_TOLL = Row("numbers", "toll", 1, -1.0, "The tolls differ")


def decision(*rows):
    rows = Row("prior", "image", None, -0.5, "Where every image starts"), *rows
    score = sum(row.score for row in rows)
    outcome = Outcome.PASSED if score >= 0 else Outcome.FAILED
    return Decision("id", "a", "b", Kind.IMAGE, outcome, score, 0, 0.5, None, "test", rows)


@pytest.mark.parametrize(
    ("made", "said"),
    [
        (decision(OTHER_TOLL, SAME_PLACE), "Both are set in Leeds, although the tolls differ."),
        (decision(OTHER_TOLL), "The tolls differ."),
        (decision(SAME_PLACE, Row("places", "missing", 1, -0.4, "No")), "Both are set in Leeds."),
        (decision(Row("nouns", "rare", 0, 0, "No nouns")), "They share too little."),
        (decision(SAME_PLACE).unquoted(), "It was judged on text that has since changed."),
        (decision().overridden(Override.CONFIRMED), "An editor decided that they belong together."),
    ],
)
def test_the_sentence_gives_the_weightiest_reasons(made, said):
    assert sentence(made) == said


@settings(derandomize=True, max_examples=60)
@given(st.lists(st.integers(-50, 50), max_size=20))
def test_a_waterfall_draws_every_row_once_and_each_bar_starts_where_the_last_ended(scores):
    falls = waterfall(
        decision(*(Row(f"rule{n % 5}", "s", 1, x / 10, "why") for n, x in enumerate(scores)))
    )
    steps, lines = [falls.prior, *falls.rules], [*(s.line for s in falls.rules), *falls.silent]
    assert sorted(number for line in lines for number in line.rows) == list(
        range(1, len(scores) + 1)
    )
    assert len(lines) == min(len(scores), 5)
    ends = [(s.left, s.left + s.width)[:: 1 if s.line.score >= 0 else -1] for s in steps]
    for (_, end), (start, _) in pairwise([*ends, (falls.end, None)]):
        assert start == pytest.approx(end, abs=0.02)


@settings(derandomize=True, max_examples=60)
@given(st.text(min_size=1, max_size=30), st.lists(st.tuples(*[st.integers(0, 30)] * 2), max_size=5))
def test_marks_cover_exactly_their_evidence_however_it_overlaps(text, spans):
    spans = [sorted(min(edge, len(text)) for edge in span) for span in spans]
    rows = [Row("r", "s", 1, 1, "", (Evidence("seed", "text", a, b, text[a:b]),)) for a, b in spans]
    pieces = marked_fields(Item(id="a", text=text), "seed", rows)["text"]
    assert "".join(piece.text for piece in pieces) == text
    for number, (start, end) in enumerate(spans):
        assert "".join(piece.text for piece in pieces if number in piece.rows) == text[start:end]


def test_a_long_text_is_cut_down_to_its_evidence():
    text = f"{'word ' * 20_000}Leeds{' word' * 20_000}"
    row = Row("r", "s", 1, 1, "", (Evidence("seed", "text", 100_000, 100_005, "Leeds"),))
    shown = "".join(p.text for p in marked_fields(Item(id="a", text=text), "seed", [row])["text"])
    assert "word Leeds word" in shown and len(shown) < 3000
