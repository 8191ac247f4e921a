"""Two headlines that are alike but for a name, in any order of words. It needs no parse."""

from collections.abc import Iterator
from itertools import product

from rapidfuzz import fuzz

from verifier.linguistics.sounds import sound_of
from verifier.linguistics.words import Span, terms
from verifier.model.mentions import Zone
from verifier.rule import Finding, Pair, Side, quoted
from verifier_rules._matching import is_absent_in_any_spelling

_FEWEST_SHARED_WORDS = 2
_LEAST_SHARE = 0.6
_SPELLING_VARIANT = 70


def look_alike(pair: Pair) -> Iterator[Finding]:
    sides = (pair.seed, pair.candidate), (pair.candidate, pair.seed)
    ours, theirs = (_own_names(*each) for each in sides)
    if not (ours and theirs) or _may_be_one(pair, ours, theirs):
        return
    rest = _other_words(pair.seed, ours), _other_words(pair.candidate, theirs)
    shared = len(rest[0] & rest[1])
    if (
        shared >= _FEWEST_SHARED_WORDS
        and (share := 2 * shared / sum(map(len, rest))) > _LEAST_SHARE
    ):
        fillers = f"{quoted(pair.seed, ours[:1])} in one and {quoted(pair.candidate, theirs[:1])}"
        reason = f"Much the same headline has {fillers} in the other"
        yield Finding("look_alike", share, reason, ours[:1], theirs[:1])


def _own_names(side: Side, other: Side) -> list[Span]:
    """The places and names of a headline that the other text has nowhere."""
    profile = side.profile
    places = [
        mention.span
        for mention in profile.places
        if mention.zone is Zone.HEADLINE
        and not any(mention.place.overlaps(m.place) for m in other.profile.places)
        and not other.rows.keys() >= set(terms(profile.in_english(mention.span)))
    ]
    names = (name for name in profile.names if name.zone is Zone.HEADLINE)
    return places + [n.span for n in names if is_absent_in_any_spelling(n, side, other)]


def _may_be_one(pair: Pair, ours: list[Span], theirs: list[Span]) -> bool:
    sounds = (
        [sound_of(side.profile.in_english(span)).spoken for span in spans]
        for side, spans in ((pair.seed, ours), (pair.candidate, theirs))
    )
    return any(fuzz.ratio(a, b) >= _SPELLING_VARIANT for a, b in product(*sounds))


def _other_words(side: Side, names: list[Span]) -> set[int]:
    table = side.profile.terms
    named = terms(" ".join(map(side.profile.in_english, names)))
    return set(table["key"][table["zone"] == Zone.HEADLINE].tolist()).difference(named)
