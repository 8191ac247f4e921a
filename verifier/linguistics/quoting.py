"""Scattered words of a text as one readable quotation."""

from collections.abc import Iterable
from itertools import pairwise

from verifier.linguistics.words import Span, terms

_LONGEST_GAP = 16


def excerpt(text: str, spans: Iterable[Span]) -> str:
    """The words in the text's order, with small words between them kept and others as "…"."""
    ordered = sorted(set(spans))
    pieces = [text[slice(*ordered[0])]]
    for (_, end), span in pairwise(ordered):
        gap = text[end : span[0]]
        is_filler = len(gap) <= _LONGEST_GAP and not terms(gap) and set(gap).isdisjoint('\n."“”')
        pieces += [gap if is_filler else " … ", text[slice(*span)]]
    return " ".join("".join(pieces).split())
