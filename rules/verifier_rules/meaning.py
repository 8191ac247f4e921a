"""How alike a sentence embedding finds the two openings."""

from collections.abc import Iterator

from verifier.rule import FOR, Finding, Pair, Signal, rule

_RELATED = 0.45
_VERY_CLOSE = 0.7


@rule(similarity=Signal("for", _RELATED), beats_rivals=FOR)
def meaning(pair: Pair) -> Iterator[Finding]:
    cosine = pair.likeness.meaning
    degree = "very close" if cosine > _VERY_CLOSE else "close" if cosine > _RELATED else "far apart"
    yield Finding("similarity", cosine, f"The openings are {degree} in meaning")

    margin = cosine - pair.rival.likeness.meaning
    reason = "They are closer in meaning" if margin > 0 else "They are further apart in meaning"
    than = "the nearest other story is" if pair.rival.exists else "near misses usually are"
    yield Finding("beats_rivals", margin, f"{reason} than {than}")
