"""Grows a taxonomy: search for each path, generalize the snippets, add what they share.

After Galitsky et al. (2011), section 2.1.
"""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, combinations, pairwise

import numpy as np
from numpy.typing import NDArray

from verifier.analysis.knowledge.taxonomy import (
    DEEPEST,
    Approval,
    Keys,
    Subject,
    Taxonomy,
    TaxonomyPath,
)
from verifier.linguistics.generalization import Parse, generalize
from verifier.linguistics.syntax import Phrase, PhraseType, Token
from verifier.linguistics.words import term, terms
from verifier.vocabulary.taxonomy.sources import SearchLimitError, Snippet, Source

_LONGEST_TERM = 3
_MODIFIERS = ("NN", "NNS", "JJ", "NNP")
_EXAMPLES = 3
_CHILDREN_A_ROUND = 5
_LEAST_KINSHIP = 0.4
_LEAST_FIT = 0.25

Nodes = dict[TaxonomyPath, Subject]


@dataclass
class _Shared:
    """A phrase that snippets have in common: who has it, and how they spell it."""

    origins: dict[str, None] = field(default_factory=dict)
    spellings: Counter[str] = field(default_factory=Counter)


@dataclass(frozen=True)
class Learner:
    source: Source
    parse: Callable[[str], Parse]
    embed: Callable[[str], NDArray[np.float32]]
    least_support: int = 3

    def grow(
        self,
        seed: Taxonomy,
        rounds: int,
        under: TaxonomyPath = (),
        progress: Callable[[int, int], None] = lambda *_: None,
    ) -> Iterator[Nodes]:
        """Each round's proposed nodes. The first searches the seed, the next what it found."""
        nodes = dict(seed.nodes)
        paths = [path for path in seed.in_force if path[: len(under)] == under]
        for _ in range(rounds):
            known = _known(nodes)
            offers: list[tuple[float, TaxonomyPath, Subject]] = []
            for done, path in enumerate(paths, 1):
                try:
                    offers += self._offers(path, nodes, known)
                except SearchLimitError:
                    yield _best_placed(offers)
                    raise
                progress(done, len(paths))
            found = _best_placed(offers)
            yield found
            nodes |= found
            paths = list(found)

    def bears_out(self, path: TaxonomyPath, phrase: str, examples: Sequence[str]) -> bool:
        """The examples are on the subject, as those of "mental gymnastics" are not on sport."""
        if _is_fragment(phrase, examples):
            return False
        subject = self._meaning(", ".join(path))
        return bool(np.mean([self._meaning(text) @ subject for text in examples]) >= _LEAST_FIT)

    def _offers(
        self, path: TaxonomyPath, nodes: Nodes, known: set[Keys]
    ) -> Iterator[tuple[float, TaxonomyPath, Subject]]:
        wordings = [wording for wording in nodes[path].terms if terms(wording)]
        if not wordings or len(path) == DEEPEST:
            return
        context = [name for depth in range(1, len(path)) for name in nodes[path[:depth]].terms[:1]]
        snippets = self.source.search(wordings, context)
        texts, shared = dict(snippets), self._generalize(snippets)
        subject = self._meaning(f"{', '.join(path[-2:])}: {', '.join(wordings)}")
        for keys, phrase in shared.items():
            if len(phrase.origins) < self.least_support or keys in known:
                continue
            # "Care bill" is only a piece of "health care bill".
            if any(keys == terms(wording)[-len(keys) :] for wording in wordings):
                continue
            ((spelling, _),) = phrase.spellings.most_common(1)
            kinship = float(self._meaning(spelling) @ subject)
            origins = tuple(phrase.origins)
            examples = [texts[origin] for origin in origins[:_EXAMPLES]]
            if kinship >= _LEAST_KINSHIP and self.bears_out(path, spelling, examples):
                node = Subject(
                    terms=(spelling,),
                    status=Approval.PROPOSED,
                    learned=spelling,
                    support=len(origins),
                    examples=origins[:_EXAMPLES],
                )
                yield kinship * len(origins) ** 0.5, (*path, spelling), node

    def _generalize(self, snippets: Sequence[Snippet]) -> dict[Keys, _Shared]:
        # Syndicated sentences are one voice.
        distinct = list({terms(snippet.text): snippet for snippet in snippets}.values())
        # Parsed as the lines of one text, which takes half the time.
        text = "\n".join(snippet.text for snippet in distinct)
        ends = list(accumulate(len(snippet.text) + 1 for snippet in distinct))
        tokens = self.parse(text).tokens
        groups: dict[str, list[Sequence[Token]]] = defaultdict(list)
        for group in _noun_groups(tokens):
            groups[distinct[bisect_right(ends, group[0].start)].origin].append(group)
        parses = [(origin, _as_phrases(found)) for origin, found in groups.items()]
        shared: dict[Keys, _Shared] = defaultdict(_Shared)
        for (a, left), (b, right) in combinations(parses, 2):
            for found in generalize(left, right, fewest_words=2):
                nodes = [node for node in found.nodes if node.has_content]
                spellings = (
                    text[nodes[0].left.start : nodes[-1].left.end].lower(),
                    text[nodes[0].right.start : nodes[-1].right.end].lower(),
                )
                keys = terms(spellings[0])
                # A term is matched as it stands, so both must have its words side by side.
                if len(keys) == len(nodes) and keys == terms(spellings[1]):
                    shared[keys].origins |= {a: None, b: None}
                    shared[keys].spellings.update(spellings)
        return shared

    def _meaning(self, text: str) -> NDArray[np.float32]:
        vector = self.embed(text)
        return vector / np.linalg.norm(vector)


