"""How alike a sentence embedding finds the two openings."""

from collections.abc import Iterator

from verifier.rule import Finding, Pair, Signal, rule

RELATED = 0.45
_VERY_CLOSE = 0.7


@rule(
    similarity=Signal("for", RELATED, reach=3),
    beats_rivals=Signal("for", reach=2, heeds_others=True),
)
def meaning(pair: Pair) -> Iterator[Finding]:
    cosine = pair.likeness.meaning
    yield Finding("similarity", cosine, how_close(cosine))

    margin = cosine - pair.rival.likeness.meaning
    reason = "They are closer in meaning" if margin > 0 else "They are further apart in meaning"
    than = "the nearest other story is" if pair.rival.exists else "near misses usually are"
    yield Finding("beats_rivals", margin, f"{reason} than {than}")


def how_close(cosine: float) -> str:
    degree = "very close" if cosine > _VERY_CLOSE else "close" if cosine > RELATED else "far apart"
    return f"The openings are {degree} in meaning"
