"""Nouns of one lead that the other item uses too."""

from collections.abc import Iterator

from verifier.rule import FOR, Finding, Pair, quoted, rule

_INFREQUENT = 0.5
_SHOWN = 4


@rule(infrequent=FOR, frequent=FOR)
def nouns(pair: Pair) -> Iterator[Finding]:
    if not pair.is_in_english:
        return
    seed, candidate = pair.seed, pair.candidate
    keys = (seed.profile.nouns | candidate.profile.nouns) & seed.rows.keys() & candidate.rows.keys()
    keys -= seed.profile.setting_terms | candidate.profile.setting_terms
    shared = sorted(((float(seed.rarity.item(seed.rows[key])), key) for key in keys), reverse=True)
    if not shared:
        yield Finding("infrequent", 0.0, "They share no nouns, places and days aside")
        return
    infrequent = [noun for noun in shared if noun[0] >= _INFREQUENT]
    for signal, found in (("infrequent", infrequent), ("frequent", shared[len(infrequent) :])):
        if found:
            ours = [seed.span_at(seed.rows[key]) for _, key in found[:_SHOWN]]
            theirs = [candidate.span_at(candidate.rows[key]) for _, key in found[:_SHOWN]]
            reason = f"Both use the {signal} noun{'s' * (len(found) > 1)} {quoted(seed, ours)}"
            yield Finding(signal, sum(rarity for rarity, _ in found), reason, ours, theirs)
