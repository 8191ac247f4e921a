"""Ambiguous nouns that both leads use: a river bank is not a savings bank."""

from collections.abc import Iterator

from verifier.linguistics.word_sense import WordSense
from verifier.model.profile import Profile
from verifier.rule import Finding, Pair, Signal, rule

_SHOWN = 3


@rule(
    same_sense=Signal("for", kin="nouns.frequent"),
    other_sense=Signal("against", kin="people.other_lead"),
)
def senses(pair: Pair) -> Iterator[Finding]:
    """Yields nothing until a portal has activated senses of its own."""
    theirs = {use.word: use for use in _nouns(pair.candidate.profile)}
    shared = [(use, theirs[use.word]) for use in _nouns(pair.seed.profile) if use.word in theirs]
    shared.sort(key=lambda uses: (-pair.seed.rarity_of(uses[0].word), uses[0].word))
    same = [(a, b) for a, b in shared if a.concept == b.concept]
    other = [(a, b) for a, b in shared if a.concept in b.ruled_out and b.concept in a.ruled_out]
    if same:
        reason = f"Both use “{same[0][0].word}” in the sense of “{same[0][0].gloss}”"
        yield _finding("same_sense", reason, same, pair)
    if other:
        a, b = other[0]
        reason = f"“{a.word}” goes with “{a.gloss}” in one, and with “{b.gloss}” in the other"
        yield _finding("other_sense", reason, other, pair)


def _nouns(profile: Profile) -> list[WordSense]:
    if not profile.senses:
        return []
    starts = {token.start for token in profile.tokens if token.tag in ("NN", "NNS")}
    return [use for use in profile.senses if use.span[0] in starts]


def _finding(
    signal: str, reason: str, uses: list[tuple[WordSense, WordSense]], pair: Pair
) -> Finding:
    """The rarest word sets the value, since one context decides the senses of all the words."""
    ours, theirs = zip(*((a.span, b.span) for a, b in uses[:_SHOWN]), strict=True)
    return Finding(signal, pair.seed.rarity_of(uses[0][0].word), reason, ours, theirs)
