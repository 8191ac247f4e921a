"""Syntactic generalization: the least general phrases that two parsed texts share.

After Galitsky et al., "Using Generalization of Syntactic Parse Trees for Taxonomy Capture on the
Web" (2011), section 3.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress, pairwise

from msgspec import Struct

from verifier.linguistics.syntax import ANY, LABEL_TAGS, Phrase, PhraseType, Token
from verifier.linguistics.words import FUNCTION_WORDS

_WEIGHTS = {"NN": 1.0, "VB": 0.8, "CD": 0.7, "JJ": 0.5, "RB": 0.3}
_FUNCTION_WORD_WEIGHT = 0.1
_WILDCARD_WEIGHT = 0.05
# Words that stand together in both texts say more than the same words apart.
_BOND_WEIGHT = 0.5
_TYPE_ORDER = {phrase_type: place for place, phrase_type in enumerate(PhraseType)}

_Word = tuple[str, str]
_Link = tuple[int, int]


class Node(Struct, frozen=True, gc=False):
    """What two aligned words share: a lemma, or only a part of speech."""

    left: Token
    right: Token

    @property
    def lemma(self) -> str:
        return self.left.lemma if self.left.lemma == self.right.lemma else ANY

    @property
    def weight(self) -> float:
        return _WILDCARD_WEIGHT if self.lemma == ANY else word_weight(self.left)

    @property
    def has_content(self) -> bool:
        return self.weight > _FUNCTION_WORD_WEIGHT


class Generalization(Struct, frozen=True, gc=False):
    type: PhraseType
    nodes: tuple[Node, ...]

    @property
    def score(self) -> float:
        weights = [node.weight for node in self.nodes]
        bonds = sum(weight > _FUNCTION_WORD_WEIGHT for weight in weights) - 1
        return sum(weights) + _BOND_WEIGHT * bonds

    @property
    def content(self) -> tuple[str, ...]:
        return tuple(node.lemma for node in self.nodes if node.has_content)

    def mirrored(self) -> "Generalization":
        return Generalization(self.type, tuple(Node(node.right, node.left) for node in self.nodes))


def word_weight(token: Token) -> float:
    if token.lemma in FUNCTION_WORDS and token.tag != "NNP":  # the US, the WHO, May
        return _FUNCTION_WORD_WEIGHT
    return _WEIGHTS.get(token.part_of_speech, _FUNCTION_WORD_WEIGHT)


class Parse:
    """A text's phrases, indexed by their content words so that few pairs need aligning."""

    def __init__(self, tokens: Sequence[Token], phrases: Sequence[Phrase]) -> None:
        self.tokens = tokens
        self.phrases = phrases
        self.words = [(token.part_of_speech, token.lemma) for token in tokens]
        self.weights = [word_weight(token) for token in tokens]
        self.has_content = [weight > _FUNCTION_WORD_WEIGHT for weight in self.weights]
        self.lemmas = {token.lemma for token in compress(tokens, self.has_content)}
        self.phrases_with: dict[_Word, list[int]] = defaultdict(list)
        for number, phrase in enumerate(phrases):
            for index in phrase.words:
                if self.has_content[index]:
                    self.phrases_with[self.words[index]].append(number)


def generalize(left: Parse, right: Parse, fewest_words: int = 1) -> list[Generalization]:
    """The least general shared phrases, best first, the same whichever text is given first."""
    if len(left.lemmas & right.lemmas) < fewest_words:
        return []
    if left.words <= right.words:
        return _generalize(left, right, fewest_words)
    return [shared.mirrored() for shared in _generalize(right, left, fewest_words)]


