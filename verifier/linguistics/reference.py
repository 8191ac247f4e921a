"""Which words of a paragraph stand for one thing: a thicket's arcs between nouns and pronouns."""

from collections.abc import Iterator, Mapping
from enum import StrEnum
from typing import NamedTuple

from verifier.linguistics.syntax import Tree

Sort = tuple[str, ...]
PERSON, BODY, CITY, COUNTRY = ("<person>",), ("<body>",), ("<city>",), ("<country>",)


class ArcKind(StrEnum):
    COREFERENCE = "coreference"
    SAME_ENTITY = "same entity"
    TAXONOMIC = "taxonomic"
    RHETORICAL = "rhetorical"
    COMMUNICATIVE = "communicative"


class Arc(NamedTuple):
    """A link between two tokens that no parse tree has. `cue` is the token that signals it."""

    kind: ArcKind
    source: int
    target: int
    label: str = ""
    cue: int = 0


_PEOPLE = """
    actor aide boy candidate chief child coach daughter director doctor driver envoy father friend
    girl governor gunman husband judge lawyer leader man mayor minister mother nurse officer
    official owner person pilot player president resident secretary senator singer soldier son
    spokesman spokeswoman student suspect teacher teen teenager victim wife witness woman worker
"""
_BODIES = "agency airline bank charity club company firm group organisation organization team union"
# Nouns by which a text refers back to a name.
_COMMON_SORTS = (
    dict.fromkeys(_PEOPLE.split(), PERSON)
    | dict.fromkeys(_BODIES.split(), BODY)
    | dict.fromkeys(("capital", "city", "town", "village"), CITY)
    | dict.fromkeys(("country", "nation"), COUNTRY)
)
_PRONOUNS = (
    dict.fromkeys(("he", "him", "his", "she", "her"), "person")
    | dict.fromkeys(("it", "its"), "thing")
    | dict.fromkeys(("they", "them", "their"), "several")
)
_MAYBE_PERSON = ("er", "or", "ist", "ian", "man", "ee", "ant", "ive")
_DEFINITE = ("the", "this", "that", "these", "those")
_SALIENCE = {"nsubj": 2.5, "nsubjpass": 2.5, "poss": 1.0, "dobj": 0.5, "npadvmod": -9.0}
_NAME_SALIENCE = 0.7
_TOKENS_A_POINT = 8
_FURTHEST_ANTECEDENT = 60


def reference_arcs(tree: Tree, sorts: Mapping[int, Sort]) -> Iterator[Arc]:
    """Arcs from later mentions to earlier ones. `sorts` are names' sorts and taxonomy paths."""
    tokens = tree.tokens
    nouns: list[int] = []
    first_use: dict[str, int] = {}
    for index, token in enumerate(tokens):
        if token.tag.startswith("PRP"):
            if token.lemma in _PRONOUNS:
                yield from _antecedent(tree, index, nouns, sorts)
        elif token.tag.startswith("NN"):
            is_name = token.tag.startswith("NNP")
            if token.relation == "compound":
                # "Iran" can be referred to in "Iran envoy"; "Ann" cannot in "Ann Lee".
                if is_name and not tokens[token.head].tag.startswith("NNP"):
                    nouns.append(index)
                continue
            earlier = first_use.setdefault(token.lemma, index)
            if earlier != index:
                is_known = is_name or _is_definite(tree, index)
                if is_known and _may_be_one(tree, index, earlier):
                    yield Arc(ArcKind.SAME_ENTITY, index, earlier)
            elif not is_name and (sort := _COMMON_SORTS.get(token.lemma) or sorts.get(index)):
                yield from _hyponym(tree, index, sort, nouns, sorts)
            nouns.append(index)


def _is_definite(tree: Tree, noun: int) -> bool:
    return any(tree.tokens[word].lemma in _DEFINITE for word in tree.children(noun, "det"))


def _may_be_one(tree: Tree, noun: int, earlier: int) -> bool:
    """Not "the red car" and "the blue car", nor "Ann Lee" and "Tom Lee"."""
    ours, theirs = (
        {tree.tokens[word].lemma for word in tree.children(head, "compound", "amod", "nummod")}
        for head in (noun, earlier)
    )
    agrees = not ours or not theirs or not ours.isdisjoint(theirs)
    return agrees and tree.root(noun) != tree.root(earlier)


def _hyponym(
    tree: Tree, noun: int, sort: Sort, nouns: list[int], sorts: Mapping[int, Sort]
) -> Iterator[Arc]:
    """From "the storm" to "a hurricane", or from "the city" to "Leeds"."""
    if not _is_definite(tree, noun) or tree.children(noun, "compound", "appos"):
        return
    narrower = [
        other
        for other in nouns
        if sorts.get(other, ())[: len(sort)] == sort and tree.root(other) != tree.root(noun)
    ]
    # Of two people, "the victim" may be either, or a third.
    if len({tree.tokens[other].lemma for other in narrower}) == 1:
        yield Arc(ArcKind.TAXONOMIC, noun, narrower[-1])


def _antecedent(
    tree: Tree, pronoun: int, nouns: list[int], sorts: Mapping[int, Sort]
) -> Iterator[Arc]:
    """The noun that agrees with the pronoun and is nearest and most prominent."""
    tokens = tree.tokens
    token, wanted = tokens[pronoun], _PRONOUNS[tokens[pronoun].lemma]
    is_subject = token.relation.startswith("nsubj")
    is_before_clause = is_subject and tree.children(token.head, "ccomp", "xcomp")
    if wanted == "thing" and is_before_clause and tokens[token.head].lemma == "be":
        return  # "It is hard to say" refers to nothing.
    barred = set(tree.ancestors(pronoun))
    if token.relation == "dobj":
        barred.update(tree.children(token.head, "nsubj"))

    best: tuple[float, int] | None = None
    for noun in nouns:
        other = tokens[noun]
        if noun in barred or pronoun - noun > _FURTHEST_ANTECEDENT:
            continue
        sort = _COMMON_SORTS.get(other.lemma) or sorts.get(noun)
        if other.tag.endswith("S"):
            agrees = wanted == "several"
        elif sort is None and (other.tag == "NNP" or other.lemma.endswith(_MAYBE_PERSON)):
            agrees = wanted != "several"
        else:
            agrees = wanted == ("person" if sort == PERSON else "thing")
        if agrees:
            salience = _SALIENCE.get(other.relation, 0) + _NAME_SALIENCE * (other.tag == "NNP")
            candidate = salience - (pronoun - noun) / _TOKENS_A_POINT, noun
            best = max(best or candidate, candidate)
    if best:
        yield Arc(ArcKind.COREFERENCE, pronoun, best[1])
