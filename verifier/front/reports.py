"""A story's reports as a card needs them, from what analysis has stored."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from verifier.analysis.english.clutter import bare_text
from verifier.analysis.languages.glossing import in_english
from verifier.linguistics.genre import is_a_notice, is_straight_news, without_dateline
from verifier.linguistics.sentences import sentences, split_sentences
from verifier.linguistics.syntax import Token
from verifier.model.item import Item, Kind
from verifier.model.profile import FIELD_SEPARATOR, unpack_embedding
from verifier.store import Session
from verifier.store.items import ItemState
from verifier.store.parses import Parses

_SENTENCE_WORDS = range(7, 61)
_A_DATELINE = 6  # tokens
_FINITE_VERBS = ("VBD", "VBP", "VBZ", "MD")
_LEANS_ON_THE_LAST = ("PRP", "PRP$", "CC", "RB")
_POINTS_BACK = ("this", "that", "these", "those", "such")
# A standfirst has no full stop, and neither has a caption or a link, which are shorter.
_FEWEST_WORDS_WITHOUT_A_STOP = 10
_CUT_SHORT_OR_A_LIST = re.compile(r"(?:…|\.\.\.|[,:;?？؟]|\[.*\])$|•")
# Single marks are apostrophes too, so they cannot be counted.
_HALF_A_QUOTE = re.compile(r"(?<!\S)['‘](?!\d)(?!.*['’](?!\w))|^(?!(?:.* )?['‘]).*[.!?]['’]$")
STOP = re.compile(r"[.!。！।॥۔։።။។][»”“\"’'」]?$")
# The replacement character, and what Windows code pages make of it.
GARBLED = re.compile("\ufffd|ï¿½|ďż˝|пїЅ")
_LONGEST_SENTENCE = 400
_FEWEST_CHARACTERS, _FEWEST_CHARACTERS_WITHOUT_A_STOP = 15, 60


@dataclass(frozen=True, eq=False)
class LeadReport:
    item: Item
    moment: float
    embedding: NDArray[np.float32]
    tokens: Sequence[Token]
    language: str

    @cached_property
    def is_straight(self) -> bool:
        item = self.item
        labels = [item.category or "", *item.tags, *(item.url or "").split("/")[3:-1]]
        labels.append(item.text[:30].partition(" - ")[0])
        return item.kind is not Kind.BLOG and all(
            is_straight_news(title, labels) for title in (item.title, self._english_title)
        )

    @cached_property
    def sentences(self) -> list[str]:
        """Those of its lead that are news, whole, and make sense without the one before."""
        whole = map(without_dateline, self._whole_sentences())
        return [t for t in whole if not (is_a_notice(t, self.item.title) or GARBLED.search(t))]

    @property
    def _english_title(self) -> str:
        return in_english(self.item.title, self.language)

    def _whole_sentences(self) -> list[str]:
        if self.language != "en":
            return _first_sentence(bare_text(self.item, ()), self.language)
        content = self.item.title + FIELD_SEPARATOR + self.item.text
        lead = [token for token in self.tokens if token.start > len(self.item.title)]
        spans = sentences(content, "en", lead[0].start, lead[-1].end) if lead else ()
        each = ([t for t in lead if start <= t.start < end] for start, end in spans)
        found = [_standing_alone(content, tokens) for tokens in each if len(tokens) > _A_DATELINE]
        # Later sentences take the first for granted.
        return list(filter(None, found)) if any(found[:1]) else []


def read_reports(session: Session, seeds: Sequence[ItemState]) -> list[LeadReport]:
    """In the order given, less any that has just been purged."""
    items = session.documents.items(seed.id for seed in seeds)
    parses = session.of(Parses).get(items)
    vectors = {entry.id: entry.packed_embedding for entry in session.gists.entries(seeds)}
    # An undated report must not pass for the latest.
    earliest = min((seed.moment for seed in seeds if seed.is_dated), default=None)
    return [
        LeadReport(
            items[s.id],
            s.moment if s.is_dated else earliest or s.moment,
            unpack_embedding(vectors[s.id]),
            parses[s.id].tokens,
            s.language or "en",
        )
        for s in seeds
        if s.id in parses and s.id in vectors
    ]


def _first_sentence(text: str, language: str) -> list[str]:
    """If it is whole. Without a parse, we cannot tell whether later ones stand alone."""
    first = next(iter(split_sentences(text.lstrip()[: 2 * _LONGEST_SENTENCE], language)), "")
    sentence = " ".join(first.split())
    fewest = _FEWEST_CHARACTERS if STOP.search(sentence) else _FEWEST_CHARACTERS_WITHOUT_A_STOP
    is_whole = (
        fewest <= len(sentence) < _LONGEST_SENTENCE
        and not (sentence[0].islower() or _CUT_SHORT_OR_A_LIST.search(sentence))
        and sum(map(sentence.count, '"«»“”„')) % 2 == 0
    )
    return [sentence] if is_whole else []


def _standing_alone(content: str, tokens: Sequence[Token]) -> str | None:
    first, end = tokens[0], tokens[-1].end
    words = content[first.start : end].split()
    text = " ".join(words)
    is_a_standfirst = content[end : end + 1] in "\n" and len(words) >= _FEWEST_WORDS_WITHOUT_A_STOP
    is_whole = (
        (is_a_standfirst or STOP.search(text))
        and not (text[0].islower() or _CUT_SHORT_OR_A_LIST.search(text))
        and text.count('"') % 2 == 0
        and not _HALF_A_QUOTE.search(text)
        and text.count("“") == text.count("”")
        and any(token.tag in _FINITE_VERBS for token in tokens)
    )
    leans = first.tag in _LEANS_ON_THE_LAST or first.lemma in _POINTS_BACK
    return text if is_whole and not leans and len(words) in _SENTENCE_WORDS else None
