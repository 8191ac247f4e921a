"""Parse trees, and the phrases that generalization works on."""

from collections.abc import Iterator, Sequence
from enum import StrEnum

from msgspec import Struct

from verifier.linguistics.words import Span

ANY = "*"
# The tags of nodes that stand for a rhetorical relation or a communicative action, not for a word.
LABEL_TAGS = RELATION_TAG, ACTION_TAG = "RST", "CA"
_LONGEST_PHRASE = 14


class Token(Struct, frozen=True, array_like=True, gc=False):
    """A node of a dependency tree. `head` is an index; a sentence's root points at itself."""

    lemma: str
    tag: str
    head: int
    relation: str
    start: int
    end: int

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def part_of_speech(self) -> str:
        """The Penn tag without its inflection: NN for every noun, VB for every verb."""
        return self.tag[:2]


class PhraseType(StrEnum):
    NOUN = "np"
    PREPOSITIONAL = "pp"
    ADJECTIVE = "adjp"
    VERB = "vp"
    CLAUSE = "svo"
    # These three come from thickets, and are never stored.
    THICKET = "tp"
    RHETORICAL = "rp"
    COMMUNICATIVE = "cp"


class Phrase(Struct, frozen=True, array_like=True, gc=False):
    """Indexes of tokens, in reading order or in the order of an equivalent wording."""

    type: PhraseType
    words: tuple[int, ...]


_SUBJECTS = {"nsubj", "nsubjpass", "csubj", "csubjpass", "expl"}
_OTHER_CLAUSES = {"advcl", "ccomp", "relcl", "parataxis", "conj", "cc", "mark", "appos", "punct"}
_AUXILIARIES = {"aux", "auxpass"}


class Tree:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self._children: list[list[int]] = [[] for _ in tokens]
        for index, token in enumerate(tokens):
            if token.head != index:
                self._children[token.head].append(index)

    def children(self, head: int, *relations: str) -> list[int]:
        return [c for c in self._children[head] if self.tokens[c].relation in relations]

    def ancestors(self, word: int) -> Iterator[int]:
        while (head := self.tokens[word].head) != word:
            yield (word := head)

    def root(self, word: int) -> int:
        while (head := self.tokens[word].head) != word:
            word = head
        return word

    def subtree(self, head: int, without: Sequence[int] = ()) -> list[int]:
        """The head and its dependents, short of the clauses that are phrases of their own."""
        words = [head]
        for child in self._children[head]:
            token = self.tokens[child]
            if child in without or token.relation in _OTHER_CLAUSES or not token.tag[0].isalpha():
                continue
            words += self.subtree(child)
        return sorted(words)

    def prepositional_objects(self, head: int, preposition: str) -> Iterator[tuple[int, int]]:
        for link in self.children(head, "prep", "agent"):
            if self.tokens[link].lemma == preposition:
                yield from ((link, noun) for noun in self.children(link, "pobj"))

    def roles(self, verb: int) -> tuple[int | None, int | None]:
        """Who acts and who is acted on, whatever the voice."""
        token = self.tokens[verb]
        subjects = self.children(verb, "nsubj")
        objects = self.children(verb, "dobj", "nsubjpass")
        agents = [noun for _, noun in self.prepositional_objects(verb, "by")]
        if token.relation == "acl":
            subjects = [token.head]
        elif token.relation == "conj" and not subjects and not self.children(verb, "nsubjpass"):
            subjects = self.children(token.head, "nsubj")
            objects = objects or self.children(token.head, "nsubjpass")
        # Headlines and reduced clauses leave out the auxiliary: "Man shot by police".
        has_no_auxiliary = token.tag in ("VBN", "VBD") and agents and not objects
        if has_no_auxiliary or (token.relation == "acl" and token.tag == "VBN"):
            subjects, objects = agents, subjects
        elif not subjects:
            subjects = agents
        return next(iter(subjects), None), next(iter(objects), None)

    def phrases(self) -> tuple[Phrase, ...]:
        """Every sub-tree by phrase type, and its equivalent wordings."""
        found: list[tuple[PhraseType, list[int]]] = []
        for index, token in enumerate(self.tokens):
            match token.part_of_speech:
                case "NN" | "CD" if token.relation not in ("compound", "nummod"):
                    found += [(PhraseType.NOUN, words) for words in self._noun_wordings(index)]
                case "VB" if token.relation not in (*_AUXILIARIES, "amod"):
                    found += self._verb_wordings(index)
                case "IN" if token.relation in ("prep", "agent"):
                    found.append((PhraseType.PREPOSITIONAL, self.subtree(index)))
                case "JJ" if token.relation != "amod":
                    found.append((PhraseType.ADJECTIVE, self.subtree(index)))
        return tuple(dict.fromkeys(Phrase(t, tuple(w[:_LONGEST_PHRASE])) for t, w in found))

    def _noun_wordings(self, noun: int) -> Iterator[list[int]]:
        plain = self.subtree(noun)
        yield plain
        for of, owner in self.prepositional_objects(noun, "of"):
            # "The mayor of Leeds" is also "Leeds mayor".
            articles = self.children(noun, "det")
            yield self.subtree(owner) + self.subtree(noun, without=[of, *articles])
        for other_name in self.children(noun, "appos"):
            # "Ann Lee, the mayor" is also "the mayor Ann Lee".
            yield plain + self.subtree(other_name)
            yield self.subtree(other_name) + plain

    def _verb_wordings(self, verb: int) -> Iterator[tuple[PhraseType, list[int]]]:
        predicate = self.subtree(verb, without=self.children(verb, *_SUBJECTS, *_AUXILIARIES))
        yield PhraseType.VERB, predicate
        agent, patient = self.roles(verb)
        if patient is not None and patient < verb:
            # "A man was shot by police" is also "shot a man".
            by_agent = self.subtree(self.tokens[agent].head) if agent and agent > verb else []
            rest = [word for word in predicate if word > verb and word not in by_agent]
            yield PhraseType.VERB, [verb, *self.subtree(patient, without=[verb]), *rest]
        if agent is not None:
            yield PhraseType.CLAUSE, [agent, verb] if patient is None else [agent, verb, patient]
