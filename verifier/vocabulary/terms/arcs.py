"""Terms in a parse, each with the dependency arcs and bi-arcs that it stands in.

`dobj<fight` is the object of "fight", and `amod>wild` has the adjective "wild". A bi-arc is two
steps through the tree, as in `pobj<of prep<cause`.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verifier.linguistics.syntax import Token
from verifier.linguistics.words import Span, term

_COMMON_NOUNS = ("NN", "NNS")
_SHORTEST, _LONGEST = 3, 40


class Use(NamedTuple):
    term: str
    span: Span
    arcs: list[str]


def uses_in(tokens: Sequence[Token]) -> Iterator[Use]:
    """Every common noun, and every compound of two."""
    links: list[list[tuple[str, int]]] = [[] for _ in tokens]
    for at, token in enumerate(tokens):
        if token.head != at and token.tag[0].isalpha() and token.tag != "HYPH":
            links[at].append((f"{token.relation}<", token.head))
            links[token.head].append((f"{token.relation}>", at))
    words = ["#" if token.tag == "CD" else token.lemma for token in tokens]

    def arcs(noun: int, without: int | None = None) -> Iterator[str]:
        for link, near in links[noun]:
            if near == without:
                continue
            yield link
            yield f"{link}{words[near]}"
            for next_link, far in links[near]:
                if far != noun:
                    yield f"{link}{words[near]} {next_link}{words[far]}"
                    yield f"{link}* {next_link}{words[far]}"

    for at, token in enumerate(tokens):
        if not _is_term(token):
            continue
        yield Use(token.lemma, token.span, list(arcs(at)))
        before = tokens[at - 1]
        if at and before.relation == "compound" and before.head == at and _is_term(before):
            span = before.start, token.end
            yield Use(f"{before.lemma} {token.lemma}", span, list(arcs(at, without=at - 1)))


def _is_term(token: Token) -> bool:
    is_word = token.lemma.isalpha() and _SHORTEST <= len(token.lemma) <= _LONGEST
    return token.tag in _COMMON_NOUNS and is_word and bool(term(token.lemma))
