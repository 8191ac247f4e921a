"""The same people under any form of their names, and other people in the leading role."""

from collections.abc import Iterator

from msgspec.structs import replace
from rapidfuzz.distance import OSA

from verifier.linguistics.words import term
from verifier.model.mentions import Name, Zone
from verifier.rule import AGAINST, FOR, Finding, Pair, Side, rule
from verifier_rules._matching import (
    Found,
    absence,
    agreement,
    by_words,
    common_form,
    legible,
    match_names,
    rarity,
)

_SHORTEST_MISSPELT_SURNAME = 6


@rule(same_people=FOR, same_lead=FOR, other_lead=AGAINST, missing=AGAINST)
def people(pair: Pair) -> Iterator[Finding]:
    if not (pair.seed.profile.people or pair.candidate.profile.people):
        yield Finding("same_people", None, "Neither names a person")
        return
    matches, lacking = match_names(pair, lambda side: side.profile.people, _find)
    yield from agreement("same_people", "Both name", pair, matches)
    yield from absence("missing", pair, lacking)

    ours, theirs = _leading_role(pair.seed), _leading_role(pair.candidate)
    if not (ours and theirs):
        return
    strength = min(rarity(ours, pair.seed), rarity(theirs, pair.candidate))
    is_respelt = pair.is_across_languages and (ours.span, theirs.span) in (m[1:] for m in matches)
    if is_respelt or _is_same_person(ours, theirs):
        reason = f"The main person in both is {common_form(pair, ours.span, theirs.span)}"
        yield Finding("same_lead", strength, reason, [ours.span], [theirs.span])
    elif ours in lacking[pair.seed] and theirs in lacking[pair.candidate]:
        our_name, their_name = legible(pair.seed, ours.span), legible(pair.candidate, theirs.span)
        reason = f"The main person is {our_name} in one and {their_name} in the other"
        yield Finding("other_lead", strength, reason, [ours.span], [theirs.span])


def _leading_role(side: Side) -> Name | None:
    def presence(name: Name) -> float:
        return name.mentions * rarity(name, side) * (Zone.BODY + 1 - name.zone)

    return max(side.profile.people, key=presence, default=None)


def _find(name: Name, other: Side) -> Found | None:
    surname = name.words[-1]
    for person in other.profile.people_by_initial.get(surname[0], ()):
        if _is_same_person(name, person):
            return Found(person.span, person.zone, 1.0)
    if not other.find(surname.rpartition("-")[2]):
        return None
    unsure = [theirs for theirs in other.profile.other_names if theirs.words[-1] == surname]
    # A surname alone will do, unless it is part of another name there.
    is_taken = term(surname) in other.profile.names_by_term
    return by_words(name if is_taken else replace(name, words=(surname,)), other, unsure)


def _is_same_person(a: Name, b: Name) -> bool:
    surnames = a.words[-1], b.words[-1]
    if surnames[0] != surnames[1]:
        is_long = min(map(len, surnames)) >= _SHORTEST_MISSPELT_SURNAME
        return is_long and a.aliases[:1] == b.aliases[:1] != () and OSA.distance(*surnames) == 1
    if not (a.aliases and b.aliases):
        return True
    first, second = sorted((a.aliases[0], b.aliases[0]), key=len)
    is_variant = second.startswith(first) or OSA.distance(first, second) <= len(first) // 4
    return is_variant or any(len(given) > 1 and given in b.aliases for given in a.aliases)
