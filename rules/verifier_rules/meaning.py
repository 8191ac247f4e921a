"""How alike a sentence embedding finds the two openings."""

from collections.abc import Iterator

from verifier.rule import FOR, Finding, Pair, Signal, rule

_RELATED = 0.45
_VERY_CLOSE = 0.7


@rule(similarity=Signal("for", _RELATED), stands_out=FOR)
def meaning(pair: Pair) -> Iterator[Finding]:
    cosine = float(pair.seed.profile.embedding.astype(float) @ pair.candidate.profile.embedding)
    degree = "very close" if cosine > _VERY_CLOSE else "close" if cosine > _RELATED else "far apart"
    yield Finding("similarity", cosine, f"The openings are {degree} in meaning")
    margin = cosine - sum(side.crowd_meaning for side, _ in pair.directions) / len(pair.directions)
    degree = "closer" if margin > 0 else "no closer"
    yield Finding(
        "stands_out", margin, f"They are {degree} in meaning than similar items usually are"
    )