def notation(generalizations: Iterable[Generalization], left_text: str, right_text: str) -> str:
    """The papers' notation, such as `np [JJ-dead NNS-birds]`."""

    def show(node: Node) -> str:
        left, right = node.left, node.right
        tag = left.tag if left.tag == right.tag else left.part_of_speech
        if tag.startswith(LABEL_TAGS):
            return f"{tag}-{node.lemma}"
        form = left_text[left.start : left.end].lower()
        same_form = form == right_text[right.start : right.end].lower()
        return f"{tag}-{form if same_form else node.lemma}"

    return ", ".join(f"{g.type} [{' '.join(map(show, g.nodes))}]" for g in generalizations)


def _generalize(left: Parse, right: Parse, fewest_words: int) -> list[Generalization]:
    common: dict[_Link, set[str]] = defaultdict(set)
    for word in left.phrases_with.keys() & right.phrases_with.keys():
        for a in left.phrases_with[word]:
            phrase_type = left.phrases[a].type
            for b in right.phrases_with[word]:
                if right.phrases[b].type is phrase_type:
                    common[a, b].add(word[1])

    def promise(link: _Link) -> tuple[int, int, _Link]:
        return -len(common[link]), _TYPE_ORDER[left.phrases[link[0]].type], link

    found: list[Generalization] = []
    settled: list[set[str]] = []
    for a, b in sorted((k for k in common if len(common[k]) >= fewest_words), key=promise):
        # Aligning is the dear step, and can give no more than the words in common.
        if any(common[a, b] <= words for words in settled):
            continue
        shared = _align(left, left.phrases[a], right, right.phrases[b])
        words = set(shared.content)
        if len(words) >= max(fewest_words, 2 if shared.type is PhraseType.CLAUSE else 1):
            found.append(shared)
            settled.append(words)
    return least_general(found)


def least_general(found: Iterable[Generalization]) -> list[Generalization]:
    """Drop each result whose words another one has. Best first."""
    scored = [(set(shared.content), shared.score, shared) for shared in found]
    scored.sort(key=lambda entry: (-len(entry[0]), _TYPE_ORDER[entry[2].type], -entry[1]))
    kept: list[tuple[set[str], float, Generalization]] = []
    for entry in scored:
        if not any(entry[0] <= other[0] for other in kept):
            kept.append(entry)
    return [shared for _, _, shared in sorted(kept, key=lambda entry: -entry[1])]


def _align(left: Parse, a: Phrase, right: Parse, b: Phrase) -> Generalization:
    """Link equal words in order, then fill the gaps between them with wildcards."""
    anchors = _heaviest_ordered_links(left, a.words, right, b.words)
    links: list[_Link] = []
    for (i, j), (next_i, next_j) in pairwise([(-1, -1), *anchors, (len(a.words), len(b.words))]):
        # Wildcards reach one word beyond the outer anchors; further out they say nothing.
        first_i, first_j = (max(next_i - 1, 0), max(next_j - 1, 0)) if i < 0 else (i + 1, j + 1)
        is_tail = next_i == len(a.words)
        gap = zip(range(first_i, next_i), range(first_j, next_j), strict=False)
        for x, y in gap:
            if left.words[a.words[x]][0] == right.words[b.words[y]][0]:
                links.append((x, y))
            if is_tail:
                break
        if not is_tail:
            links.append((next_i, next_j))
    nodes = (Node(left.tokens[a.words[x]], right.tokens[b.words[y]]) for x, y in links)
    return Generalization(a.type, tuple(nodes))


def _heaviest_ordered_links(
    left: Parse, a: Sequence[int], right: Parse, b: Sequence[int]
) -> tuple[_Link, ...]:
    right_words = [right.words[index] for index in b]
    chains: list[tuple[float, tuple[_Link, ...]]] = []
    for i, index in enumerate(a):
        word = left.words[index]
        if word not in right_words:
            continue
        for j, other in enumerate(right_words):
            if other == word:
                before = [c for c in chains if c[1][-1][0] < i and c[1][-1][1] < j]
                weight, links = max(before, default=(0.0, ()))
                chains.append((weight + left.weights[index], (*links, (i, j))))
    return max(chains)[1]
