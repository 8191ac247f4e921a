"""Nouns and noun phrases of one lead that the other item uses too."""

from collections.abc import Iterator

from verifier.linguistics.words import Span
from verifier.rule import FOR, Finding, Pair, Side, quoted, rule

_INFREQUENT = 0.5
_SHOWN = 4


@rule(infrequent=FOR, frequent=FOR, phrases=FOR)
def nouns(pair: Pair) -> Iterator[Finding]:
    seed, candidate = pair.seed, pair.candidate
    shared: dict[tuple[Span, Span], float] = {}
    for noun in sorted(_nouns(seed) | _nouns(candidate)):
        if (ours := seed.find(noun)) and (theirs := candidate.find(noun)):
            shared[ours, theirs] = seed.rarity_of(noun)
    rarest_first = sorted(shared, key=lambda spans: -shared[spans])
    infrequent = [spans for spans in rarest_first if shared[spans] >= _INFREQUENT]
    for signal, found in (
        ("infrequent", infrequent),
        ("frequent", rarest_first[len(infrequent) :]),
    ):
        if found:
            ours_shown, theirs_shown = zip(*found[:_SHOWN], strict=True)
            reason = (
                f"Both use the {signal} noun{'s' * (len(found) > 1)} {quoted(seed, ours_shown)}"
            )
            yield Finding(
                signal, sum(map(shared.__getitem__, found)), reason, ours_shown, theirs_shown
            )
    if not shared:
        yield Finding("infrequent", 0.0, "They share no nouns")
        return

    our_phrases, their_phrases = _phrases(seed), _phrases(candidate)
    if phrases := sorted(our_phrases.keys() & their_phrases.keys()):
        spans = [our_phrases[phrase] for phrase in phrases[:_SHOWN]]
        strength = sum(max(map(seed.rarity_of, phrase)) for phrase in phrases)
        reason = f"Both leads speak of {quoted(seed, spans)}"
        yield Finding(
            "phrases", strength, reason, spans, [their_phrases[p] for p in phrases[:_SHOWN]]
        )


def _nouns(side: Side) -> set[str]:
    return {token.lemma for token in side.profile.tokens if token.tag.startswith("NN")}


def _phrases(side: Side) -> dict[tuple[str, str], Span]:
    tokens = side.profile.tokens
    return {
        (token.lemma, tokens[token.head].lemma): (token.start, tokens[token.head].end)
        for index, token in enumerate(tokens)
        if token.relation in ("compound", "amod") and 0 < token.head - index <= 2
    }
