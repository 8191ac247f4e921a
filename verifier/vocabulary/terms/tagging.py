"""Tags terms with the taxonomy's concepts, and proposes a concept for those that it lacks."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from verifier.analysis.knowledge.packing import Floats
from verifier.analysis.knowledge.taxonomy import Taxonomy, TaxonomyPath
from verifier.analysis.knowledge.term_map import TermMap
from verifier.linguistics.syntax import Token
from verifier.linguistics.words import WORD, Span, term, terms
from verifier.vocabulary.terms.arcs import uses_in
from verifier.vocabulary.terms.concepts import Assignment, Concepts

LEAST_SUPPORT = 0.2

_TOO_GENERAL = 0.01  # of the map's terms, from the commonest down


class Tag(NamedTuple):
    """`cell` is None for a wording of the taxonomy, whose concept is no guess."""

    span: Span
    concept: TaxonomyPath
    cell: int | None = None
    support: float | None = None


class Tagger:
    """Cells take their concepts from the taxonomy as it is now, so accepted terms count at once."""

    def __init__(self, term_map: TermMap, taxonomy: Taxonomy) -> None:
        self.map, self._taxonomy = term_map, taxonomy
        paths = {terms(w): path for path, node in taxonomy.in_force.items() for w in node.terms}
        self.known = {text: paths[terms(text)] for text in term_map.rows if terms(text) in paths}
        self.concepts = Concepts(term_map, self.known)

    def tag(self, text: str, tokens: Sequence[Token]) -> list[Tag]:
        """In reading order. Of overlapping terms, the taxonomy's wins, and then the longest."""
        tags, is_taken = [], np.zeros(len(text), bool)
        for found in (self._wordings(text), self._nouns(tokens)):
            for tag in sorted(found, key=lambda tag: tag.span[0] - tag.span[1]):
                if not is_taken[slice(*tag.span)].any():
                    is_taken[slice(*tag.span)] = True
                    tags.append(tag)
        return sorted(tags, key=lambda tag: tag.span)

    def lacking(self) -> list[tuple[str, Assignment]]:
        """The map's terms that the taxonomy would miss, the best supported first."""
        nodes = self._taxonomy.nodes.values()
        considered = {terms(wording) for node in nodes for wording in (*node.terms, *node.removed)}
        rows = [
            row
            for row, mapped in enumerate(self.map.terms)
            if row >= int(_TOO_GENERAL * len(self.map.terms))
            and not mapped.is_modifier
            and terms(mapped.text) not in considered
            and not self._taxonomy.mentions(terms(mapped.text))
        ]
        found = [
            (self.map.terms[row].text, assignment)
            for row, assignment in zip(
                rows, self.concepts.of_terms(self.map.vectors[rows]), strict=True
            )
            if assignment and assignment.support >= LEAST_SUPPORT
        ]
        return sorted(found, key=lambda entry: -entry[1].support)

    def _wordings(self, text: str) -> Iterator[Tag]:
        words = [word for word in WORD.finditer(text) if term(word[0])]
        for path, first, last in self._taxonomy.mentions([term(word[0]) for word in words]):
            yield Tag((words[first].start(), words[last].end()), path)

    def _nouns(self, tokens: Sequence[Token]) -> Iterator[Tag]:
        """A noun that the map has never met is placed by its arcs in this text alone."""
        uses = [use for use in uses_in(tokens) if use.term in self.map.rows or " " not in use.term]
        vectors: dict[str, Floats] = {}
        unmet: dict[str, Counter[str]] = defaultdict(Counter)
        for use in uses:
            if use.term in self.map.rows:
                vectors[use.term] = self.map.vectors[self.map.rows[use.term]]
            else:
                unmet[use.term].update(use.arcs)
        vectors.update(zip(unmet, self.map.embed(list(unmet.values())), strict=True))
        for use in uses:
            if (vector := vectors[use.term][None]).any():
                (found,), cell = self.concepts.of_terms(vector), int(self.map.cells_of(vector)[0])
                if found and found.support >= LEAST_SUPPORT:
                    yield Tag(use.span, found.concept, cell, found.support)
                else:
                    yield Tag(use.span, (), cell)
