"""What the rules about names have in common."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from verifier.linguistics.sounds import is_untranslated, sound_of
from verifier.linguistics.words import Span, fold, term
from verifier.model.mentions import Name, Topic, Zone
from verifier.rule import Finding, Pair, Side, listed

PROMINENCE = {Zone.HEADLINE: 1.0, Zone.LEAD: 0.8, Zone.BODY: 0.4}
_SHOWN = 3
_LATIN_LETTER = re.compile("[A-Za-z0-9]")


class Match(NamedTuple):
    strength: float
    seed: Span
    candidate: Span


class Found(NamedTuple):
    """Where the other text has a name, and how rare the words are that the two forms share."""

    span: Span
    zone: Zone
    rarity: float


def agreement(signal: str, wording: str, pair: Pair, matches: Iterable[Match]) -> Iterable[Finding]:
    """One finding for all matches. Names come in clusters, so each further one counts less."""
    strongest = sorted(matches, reverse=True)
    if not strongest:
        return ()
    value = sum(match.strength / rank for rank, match in enumerate(strongest, 1))
    _, ours, theirs = zip(*strongest[:_SHOWN], strict=True)
    names = (common_form(pair, *spans) for spans in zip(ours, theirs, strict=True))
    return (Finding(signal, value, f"{wording} {listed(names)}", ours, theirs),)


def common_form(pair: Pair, ours: Span, theirs: Span) -> str:
    """The shorter is the one that both texts vouch for. Two languages' spellings are both given."""
    forms = [legible(pair.seed, ours), legible(pair.candidate, theirs)]
    shorter, longer = sorted((f.removesuffix("’s").removesuffix("'s") for f in forms), key=len)
    is_one_spelling = not pair.is_across_languages or fold(shorter) in fold(longer)
    return shorter if is_one_spelling else " / ".join(forms)


def legible(side: Side, span: Span) -> str:
    """As it is written and, if that is in another script, in Latin letters too."""
    written, english = side.profile.quote(span), side.profile.in_english(span)
    is_enough = not side.profile.gloss or _LATIN_LETTER.search(written)
    return written if is_enough or is_untranslated(english, written) else f"{written} ({english})"


def match_names(
    pair: Pair,
    names: Callable[[Side], Sequence[Name]],
    find: Callable[[Name, Side], Found | None],
) -> tuple[list[Match], dict[Side, list[Name]]]:
    """The names that both sides have, and each side's names that the other lacks."""
    strengths: dict[tuple[Span, Span], float] = {}
    lacking: dict[Side, list[Name]] = {pair.seed: [], pair.candidate: []}
    for side, other in ((pair.seed, pair.candidate), (pair.candidate, pair.seed)):
        for name in names(side):
            if not (found := find(name, other) or _by_sound(name, side, other, names)):
                lacking[side].append(name)
                continue
            span, zone, rare = found
            spans = (name.span, span) if side is pair.seed else (span, name.span)
            strength = (
                min(rare, rarity(name, side)) ** 2 * (PROMINENCE[name.zone] + PROMINENCE[zone]) / 2
            )
            strengths[spans] = max(strength, strengths.get(spans, 0))
    return [Match(strength, *spans) for spans, strength in strengths.items()], lacking


def rarity(name: Name, side: Side) -> float:
    return max(map(side.rarity_at, name.terms), default=0.0)


def by_initials(name: Name, other: Side, among: Sequence[Name]) -> Found | None:
    """An acronym for the name, or the name for an acronym."""
    for form in name.aliases:
        for theirs in other.profile.names_by_form.get(form, ()):
            is_acronym = min(len(theirs.words), len(name.words)) == 1
            if (theirs.words == name.words or (is_acronym and len(form) > 2)) and theirs in among:
                return Found(theirs.span, theirs.zone, 1.0)
    return None


