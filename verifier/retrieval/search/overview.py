"""Where in a text its relevance lies."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from verifier.analysis.knowledge.packing import Floats, unit
from verifier.analysis.knowledge.senses import Senses
from verifier.linguistics.words import Span, term, terms
from verifier.retrieval.search.readings import places_of

_MOST_SECTIONS = 30
_SHORTEST_SECTION = 120  # characters
_LONGEST_SHOWN = 60_000
_RELATED = 0.5


class Section(NamedTuple):
    """`relevance` runs from 0 to 1. `pieces` are the text, each marked if it bears on the query."""

    relevance: float
    pieces: list[tuple[str, bool]]


def overview(senses: Senses, text: str, vector: Floats, query: str = "") -> list[Section]:
    """The text in stretches of whole paragraphs."""
    text = text[:_LONGEST_SHOWN]
    reading, wanted = senses.read(text), set(terms(query))
    meanings = senses.meanings(reading)
    starts = [start for start, _ in reading.spans]
    closeness = senses.space.vectors[reading.rows] @ vector
    marked = [
        (start, end)
        for (start, end), close in zip(reading.spans, closeness, strict=True)
        if (key := term(text[start:end])) and (key in wanted or close > _RELATED)
    ]
    sections = []
    for start, end in pairwise(_bounds(text)):
        first, last = np.searchsorted(starts, (start, end))
        relevance = float(unit(meanings[first:last].sum(axis=0)) @ vector)
        within = [span for span in marked if start <= span[0] < end]
        sections.append(Section(max(relevance, 0), _pieces(text, (start, end), within)))
    return sections


def with_marks(text: str, query: str, language: str = "en") -> list[tuple[str, bool]]:
    """The text in pieces, each marked if it is a form of one of the query's words."""
    return _pieces(text, (0, len(text)), places_of(query, text, language))


def _bounds(text: str) -> list[int]:
    size, bounds = max(len(text) // _MOST_SECTIONS, _SHORTEST_SECTION), [0]
    while bounds[-1] < len(text):
        earliest = bounds[-1] + size
        ends = (text.find(mark, earliest, earliest + 3 * size) for mark in ("\n", ". ", " "))
        found = next((end + 1 for end in ends if end >= 0), len(text))
        bounds.append(found if len(text) - found > _SHORTEST_SECTION // 2 else len(text))
    return bounds


def _pieces(text: str, section: Span, marked: list[Span]) -> list[tuple[str, bool]]:
    cuts = [section[0], *(cut for span in marked for cut in span), section[1]]
    return [(text[a:b], bool(at % 2)) for at, (a, b) in enumerate(pairwise(cuts)) if a < b]
