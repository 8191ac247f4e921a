"""spaCy, behind plain types."""

import threading
from collections.abc import Sequence
from contextlib import nullcontext
from functools import lru_cache
from pathlib import Path
from typing import Any, cast

import spacy
from spacy import attrs
from spacy.pipeline import Lemmatizer, TrainablePipe
from spacy.tokens import Token as SpacyToken
from thinc.api import NumpyOps

from verifier.linguistics.syntax import Token
from verifier.linguistics.words import Span, fold

_INFLECTED = {"NNS": "noun", "JJR": "adj", "JJS": "adj"} | dict.fromkeys(
    ("VBD", "VBG", "VBN", "VBZ"), "verb"
)
_FEATURES_READ = attrs.NORM, attrs.PREFIX, attrs.SUFFIX, attrs.SHAPE, attrs.IS_SPACE
_WORDS_REMEMBERED = 40_000
_PRESENT = {"am": "be", "are": "be", "'m": "be", "'re": "be", "'ve": "have"}


class Parser:
    def __init__(self, folder: Path) -> None:
        # These would more than double the time. Names are found in the whole text without a model.
        unused = ["attribute_ruler", "ner", "senter"]
        self._nlp = spacy.load(folder, exclude=unused, disable=["lemmatizer"])
        # NumPy's matrix product is over half again as quick as the one that spaCy brings.
        arithmetic = NumpyOps(use_blis=False)
        for _, component in self._nlp.pipeline:
            for layer in cast(TrainablePipe, component).model.walk():
                layer.ops = arithmetic
        # For each new word spaCy works out two dozen features, of which the model reads these.
        vocabulary = cast(Any, self._nlp.vocab)
        vocabulary.lex_attr_getters = {k: vocabulary.lex_attr_getters[k] for k in _FEATURES_READ}
        self._one_at_a_time = threading.Lock()
        # spaCy's own lemmatizer scans its dictionary as a list, a tenth of a millisecond a word.
        table = cast(Lemmatizer, self._nlp.get_pipe("lemmatizer")).lookups.get_table
        self._irregular, self._suffixes = table("lemma_exc"), table("lemma_rules")
        self._dictionary = {pos: set(table("lemma_index")[pos]) for pos in set(_INFLECTED.values())}
        self._base_form = lru_cache(maxsize=50_000)(self._find_base_form)

    def parse(self, texts: Sequence[tuple[str, Sequence[Span]]]) -> list[list[Token]]:
        """Parse the given passages of each text; offsets count from the start of the text."""
        results: list[list[Token]] = [[] for _ in texts]
        passages = [
            (text[start:end], (tokens, start))
            for (text, spans), tokens in zip(texts, results, strict=True)
            for start, end in spans
        ]
        # Outside a zone spaCy remembers every word, which is quicker until there are too many.
        has_room = len(self._nlp.vocab) < _WORDS_REMEMBERED
        with self._one_at_a_time, nullcontext() if has_room else self._nlp.memory_zone():
            for doc, (tokens, offset) in self._nlp.pipe(passages, as_tuples=True, batch_size=64):
                first = len(tokens)
                for token in doc:
                    span = offset + token.idx, offset + token.idx + len(token)
                    tag, head = token.tag_ or "XX", first + token.head.i
                    tokens.append(Token(self._lemma(token), tag, head, token.dep_, *span))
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