def by_words(name: Name, other: Side, among: Sequence[Name]) -> Found | None:
    """A longer or shorter form of the name, or its words where they were not taken for a name."""
    if not (shared := name.terms & other.rows.keys()):
        return None
    rarest = max(shared, key=lambda key: (other.rarity_at(key), key))
    if rarest not in other.profile.names_by_term:
        span = other.span_at(other.rows[rarest])
        is_written = shared == name.terms and other.profile.in_english(span)[:1].isupper()
        is_free = rarest not in other.profile.place_terms
        return Found(span, Zone.BODY, 1.0) if is_written and is_free else None
    for theirs in other.profile.names_by_term[rarest]:
        if (theirs.terms <= name.terms or name.terms <= theirs.terms) and theirs in among:
            return Found(theirs.span, theirs.zone, other.rarity_at(rarest))
    return None


def _by_sound(
    name: Name, side: Side, other: Side, names: Callable[[Side], Sequence[Name]]
) -> Found | None:
    """Another language's spelling of the name's last word, unless that is another kind of name."""
    if side.profile.language == other.profile.language:
        return None
    written, among = side.profile.quote(name.span), (*names(other), *other.profile.other_names)
    for word, span, zone in other.profile.sounding_like(name.words[-1], written):
        owners = other.profile.names_by_term.get(term(word), [])
        if not owners:
            return Found(span, zone, 1.0)
        for theirs in owners:
            if (
                theirs in among
                and (word == name.words[-1] or word == theirs.words[-1])
                and _begin_alike(name, theirs)
            ):
                return Found(theirs.span, theirs.zone, 1.0)
    return None


def _all_names(side: Side) -> Sequence[Name]:
    return side.profile.names


def _begin_alike(one: Name, other: Name) -> bool:
    """Two of one surname are two people if their given names do not even start alike."""
    if min(len(one.words), len(other.words)) == 1:
        return True
    a, b = (sound_of(name.words[0]).frame for name in (one, other))
    return a[:1] == b[:1] or a[-1:] == b[-1:]


def is_absent(name: Name, other: Side) -> bool:
    """The other text has it in no form, and as no kind of name."""
    names = other.profile.names
    is_spelt_out = name.terms <= other.rows.keys()
    return not (is_spelt_out or by_words(name, other, names) or by_initials(name, other, names))


def is_absent_in_any_spelling(name: Name, side: Side, other: Side) -> bool:
    return is_absent(name, other) and not _by_sound(name, side, other, _all_names)


def sibling_topics(pair: Pair) -> Iterator[tuple[Topic, Topic]]:
    """Such as cricket and netball: each item leads with one, and never mentions the other."""

    def own(side: Side, other: Side) -> list[Topic]:
        spoken_of = other.profile.subjects
        return [t for t in side.profile.topics if t.zone < Zone.BODY and t.path not in spoken_of]

    for a, b in product(own(pair.seed, pair.candidate), own(pair.candidate, pair.seed)):
        if a.path[:-1] == b.path[:-1] != ():
            yield a, b


def absence(signal: str, pair: Pair, lacking: dict[Side, list[Name]]) -> Iterable[Finding]:
    """Names from the top of one item that the other never gives."""
    leading = {
        side: [
            n
            for n in lacking[side]
            if n.zone < Zone.BODY and is_absent_in_any_spelling(n, side, other)
        ][:_SHOWN]
        for side, other in pair.directions
    }
    if not any(leading.values()):
        return ()
    totals = [sum(rarity(name, side) for name in names) for side, names in leading.items()]
    shown = _SHOWN - pair.is_between_seeds
    quotes = [legible(side, n.span) for side, names in leading.items() for n in names[:shown]]
    ours, theirs = ([n.span for n in leading.get(side, [])] for side in (pair.seed, pair.candidate))
    who = "Only one of them names" if pair.is_between_seeds else "The article never names"
    return (Finding(signal, sum(totals) / len(totals), f"{who} {listed(quotes)}", ours, theirs),)
