"""How alike a sentence embedding finds the two openings."""

from collections.abc import Iterator

from verifier.rule import FOR, Finding, Pair, Signal, rule

_RELATED = 0.45
_VERY_CLOSE = 0.7


@rule(similarity=Signal("for", _RELATED), stands_out=FOR, beats_rivals=FOR)
def meaning(pair: Pair) -> Iterator[Finding]:
    cosine = float(pair.seed.profile.embedding.astype(float) @ pair.candidate.profile.embedding)
    degree = "very close" if cosine > _VERY_CLOSE else "close" if cosine > _RELATED else "far apart"
    yield Finding("similarity", cosine, f"The openings are {degree} in meaning")

    over_crowd, over_rival = pair.margins(cosine, lambda side: side.by_meaning)
    degree = "closer" if over_crowd > 0 else "less close"
    yield Finding(
        "stands_out", over_crowd, f"They are {degree} in meaning than is usual on this topic"
    )
    who = "No other story" if over_rival > 0 else "Another story"
    yield Finding("beats_rivals", over_rival, f"{who} is likely to be closer in meaning")
