"""What a pair is worth where one of the two is not in English, and is read through its gloss."""

from collections.abc import Iterator

from verifier.linguistics.language_names import language_name
from verifier.rule import FOR, Finding, Pair, Signal, rule
from verifier_rules._look_alike import look_alike
from verifier_rules.meaning import RELATED, how_close
from verifier_rules.wording import shared_words

_HANDICAP = Signal("against", knots=(0, 1), reach=3)


@rule(
    within=_HANDICAP,
    across=_HANDICAP,
    meaning=Signal("for", RELATED),
    wording=FOR,
    headlines=FOR,
    look_alike=Signal("against", knots=(0.6, 0.7, 0.8, 0.9, 1), reach=6, tells_look_alikes=True),
)
def languages(pair: Pair) -> Iterator[Finding]:
    if pair.is_in_english:
        return
    ours, theirs = (language_name(side.profile.language) for side in (pair.seed, pair.candidate))
    unparsed = "so fewer rules can vouch for a match"
    if pair.is_across_languages:
        yield Finding("across", 1.0, f"One is in {ours}, the other in {theirs}, {unparsed}")
    else:
        yield Finding("within", 1.0, f"Both are in {ours}, {unparsed}")
    yield Finding("meaning", pair.likeness.meaning, how_close(pair.likeness.meaning))
    yield shared_words("wording", pair)
    if share := pair.headline_words:
        yield Finding("headlines", share, f"{share:.0%} of the headlines' key words recur")
    yield from look_alike(pair)
