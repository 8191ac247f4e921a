"""A term's contexts, quoted from the items as they are now."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from verifier.analysis.knowledge.term_map import MappedTerm
from verifier.linguistics.words import terms
from verifier.model.item import Item
from verifier.vocabulary.texts import Text

_AROUND = 70  # characters


class Quotation(NamedTuple):
    item: str
    before: str
    term: str
    after: str


def quotations(mapped: MappedTerm, live: Mapping[str, Item]) -> Iterator[Quotation]:
    """A withdrawn item gives none, nor does one whose correction has moved the term."""
    for context in (context for context in mapped.contexts if context.item in live):
        text, start, end = Text.of(live[context.item]).content, context.start, context.end
        if terms(text[start:end]) == terms(mapped.text):
            before = text[max(start - _AROUND, 0) : start].rpartition("\n")[2]
            after = text[end : end + _AROUND].partition("\n")[0]
            if len(before) == _AROUND:
                before = f"…{before.partition(' ')[2]}"
            if len(after) == _AROUND:
                after = f"{after.rpartition(' ')[0]}…"
            yield Quotation(context.item, before, text[start:end], after)
