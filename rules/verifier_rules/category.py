"""Sections, tags and subject codes, as the senders filed them."""

import re
from collections.abc import Iterator

from verifier.linguistics.labels import GENRES, SHELVES
from verifier.linguistics.words import Span, terms
from verifier.model.profile import Profile
from verifier.rule import Finding, Pair, Signal, quoted, quoted_in_both, rule

_SUBJECT_CODE = re.compile(r"(?:medtop|subj)[:/](\d\d)\d{6}$")
_IDENTIFIER = re.compile(r"\b(?=[a-f]*\d)[\da-f]{8,}\b|^\d+$", re.IGNORECASE)
_NO_SUBJECTS = frozenset(terms(" ".join(GENRES | SHELVES)))
_SHOWN = 3


@rule(
    same_section=Signal("for", kin="organizations.same_bodies"),
    other_section=Signal("against", kin="organizations.missing"),
    same_tags=Signal("for", kin="organizations.same_bodies"),
)
def category(pair: Pair) -> Iterator[Finding]:
    seed, candidate = pair.seed.profile, pair.candidate.profile
    ours, theirs = _section(seed), _section(candidate)
    spans = [seed.span_of("category")], [candidate.span_of("category")]
    if not (ours and theirs):
        yield Finding("same_section", None, "They do not both have a section")
    elif ours & theirs:
        yield Finding(
            "same_section", 1.0, f"Both are filed under {quoted(pair.seed, spans[0])}", *spans
        )
    elif not pair.is_across_languages:
        sections = (
            f"{quoted(pair.seed, spans[0])}, the other under {quoted(pair.candidate, spans[1])}"
        )
        yield Finding("other_section", 1.0, f"One is filed under {sections}", *spans)

    if seed.item.tags and candidate.item.tags:
        our_tags, their_tags = _tags(seed), _tags(candidate)
        if shared := [tag for tag in our_tags if tag in their_tags]:
            shown = [our_tags[t] for t in shared[:_SHOWN]], [their_tags[t] for t in shared[:_SHOWN]]
            share = len(shared) / min(len(our_tags), len(their_tags))
            yield Finding(
                "same_tags", share, f"Both are tagged {quoted_in_both(pair, *shown)}", *shown
            )


def _section(profile: Profile) -> set[int]:
    """A subject code's first two digits are its top subject; "Sports news" meets "Sport"."""
    name = profile.item.category or ""
    if code := _SUBJECT_CODE.search(name):
        return {int(code[1])}
    return set() if _IDENTIFIER.search(name) else set(terms(name)) - _NO_SUBJECTS


def _tags(profile: Profile) -> dict[frozenset[int], Span]:
    spans = (profile.span_of(f"tags.{number}") for number in range(len(profile.item.tags)))
    return {
        words: span
        for span in spans
        if (words := frozenset(terms(profile.in_english(span)))) - _NO_SUBJECTS
    }
