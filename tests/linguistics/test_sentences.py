import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verifier.linguistics.sentences import split_sentences


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("en", ["Lt. Ann Lee met Prof. J. Tarn in the U.S. on Monday.", "“It is over.”", "Why?"]),
        ("en", ['He said: "We won. We did it."']),
        ("de", ["Der 1. FC Köln kam am 3. Oktober.", "Er blieb."]),
        ("fr", ["M. Tarn est arrivé.", "Il a parlé."]),
        ("pl", ["Urodził się w 1950 r. w Łodzi.", "Był tam."]),
        ("hi", ["दिल्ली में बारिश हुई।", "लोग घर में रहे।"]),
        ("zh", ["今天下雨。", "明天晴！"]),
    ],
)
def test_sentences_are_whole(language, sentences):
    assert split_sentences(" ".join(sentences), language) == sentences


@settings(derandomize=True, max_examples=500)
@given(st.text("aA1 .!“”(\n\xa0\u2028。É", max_size=20), st.sampled_from(["en", "pt", "zh", "xx"]))
def test_no_character_is_lost_or_doubled(text, language):
    assert "".join("".join(split_sentences(text, language)).split()) == "".join(text.split())
