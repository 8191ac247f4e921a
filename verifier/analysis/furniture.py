"""Text that a source puts into unrelated items: notices, appeals, links, the title of a column."""

from collections import OrderedDict

from verifier.analysis.english.clutter import LONGEST_READ
from verifier.linguistics.sentences import LINE
from verifier.linguistics.words import terms
from verifier.model.item import Item

_WITNESSES_NEEDED = 3
_PARAGRAPHS_REMEMBERED = 60_000
_OPENING = 300


class Furniture:
    """A paragraph is furniture once it has stood under three headlines that have little in common,
    and a headline once it has stood over three such texts.

    Copies of one article share their headline's words, and its revisions its id: neither counts.
    """

    def __init__(self) -> None:
        self._witnesses: OrderedDict[int, tuple[tuple[str, frozenset[int]], ...]] = OrderedDict()

    def observe(self, item: Item) -> None:
        headline = frozenset(terms(item.title))
        if not item.source or not headline:
            return
        for paragraph in _paragraphs(item):
            self._witness(hash((item.source, paragraph)), item.id, headline)
        if opening := frozenset(terms(item.text[:_OPENING])) - headline:
            self._witness(hash((item.source, item.title, "title")), item.id, opening)
        while len(self._witnesses) > _PARAGRAPHS_REMEMBERED:
            self._witnesses.popitem(last=False)

    def within(self, item: Item) -> set[str]:
        def witnesses(*key: str) -> int:
            return len(self._witnesses.get(hash((item.source, *key)), ()))

        counts = {paragraph: witnesses(paragraph) for paragraph in _paragraphs(item)}
        # A text that never touches on its headline is suspect enough at its second appearance.
        is_suspect = set(counts.values()) == {2} and set(terms(item.title)).isdisjoint(
            terms(item.text[:LONGEST_READ])
        )
        found = {text for text, count in counts.items() if is_suspect or count == _WITNESSES_NEEDED}
        is_a_series = witnesses(item.title, "title") == _WITNESSES_NEEDED
        return found | {item.title} if is_a_series else found

    def _witness(self, key: int, item_id: str, company: frozenset[int]) -> None:
        seen = self._witnesses.pop(key, ())
        is_unrelated = all(
            other_id != item_id and 4 * len(company & other) < len(company)
            for other_id, other in seen
        )
        is_witness = is_unrelated and len(seen) < _WITNESSES_NEEDED
        self._witnesses[key] = (*seen, (item_id, company)) if is_witness else seen


def _paragraphs(item: Item) -> set[str]:
    return set(map(str.strip, LINE.findall(item.text, 0, LONGEST_READ)))
