"""Bodies that both items name, in full or by their initials."""

from collections.abc import Iterator

from verifier.linguistics.words import FUNCTION_WORDS, Span
from verifier.model.profile import Name, Zone
from verifier.rule import AGAINST, FOR, Finding, Pair, Side, rule
from verifier_rules._matching import absence, agreement, match_names, written_in


@rule(same_bodies=FOR, missing=AGAINST)
def organizations(pair: Pair) -> Iterator[Finding]:
    if not (pair.seed.profile.organizations or pair.candidate.profile.organizations):
        yield Finding("same_bodies", None, "Neither names an organization")
        return
    matches, lacking = match_names(pair, lambda side: side.profile.organizations, _find)
    yield from agreement("same_bodies", "Both name", pair, matches)
    yield from absence("missing", pair, lacking)


def _find(name: Name, other: Side) -> tuple[Span, Zone] | None:
    for form in name.aliases:
        for body in other.profile.organizations_by_form.get(form, ()):
            if body.words == name.words or 1 in (len(body.words), len(name.words)):
                return body.span, body.zone
    if name.zone is Zone.BODY:
        return None
    words = [word for word in name.words if word not in FUNCTION_WORDS and len(word) > 1]
    return written_in(name, words, other) if words else None
