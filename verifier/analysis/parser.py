"""spaCy, behind plain types."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import cast

import spacy
from spacy.pipeline import Lemmatizer
from spacy.tokens import Token as SpacyToken

from verifier.linguistics.syntax import Token
from verifier.linguistics.words import Span, fold

_INFLECTED = {"NNS": "NOUN", "JJR": "ADJ", "JJS": "ADJ"} | dict.fromkeys(
    ("VBD", "VBG", "VBN", "VBP", "VBZ"), "VERB"
)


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
        self._lemmatizer = cast(Lemmatizer, self._nlp.get_pipe("lemmatizer"))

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
            self._lemmatizer.cache.clear()
        return results

    def _lemma(self, token: SpacyToken) -> str:
        if token.tag_ not in _INFLECTED:
            return fold(token.text)
        token.pos_ = _INFLECTED[token.tag_]
        return fold(self._lemmatizer.rule_lemmatize(token)[0])
