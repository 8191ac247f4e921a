"""How a corpus writes each language's words, which shows the names among them."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from verifier.analysis.languages.lexicon import TOKEN, plain
from verifier.linguistics.language_names import language_code
from verifier.model.item import Item

_MID_SENTENCE = re.compile(r"\b([^\W\d_]+)[ '’](?=([^\W\d_]+))")
_FEWEST_ITEMS = 3
_SHARE_AFTER_AN_ARTICLE = 0.12


@dataclass
class Spellings:
    """Counts are of items. Only what follows another word shows its own case."""

    uses: Counter[str] = field(default_factory=Counter)
    lower: Counter[str] = field(default_factory=Counter)
    upper: Counter[str] = field(default_factory=Counter)
    after: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    def count(self, item: Item) -> None:
        text = f"{item.title}\n{item.text}"
        self.uses.update({plain(t[0]) for t in TOKEN.finditer(text) if not t.lastgroup})
        for before, word in set(_MID_SENTENCE.findall(text)):
            (self.upper if word[0].isupper() else self.lower)[plain(word)] += 1
            self.after[plain(word)][plain(before)] += 1

    def common(self) -> list[str]:
        ranked = sorted(self.uses, key=lambda word: (-self.uses[word], word))
        return [word for word in ranked if self.uses[word] >= _FEWEST_ITEMS]

    def as_written(self, word: str) -> str:
        return word.capitalize() if self.upper[word] > self.lower[word] else word

    def is_ordinary(self, word: str, articles: Collection[str]) -> bool:
        is_a_noun = bool(articles and self.is_a_noun(word, articles))
        return is_a_noun or self.lower[word] > 3 * self.upper[word]

    def is_a_noun(self, word: str, articles: Iterable[str]) -> bool | None:
        """Where all nouns have capitals, a name is one that seldom has an article."""
        if self.upper[word] < _FEWEST_ITEMS or self.lower[word] > self.upper[word]:
            return None
        after_an_article = sum(self.after[word][article] for article in articles)
        return after_an_article >= _SHARE_AFTER_AN_ARTICLE * self.upper[word]


def spellings_in(items: Iterable[Item]) -> dict[str, Spellings]:
    found: dict[str, Spellings] = defaultdict(Spellings)
    for item in items:
        found[language_code(item.language or "")].count(item)
    return found
