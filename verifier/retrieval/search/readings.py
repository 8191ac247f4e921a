"""A query's words as an item in some language would have them. Items are indexed by their gloss."""

from verifier.analysis.languages.glossing import gloss, in_english
from verifier.linguistics.language_names import LANGUAGES
from verifier.linguistics.words import WORD, Span, term, terms, typed_terms


def readings(query: str, language: str) -> list[str]:
    """As English, as typed in that language, and as names, which few type with their capitals."""
    own = (in_english(form, language) for form in (query, query.title()) if language != "en")
    return list(dict.fromkeys([query, *own]))


def best_reading(query: str, text: str, language: str) -> str:
    """The one that the text has most of."""
    has = set(terms(in_english(text, language)))
    return max(readings(query, language), key=lambda each: len(has.intersection(terms(each))))


def places_of(query: str, text: str, language: str) -> list[Span]:
    """Where the text has any form of the query's words."""
    wanted = {key for reading in readings(query, language) for key in terms(reading)}
    glossed = gloss(text, language) if language != "en" and language in LANGUAGES else None
    words = WORD.finditer(glossed.text if glossed else text)
    found = [word.span() for word in words if term(word[0]) in wanted]
    if not glossed:
        return found
    spans: list[Span] = []
    typed = set(typed_terms(query))
    spelt = (
        word.span() for word in WORD.finditer(text) if typed.intersection(typed_terms(word[0]))
    )
    for start, end in sorted({*map(glossed.source_span, found), *spelt}):
        overlaps = spans and start < spans[-1][1]
        spans.append((spans[-1][0], max(spans.pop()[1], end)) if overlaps else (start, end))
    return spans
