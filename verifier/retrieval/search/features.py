"""What ranking measures between a query and each of its results."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from verifier.analysis.knowledge.taxonomy import Taxonomy, TaxonomyPath
from verifier.linguistics.generalization import Generalization, Parse
from verifier.linguistics.thicket import Thicket, generalize_thickets
from verifier.linguistics.words import WORD, stem, term, terms
from verifier.retrieval.rarity import general_rarity

_QUESTION = re.compile(r"\W*(?:\w+ )?(wh(?:o|om|at|en|ere|ich|y)|how(?: \w+)?)\b", re.IGNORECASE)
_AMOUNTS = ("many", "much", "long", "old", "big", "far", "tall", "high", "large", "deep", "often")
_YEAR = re.compile(r"\b(?:1\d|20)\d\ds?\b|\bcentury\b")
_BACK_REFERENCES = ("he", "she", "it", "they", "this", "these", "his", "her", "its", "their")


@dataclass(frozen=True)
class Passage:
    text: str
    parse: Parse
    subjects: set[TaxonomyPath]
    embedding: NDArray[np.float32] | None

    @cached_property
    def thicket(self) -> Thicket:
        return Thicket(self.parse)

    @cached_property
    def stems(self) -> list[str]:
        return [stem(word) for word in WORD.findall(self.text) if term(word)]


@dataclass(frozen=True)
class Comparison:
    shared: list[Generalization]
    path: TaxonomyPath
    features: dict[str, float]


def subjects_of(text: str, taxonomy: Taxonomy) -> set[TaxonomyPath]:
    return {path for path, _, _ in taxonomy.mentions(terms(text))}


def compare(query: Passage, results: Sequence[Passage]) -> Iterator[Comparison]:
    """The results' order plays no part."""
    asked = {word: general_rarity(word) for word in query.stems}
    uses = Counter(word for result in results for word in asked.keys() & result.stems)
    # A word that all results have cannot tell them apart.
    telling = {word: math.log((len(results) + 1) / (uses[word] + 0.5)) for word in uses}
    for result in results:
        found = [word for word in asked if word in result.stems]
        shared = generalize_thickets(query.parse, query.thicket, result.parse, result.thicket)
        path, taxonomy_score = _closest_path(query.subjects, result.subjects)
        features = {
            "words": sum(asked[word] for word in found) / (sum(asked.values()) or 1),
            "telling_words": sum(telling[word] for word in found) / math.sqrt(len(asked) or 1),
            "generalization": math.log1p(sum(phrase.score for phrase in shared)),
            "taxonomy": taxonomy_score,
            **_as_an_answer(query, result),
        }
        if query.embedding is not None and result.embedding is not None:
            features["meaning"] = float(query.embedding @ result.embedding)
        yield Comparison(shared, path, features)


def _closest_path(asked: set[TaxonomyPath], given: set[TaxonomyPath]) -> tuple[TaxonomyPath, int]:
    """The path with most of the query's nodes, and how many of its nodes the result has.

    The result must have those that the query has, or it scores nothing.
    """

    def steps(path: TaxonomyPath) -> set[TaxonomyPath]:
        return {path[:depth] for depth in range(1, len(path) + 1)}

    path = max(asked, key=lambda path: (len(steps(path) & asked), len(path), path), default=())
    spoken_of = {step for mentioned in given for step in steps(mentioned)}
    if not path or not steps(path) & asked <= spoken_of:
        return path, 0
    return path, max(len(steps(path) & given), 1)


def _as_an_answer(query: Passage, result: Passage) -> dict[str, float]:
    """Whether the result has the form of an answer. For a query that asks nothing, all are 0."""
    question = _QUESTION.match(query.text)
    tokens = result.parse.tokens
    if not (question and tokens):
        return {}
    word, _, degree = question[1].lower().partition(" ")
    new = [token for token in tokens if stem(token.lemma) not in query.stems]
    if word == "when" or "year" in query.stems:
        has_type = bool(_YEAR.search(result.text))
    elif degree in _AMOUNTS:
        has_type = any(token.tag == "CD" and not _YEAR.match(token.lemma) for token in new)
    elif word == "where":
        has_type = any(t.tag == "NNP" and tokens[t.head].lemma in ("in", "at", "near") for t in new)
    else:
        has_type = word == "who" and any(t.tag == tokens[t.head].tag == "NNP" for t in new)
    root = next(place for place, token in enumerate(tokens) if token.head == place)
    is_definition = any(t.relation == "attr" and t.head == root for t in tokens)
    wants_a_fact = word == "when" or degree in _AMOUNTS
    opening = {stem(token.lemma) for token in tokens[:root]}
    names_the_subject = len(opening.intersection(query.stems)) / (len(set(query.stems)) or 1)
    return {
        "answer_type": has_type and wants_a_fact,
        "name_given": has_type and not wants_a_fact,
        "definition": is_definition and not wants_a_fact,
        "defines_the_subject": is_definition * names_the_subject,
        "names_the_subject": names_the_subject,
        "refers_back": any(token.lemma in _BACK_REFERENCES for token in tokens[: root + 1]),
        "whole_sentence": result.text.rstrip(" \"”')").endswith(".") and tokens[root].tag[0] == "V",
        "length": math.log(min(len(tokens), 60) / 25),
    }
