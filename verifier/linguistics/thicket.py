"""Parse thickets: a paragraph's parse trees joined by arcs, and what two of them share.

After Strok et al., "Pattern Structure Projections for Learning Discourse Structures". As there, a
thicket is generalized through its phrases, since common subgraphs are too dear to find.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from verifier.linguistics.discourse import actor_of, discourse_arcs
from verifier.linguistics.generalization import (
    Generalization,
    Node,
    Parse,
    generalize,
    least_general,
)
from verifier.linguistics.reference import Arc, ArcKind, Sort, reference_arcs
from verifier.linguistics.syntax import ACTION_TAG, RELATION_TAG, PhraseType, Token, Tree
from verifier.linguistics.words import Span

# Content words in order: each lemma with the token that says it.
Part = dict[str, Token]

_EMPTY_VERBS = ("be", "have", "do", "say")
_NO_CLAUSE = ("aux", "auxpass", "amod", "prep", "compound")
_NOT_COMPLEMENT = ("nsubj", "nsubjpass", "csubj", "agent", "dobj")
_IN_A_NAME = ("prep", "appos", "poss", "compound", "nmod", "amod", "nummod", "npadvmod")


class Frame(NamedTuple):
    """A phrase in three parts, which are generalized apart.

    A thicket phrase is an actor, a verb and the rest; a rhetorical phrase a nucleus, a relation and
    a satellite; a communicative phrase a speaker, an action and what is said.
    """

    first: Part
    link: Token
    last: Part


class Thicket:
    def __init__(self, parse: Parse, sorts: Iterable[tuple[Span, Sort]] = ()) -> None:
        """`sorts` say what the names in the text are, and where its taxonomy terms lead."""
        tree = Tree(parse.tokens)
        ends = [token.end for token in parse.tokens]
        heads = {bisect_left(ends, span[1]): sort for span, sort in sorts}
        self.arcs = [*reference_arcs(tree, heads), *discourse_arcs(tree)]
        self.frames = _Reader(tree, parse.has_content, self.arcs).frames()
        self.order = parse.words


def generalize_thickets(
    left: Parse, left_thicket: Thicket, right: Parse, right_thicket: Thicket
) -> list[Generalization]:
    """All that two paragraphs share: the phrases that follow arcs, and what regular ones add."""
    linked = generalize_frames(left_thicket, right_thicket)
    covered = [set(shared.content) for shared in linked if shared.type is PhraseType.THICKET]
    regular = [
        shared
        for shared in generalize(left, right)
        if not any(words > set(shared.content) for words in covered)
    ]
    said = [set(shared.content) for shared in regular]
    linked = [s for s in linked if s.type is not PhraseType.THICKET or set(s.content) not in said]
    return sorted([*linked, *regular], key=lambda shared: -shared.score)


def generalize_frames(left: Thicket, right: Thicket) -> list[Generalization]:
    """The shared thicket, rhetorical and communicative phrases, the same either way round."""
    if left.order > right.order:
        return [shared.mirrored() for shared in generalize_frames(right, left)]
    found: list[Generalization] = []
    for phrase_type, frames in left.frames.items():
        shared = [
            Generalization(phrase_type, nodes)
            for a in frames
            for b in right.frames[phrase_type]
            if (nodes := _shared(phrase_type, a, b))
        ]
        found += least_general(shared) if len(shared) > 1 else shared
    return found


def _shared(phrase_type: PhraseType, a: Frame, b: Frame) -> tuple[Node, ...]:
    """Nothing, unless two of the three parts have something in common; all three for a relation."""
    same_link = a.link.lemma == b.link.lemma
    same_first = not a.first.keys().isdisjoint(b.first)
    if phrase_type is PhraseType.RHETORICAL:
        needed = 1 if same_link and same_first else None
    elif phrase_type is PhraseType.THICKET and same_link and a.link.lemma not in _EMPTY_VERBS:
        needed = 0 if same_first else 1
    else:
        needed = 2 if same_link or same_first else None
    if needed is None or len(a.last.keys() & b.last.keys()) < needed:
        return ()
    first, last = _in_order(a.first, b.first), _in_order(a.last, b.last)
    # A word that only comes again, as "its" brings back the speaker, is nothing more in common.
    news = {node.left.lemma for node in last} - {node.left.lemma for node in first}
    return (*first, Node(a.link, b.link), *last) if len(news) >= needed else ()


def _in_order(a: Part, b: Part) -> list[Node]:
    """The longest run of common words that both parts have in one order."""
    common = [lemma for lemma in a if lemma in b]
    if len(common) > 1 and common != (theirs := [lemma for lemma in b if lemma in a]):
        runs: list[tuple[int, list[str]]] = []
        for lemma in common:
            place = theirs.index(lemma)
            before = max((run for end, run in runs if end < place), key=len, default=[])
            runs.append((place, [*before, lemma]))
        common = max((run for _, run in runs), key=len)
    return [Node(a[lemma], b[lemma]) for lemma in common]


class _Reader:
    """Reads phrases off the trees, and at each mention takes in the others of the same thing."""

    def __init__(self, tree: Tree, has_content: Sequence[bool], arcs: Sequence[Arc]) -> None:
        self._tree, self._tokens, self._has_content = tree, tree.tokens, has_content
        self._arcs = arcs
        self._clauses: dict[int, Frame] = {}
        self._names: dict[int, list[int]] = {}
        for arc in arcs:
            if not arc.label:
                # All mentions of a thing share one list, and so learn of the later ones too.
                names = self._names.get(arc.target) or self._name(arc.target)
                self._names[arc.target] = names
                if arc.kind is not ArcKind.COREFERENCE:
                    longer, shorter = sorted((names, self._name(arc.source)), key=len, reverse=True)
                    known = {self._tokens[word].lemma for word in longer}
                    names[:] = longer + [w for w in shorter if self._tokens[w].lemma not in known]
                self._names[arc.source] = names

    def frames(self) -> dict[PhraseType, list[Frame]]:
        clauses = [
            self._clause(index)
            for index, token in enumerate(self._tokens)
            if token.tag.startswith("VB") and token.relation not in _NO_CLAUSE
        ]
        return {
            PhraseType.THICKET: clauses,
            PhraseType.RHETORICAL: list(self._labelled(ArcKind.RHETORICAL, RELATION_TAG)),
            PhraseType.COMMUNICATIVE: list(self._labelled(ArcKind.COMMUNICATIVE, ACTION_TAG)),
        }

    def _labelled(self, kind: ArcKind, tag: str) -> Iterator[Frame]:
        for arc in self._arcs:
            if arc.kind is not kind:
                continue
            first, cue = self._whole(arc.source), self._tokens[arc.cue]
            is_own_object = arc.target == arc.cue and kind is ArcKind.COMMUNICATIVE
            last = self._clause(arc.target).last if is_own_object else self._whole(arc.target)
            if kind is ArcKind.RHETORICAL:
                # "Closed after a fire" holds its own satellite.
                inside = {self._tokens[word] for word in self._tree.subtree(arc.target)}
                first = {lemma: token for lemma, token in first.items() if token not in inside}
            yield Frame(first, Token(arc.label, tag, arc.cue, "", cue.start, cue.end), last)

    def _whole(self, head: int) -> Part:
        if not self._tokens[head].tag.startswith("VB"):
            return self._part(self._tree.subtree(head))
        clause = self._clause(head)
        return clause.first | self._part([head]) | clause.last

    def _clause(self, verb: int) -> Frame:
        """In the active voice."""
        if verb not in self._clauses:
            tree, token = self._tree, self._tokens[verb]
            agent, patient = actor_of(tree, verb), tree.roles(verb)[1]
            if patient is not None and self._tokens[patient].tag.startswith("W"):
                patient = token.head
            rest = [] if patient is None else tree.subtree(patient, [verb])
            rest += tree.subtree(verb, tree.children(verb, *_NOT_COMPLEMENT))
            rest.remove(verb)
            actor = [] if agent is None else self._names.get(agent) or self._name(agent)
            self._clauses[verb] = Frame(self._part(actor), token, self._part(rest))
        return self._clauses[verb]

    def _name(self, noun: int) -> list[int]:
        """The words that say who or what a noun is. "The mayor of Leeds" is "Leeds mayor"."""
        tree = self._tree
        words: list[int] = []
        for child in tree.children(noun, *_IN_A_NAME):
            token = self._tokens[child]
            if token.relation == "prep":
                owners = tree.children(child, "pobj") if token.lemma == "of" else []
                words[:0] = [word for owner in owners for word in self._name(owner)]
            else:
                words += self._names.get(child) or self._name(child)
        return [*words, noun]

    def _part(self, words: Iterable[int]) -> Part:
        tokens, names, has_content = self._tokens, self._names, self._has_content
        part: Part = {}
        for mention in words:
            if mention in names:
                # A name keeps its words together, quoted from here where they stand here.
                name = {tokens[w].lemma: tokens[w] for w in names[mention] if has_content[w]}
                part |= {lemma: part.pop(lemma, token) for lemma, token in name.items()}
            elif has_content[mention]:
                part.setdefault(tokens[mention].lemma, tokens[mention])
        return part