def grafted(taxonomy: Taxonomy, found: Mapping[TaxonomyPath, Subject]) -> Taxonomy:
    """Add the nodes that still have a parent and are still new. No node that is there changes."""
    nodes, known = dict(taxonomy.nodes), _known(taxonomy.nodes)
    for path, node in found.items():
        if path[:-1] in nodes and path not in nodes and terms(node.learned) not in known:
            nodes[path] = node
    return Taxonomy(nodes)


def _known(nodes: Mapping[TaxonomyPath, Subject]) -> set[Keys]:
    """Rejected and removed wordings are among them, so that none is proposed twice."""
    return {
        terms(wording)
        for path, node in nodes.items()
        for wording in (path[-1], node.learned, *node.terms, *node.removed)
    }


def _best_placed(offers: list[tuple[float, TaxonomyPath, Subject]]) -> Nodes:
    """A phrase goes under the one path that it suits best."""
    placed: Nodes = {}
    seen: set[Keys] = set()
    children: Counter[TaxonomyPath] = Counter()
    for _, path, node in sorted(offers, key=lambda offer: (-offer[0], offer[1])):
        if terms(node.learned) not in seen and children[path[:-1]] < _CHILDREN_A_ROUND:
            placed[path] = node
            children[path[:-1]] += 1
        seen.add(terms(node.learned))
    return placed


def _is_fragment(phrase: str, examples: Sequence[str]) -> bool:
    """As "degree murder" mostly follows a hyphen, and "care unit" always the same word."""
    before = re.compile(rf"(\w+)([- ]){re.escape(phrase.split()[0])}\b", re.IGNORECASE)
    found = list(filter(None, map(before.search, examples)))
    words = [term(match[1]) for match in found]
    is_always_preceded = len(words) == len(examples) and len(set(words)) == 1 and all(words)
    return is_always_preceded or 2 * sum(match[2] == "-" for match in found) > len(examples)


def _noun_groups(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    """The phrases that could be terms: a common noun, and the modifiers just before it."""
    for head, token in enumerate(tokens):
        if token.tag in ("NN", "NNS") and token.relation not in ("compound", "nmod", "amod"):
            first = head
            while first > max(head - _LONGEST_TERM + 1, 0) and _modifies(tokens, first - 1, head):
                first -= 1
            if first < head:
                yield tokens[first : head + 1]


def _as_phrases(groups: Sequence[Sequence[Token]]) -> Parse:
    runs = pairwise(accumulate(map(len, groups), initial=0))
    phrases = [Phrase(PhraseType.NOUN, tuple(range(*run))) for run in runs]
    return Parse([token for group in groups for token in group], phrases)


def _modifies(tokens: Sequence[Token], word: int, head: int) -> bool:
    token = tokens[word]
    is_inside = word < token.head <= head and token.relation in ("compound", "amod")
    return is_inside and token.tag in _MODIFIERS and token.lemma.isalpha()
