"""What a pair is worth where one of the two is not in English, and is read through its gloss."""

from collections.abc import Iterator

from verifier.linguistics.language_names import language_name
from verifier.rule import FOR, Finding, Pair, Signal, rule
from verifier_rules._look_alike import look_alike

_EITHER_WAY = Signal("either", knots=(0, 1))


@rule(
    within=_EITHER_WAY,
    across=_EITHER_WAY,
    meaning=Signal("for", 0.45),
    wording=FOR,
    headlines=FOR,
    look_alike=Signal("against", knots=(0.6, 0.7, 0.8, 0.9, 1), reach=6, tells_look_alikes=True),
)
def languages(pair: Pair) -> Iterator[Finding]:
    if pair.is_in_english:
        return
    ours, theirs = (language_name(side.profile.language) for side in (pair.seed, pair.candidate))
    if pair.is_across_languages:
        yield Finding("across", 1.0, f"One is in {ours}, the other in {theirs}")
    else:
        yield Finding("within", 1.0, f"Both are in {ours}")
    reason = "Outside English, their likeness in {} counts for more"
    yield Finding("meaning", pair.likeness.meaning, reason.format("meaning"))
    yield Finding("wording", pair.wording_without_setting, reason.format("wording"))
    if share := pair.headline_words:
        yield Finding("headlines", share, reason.format("the headlines' key words"))
    yield from look_alike(pair)
