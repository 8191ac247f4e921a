"""The same people under any form of their names, and other people in the leading role."""

from collections.abc import Iterator

from rapidfuzz.distance import OSA

from verifier.linguistics.words import Span
from verifier.model.profile import Name, Zone
from verifier.rule import AGAINST, FOR, Finding, Pair, Side, rule
from verifier_rules._matching import absence, agreement, match_names, rarity, written_in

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
    our_name, their_name = (
        pair.seed.profile.quote(ours.span),
        pair.candidate.profile.quote(theirs.span),
    )
    strength = min(rarity(ours, pair.seed), rarity(theirs, pair.candidate))
    if _is_same_person(ours, theirs):
        reason = f"Both are chiefly about {max(our_name, their_name, key=len)}"
        yield Finding("same_lead", strength, reason, [ours.span], [theirs.span])
    elif ours in lacking[pair.seed] and theirs in lacking[pair.candidate]:
        reason = f"One is about {our_name}, the other about {their_name}"
        yield Finding("other_lead", strength, reason, [ours.span], [theirs.span])


def _leading_role(side: Side) -> Name | None:
    def presence(name: Name) -> float:
        return name.mentions * rarity(name, side) * (Zone.BODY + 1 - name.zone)

    return max(side.profile.people, key=presence, default=None)


def _find(name: Name, other: Side) -> tuple[Span, Zone] | None:
    surname, has_namesake = name.words[-1], False
    for person in other.profile.people_by_initial.get(surname[0], ()):
        if _is_same_person(name, person):
            return person.span, person.zone
        has_namesake |= person.words[-1] == surname
    return None if has_namesake else written_in(name, [surname], other)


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
