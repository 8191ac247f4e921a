"""Paragraphs that a source puts into unrelated articles: cookie notices, appeals, related links."""

from collections import OrderedDict

from verifier.analysis.page import LINE, LONGEST_READ
from verifier.linguistics.words import terms
from verifier.model.item import Item

_WITNESSES_NEEDED = 3
_PARAGRAPHS_REMEMBERED = 60_000


class Furniture:
    """A paragraph is furniture once it has stood under three headlines that have little in common.

    Copies of one article share their headline's words, and its revisions its id: neither counts.
    """

    def __init__(self) -> None:
        self._witnesses: OrderedDict[int, tuple[tuple[str, frozenset[int]], ...]] = OrderedDict()

    def observe(self, item: Item) -> None:
        headline = frozenset(terms(item.title))
        if not item.source or not headline:
            return
        witness = item.id, headline
        for key in self._keys(item).values():
            seen = self._witnesses.pop(key, ())
            is_unrelated = all(
                other_id != item.id and 4 * len(headline & other) < len(headline)
                for other_id, other in seen
            )
            is_witness = is_unrelated and len(seen) < _WITNESSES_NEEDED
            self._witnesses[key] = (*seen, witness) if is_witness else seen
        while len(self._witnesses) > _PARAGRAPHS_REMEMBERED:
            self._witnesses.popitem(last=False)

    def within(self, item: Item) -> set[str]:
        return {
            paragraph
            for paragraph, key in self._keys(item).items()
            if len(self._witnesses.get(key, ())) == _WITNESSES_NEEDED
        }

    @staticmethod
    def _keys(item: Item) -> dict[str, int]:
        paragraphs = map(str.strip, LINE.findall(item.text, 0, LONGEST_READ))
        return {paragraph: hash((item.source, paragraph)) for paragraph in paragraphs}
