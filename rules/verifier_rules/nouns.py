"""Nouns and noun phrases of one lead that the other item uses too."""

from collections.abc import Iterator

from verifier.rule import FOR, Finding, Pair, quoted, rule

_INFREQUENT = 0.5
_SHOWN = 4


@rule(infrequent=FOR, frequent=FOR, phrases=FOR)
def nouns(pair: Pair) -> Iterator[Finding]:
    seed, candidate = pair.seed, pair.candidate
    keys = (seed.profile.nouns | candidate.profile.nouns) & seed.rows.keys() & candidate.rows.keys()
    shared = sorted(((float(seed.rarity.item(seed.rows[key])), key) for key in keys), reverse=True)
    if not shared:
        yield Finding("infrequent", 0.0, "They share no nouns")
        return
    infrequent = [noun for noun in shared if noun[0] >= _INFREQUENT]
    for signal, found in (("infrequent", infrequent), ("frequent", shared[len(infrequent) :])):
        if found:
            ours = [seed.span_at(seed.rows[key]) for _, key in found[:_SHOWN]]
            theirs = [candidate.span_at(candidate.rows[key]) for _, key in found[:_SHOWN]]
            reason = f"Both use the {signal} noun{'s' * (len(found) > 1)} {quoted(seed, ours)}"
            yield Finding(signal, sum(rarity for rarity, _ in found), reason, ours, theirs)

    our_phrases, their_phrases = seed.profile.noun_phrases, candidate.profile.noun_phrases
    if phrases := sorted(our_phrases.keys() & their_phrases.keys()):
        ours = [our_phrases[phrase] for phrase in phrases[:_SHOWN]]
        theirs = [their_phrases[phrase] for phrase in phrases[:_SHOWN]]
        strength = sum(max(map(seed.rarity_of, phrase)) for phrase in phrases)
        yield Finding(
            "phrases", strength, f"Both leads speak of {quoted(seed, ours)}", ours, theirs
        )
