"""One template, another event: two passages that are alike but for a name, a day or the like."""

import re
from collections.abc import Iterator
from statistics import fmean

from rapidfuzz import fuzz

from verifier.linguistics.calendar import MONTHS, WEEKDAYS
from verifier.linguistics.templates import Words, common_template
from verifier.linguistics.words import Span, terms
from verifier.rule import Finding, Pair, Side, quoted
from verifier_rules._matching import is_absent, sibling_topics

_LEAST_SHARE = 0.4
_SPELLING_VARIANT = 80
_MONTH = "|".join(map(str.capitalize, MONTHS))
_DATE = re.compile(rf"\b(?:{_MONTH})\.? \d\d?(?!\d)|\d(?:st|nd|rd|th)? (?:{_MONTH})\b")


def template(pair: Pair) -> Iterator[Finding]:
    passages = zip(pair.seed.profile.passages, pair.candidate.profile.passages, strict=True)
    templates = [shared for both in passages if (shared := common_template(*both))]
    found = [
        (shared.share, spans)
        for shared in templates
        if shared.share > _LEAST_SHARE
        for slot in shared.slots
        if (spans := _replaced(pair, *slot))
    ]
    if found:
        share, (ours, theirs) = max(found, key=lambda entry: entry[0])
        # A name replaced in the headline is the more telling if the leads are alike as well.
        share = max(share, fmean(shared.share for shared in templates))
        fillers = f"{quoted(pair.seed, [ours])} in one and {quoted(pair.candidate, [theirs])}"
        reason = f"The same wording has {fillers} in the other"
        yield Finding("template", share, reason, [ours], [theirs])


def _replaced(pair: Pair, ours: Words, theirs: Words) -> tuple[Span, Span] | None:
    """Two fillers of one sort, of which each text lacks the other's."""
    for filler in (_subject, _serial, _day):
        a, b = filler(pair.seed, ours, pair.candidate), filler(pair.candidate, theirs, pair.seed)
        if a and b and (filler is not _subject or not _are_variants(pair, a, b)):
            return a, b
    forks = sibling_topics(pair)
    spans = ((a.span, b.span) for a, b in forks)
    return next(((a, b) for a, b in spans if _touches(a, ours) and _touches(b, theirs)), None)


def _subject(side: Side, words: Words, other: Side) -> Span | None:
    """A name or a place."""
    profile = side.profile
    for mention in profile.places:
        if _touches(mention.span, words):
            is_there = any(mention.place.overlaps(m.place) for m in other.profile.places)
            return None if is_there else mention.span
    for token in words:
        word = profile.quote(token.span)
        if not word[0].isupper() or not (keys := terms(word)) or keys[0] in other.rows:
            continue
        if names := profile.names_by_term.get(keys[0]):
            return token.span if is_absent(names[0], other) else None
    return None


def _serial(side: Side, words: Words, other: Side) -> Span | None:
    """A number that names something, as in "flight 171". One that counts may change."""
    known = {(q.series, q.value) for q in other.profile.quantities}
    for quantity in side.profile.quantities:
        if quantity.series and _touches(quantity.span, words):
            return None if (quantity.series, quantity.value) in known else quantity.span
    return None


def _day(side: Side, words: Words, other: Side) -> Span | None:
    """In a headline only: the leads of one event's reports often name different days."""
    profile = side.profile
    for token in words:
        beside = profile.content[max(token.start - 11, 0) : token.end + 11]
        is_a_date = token.lemma in WEEKDAYS or (token.lemma[0].isdigit() and _DATE.search(beside))
        if is_a_date and token.end <= profile.headline[1] and not other.find(token.lemma):
            return token.span
    return None


def _touches(span: Span, words: Words) -> bool:
    return span[0] < words[-1].end and words[0].start < span[1]


def _are_variants(pair: Pair, ours: Span, theirs: Span) -> bool:
    a, b = pair.seed.profile.quote(ours).lower(), pair.candidate.profile.quote(theirs).lower()
    return fuzz.ratio(a, b) >= _SPELLING_VARIANT or a.startswith(b) or b.startswith(a)
