"""Names of which the text does not show whether they are a person's, a firm's or a film's."""

from collections.abc import Iterator

from verifier.model.mentions import Name
from verifier.rule import Finding, Pair, Side, Signal, rule
from verifier_rules._matching import Found, absence, agreement, by_initials, by_words, match_names


@rule(
    same_names=Signal("for", kin="organizations.same_bodies"),
    missing=Signal("against", kin="organizations.missing"),
)
def names(pair: Pair) -> Iterator[Finding]:
    matches, lacking = match_names(pair, lambda side: side.profile.other_names, _find)
    yield from agreement("same_names", "Both name", pair, matches)
    yield from absence("missing", pair, lacking)


def _find(name: Name, other: Side) -> Found | None:
    """Where the other text shows what kind of name it is, the rule for that kind counts it."""
    unsure = other.profile.other_names
    return by_initials(name, other, unsure) or by_words(name, other, unsure)
