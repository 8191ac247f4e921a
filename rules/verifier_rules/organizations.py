"""Bodies that both items name, in full or by their initials."""

from collections.abc import Iterator

from verifier.model.mentions import Name
from verifier.rule import AGAINST, FOR, Finding, Pair, Side, rule
from verifier_rules._matching import Found, absence, agreement, by_initials, by_words, match_names


@rule(same_bodies=FOR, missing=AGAINST)
def organizations(pair: Pair) -> Iterator[Finding]:
    if not (pair.seed.profile.organizations or pair.candidate.profile.organizations):
        yield Finding("same_bodies", None, "Neither names an organization")
        return
    matches, lacking = match_names(pair, lambda side: side.profile.organizations, _find)
    yield from agreement("same_bodies", "Both name", pair, matches)
    yield from absence("missing", pair, lacking)


def _find(name: Name, other: Side) -> Found | None:
    bodies = *other.profile.organizations, *other.profile.other_names
    return by_initials(name, other, bodies) or by_words(name, other, bodies)
