import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.news import ITEMS
from verifier.linguistics.generalization import generalize, notation


@pytest.fixture(scope="module")
def shared(engine):
    return lambda a, b: generalize(engine.analyzer.parse(a), engine.analyzer.parse(b))


def contents(found):
    return {" ".join(phrase.content) for phrase in found}


def score(found):
    return sum(phrase.score for phrase in found)


def test_a_word_out_of_order_joins_no_phrase(shared):
    found = shared(
        "To rent electric bikes today, on Friday",
        "Electric bikes were a cheap rent today, last Friday of the season",
    )
    assert contents(found) == {"electric bike", "today friday"}


def test_other_words_of_one_part_of_speech_become_wildcards(shared):
    a, b = "Crews found three dead birds.", "Walkers saw five dead birds."
    assert notation(shared(a, b), a, b) == "np [CD-* JJ-dead NNS-birds]"


@pytest.mark.parametrize(
    ("a", "b", "phrase"),
    [
        ("Police arrested a man.", "A man was arrested by police.", "police arrest man"),
        ("Police arrested a man.", "Man arrested by police", "police arrest man"),
        ("The mayor of Leeds resigned.", "The Leeds mayor resigned.", "leeds mayor"),
        ("Ann Lee, the mayor, resigned.", "They thanked Mayor Ann Lee.", "mayor ann lee"),
    ],
)
def test_equivalent_wordings_match(shared, a, b, phrase):
    assert phrase in contents(shared(a, b))


def test_the_passive_is_nearer_than_swapped_roles(shared):
    passive = shared("police shot a man", "a man was shot by police")
    assert score(passive) > score(shared("police shot a man", "a man shot police"))


def test_a_prefix_is_not_the_word(shared):
    assert shared("A red car.", "A blue carpet.") == []


TEXTS = st.sampled_from(sorted(item.text for item in ITEMS.values() if item.text))


@settings(max_examples=25, derandomize=True, deadline=None)
@given(TEXTS, TEXTS)
def test_results_are_symmetric_and_least_general(shared, a, b):
    found = shared(a, b)
    assert [phrase.mirrored() for phrase in shared(b, a)] == found or a == b
    words = [set(phrase.content) for phrase in found]
    assert all(sum(one <= other for other in words) == 1 for one in words)
