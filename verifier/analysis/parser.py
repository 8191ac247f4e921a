"""spaCy, behind plain types."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import cast

import spacy
from spacy.pipeline import Lemmatizer
from spacy.tokens import Token as SpacyToken

from verifier.linguistics.syntax import Token
from verifier.linguistics.words import Span, fold

_INFLECTED = {"NNS": "noun", "JJR": "adj", "JJS": "adj"} | dict.fromkeys(
    ("VBD", "VBG", "VBN", "VBZ"), "verb"
)
_PRESENT = {"am": "be", "are": "be", "'m": "be", "'re": "be", "'ve": "have"}


@dataclass
class Parsed:
    tokens: list[Token] = field(default_factory=list)
    entities: dict[Span, str] = field(default_factory=dict)


class Parser:
    def __init__(self, folder: Path) -> None:
        # The attribute ruler costs an eighth of the time, and Penn tags tell the lemmatizer enough.
        self._nlp = spacy.load(
            folder, exclude=["attribute_ruler", "senter"], disable=["lemmatizer"]
        )
        # spaCy's own lemmatizer scans its dictionary as a list, a tenth of a millisecond a word.
        table = cast(Lemmatizer, self._nlp.get_pipe("lemmatizer")).lookups.get_table
        self._irregular, self._suffixes = table("lemma_exc"), table("lemma_rules")
        self._dictionary = {pos: set(table("lemma_index")[pos]) for pos in set(_INFLECTED.values())}
        self._base_form = lru_cache(maxsize=50_000)(self._find_base_form)

    def parse(self, texts: Sequence[tuple[str, Sequence[Span]]]) -> list[Parsed]:
        """Parse the given passages of each text; offsets count from the start of the text."""
        results = [Parsed() for _ in texts]
        passages = [
            (text[start:end], (result, start))
            for (text, spans), result in zip(texts, results, strict=True)
            for start, end in spans
        ]
        # Without the zone, spaCy remembers every word that it has ever seen.
        with self._nlp.memory_zone():
            for doc, (result, offset) in self._nlp.pipe(passages, as_tuples=True, batch_size=64):
                first = len(result.tokens)
                for token in doc:
                    start = offset + token.idx
                    lemma, head = self._lemma(token), first + token.head.i
                    result.tokens.append(
                        Token(
                            lemma, token.tag_ or "XX", head, token.dep_, start, start + len(token)
                        )
                    )
                for entity in doc.ents:
                    span = offset + entity.start_char, offset + entity.end_char
                    result.entities[span] = entity.label_
        return results

    def _lemma(self, token: SpacyToken) -> str:
        word, part_of_speech = fold(token.text), _INFLECTED.get(token.tag_)
        return self._base_form(word, part_of_speech) if part_of_speech else _PRESENT.get(word, word)

    def _find_base_form(self, word: str, part_of_speech: str) -> str:
        """The model's exceptions, then its suffix rules, checked against its dictionary."""
        if irregular := self._irregular[part_of_speech].get(word):
            return str(irregular[0])
        rules = self._suffixes[part_of_speech]
        forms = [word.removesuffix(old) + new for old, new in rules if word.endswith(old)]
        known = (form for form in forms if form in self._dictionary[part_of_speech])
        return str(next(known, None) or next(filter(None, forms), word))
