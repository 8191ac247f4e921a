"""The sentence of an item that a query is looking for."""

from collections.abc import Iterator

from verifier.linguistics.sentences import split_sentences
from verifier.linguistics.words import WORD, stem, term, terms
from verifier.model.item import Item
from verifier.retrieval.search.readings import places_of

LONGEST_SNIPPET = 240

_LONGEST_READ = 60_000
_LONGEST_GLOSSED = 8000


def sentence_with(item: Item, wording: str) -> str | None:
    """The first sentence that has the words side by side, in any of their forms."""
    wanted = terms(wording)
    for sentence in _sentences(item, max(filter(term, WORD.findall(wording)), key=len, default="")):
        keys = terms(sentence)
        if any(keys[start : start + len(wanted)] == wanted for start in range(len(keys))):
            return sentence
    return None


def best_sentence(item: Item, query: str, language: str = "en") -> str:
    """The sentence of the text with most of the query's words; of equals, the first."""
    if language != "en":
        text = item.text[:_LONGEST_GLOSSED] or item.title
        sentences = (
            (each, places_of(query, each, language))
            for each in split_sentences(text, language) or [""]
        )
        best, places = max(sentences, key=lambda found: len(found[1]))
        return _around(best, places[0][0] if places else 0)
    wanted = set(terms(query))
    opening = next(iter(split_sentences(item.text[:LONGEST_SNIPPET])), "")
    return max(
        [opening or ", ".join(item.tags)[:LONGEST_SNIPPET], *_sentences(item, query)],
        key=lambda sentence: len(wanted.intersection(terms(sentence))),
    )


def _sentences(item: Item, words: str) -> Iterator[str]:
    """Those that might have one of the words, found without stemming the whole text."""
    starts = [stem(word)[:6].rstrip("ie") for word in WORD.findall(words) if term(word)]
    for line in (item.text[:_LONGEST_READ] or item.title).splitlines():
        if any(map(line.lower().__contains__, starts)):
            for sentence in split_sentences(line):
                if places := [at for at in map(sentence.lower().find, starts) if at >= 0]:
                    yield _around(sentence, min(places))


def _around(sentence: str, place: int) -> str:
    if len(sentence) <= LONGEST_SNIPPET:
        return sentence.strip()
    start = sentence.rfind(" ", 0, max(place - LONGEST_SNIPPET // 3, 0)) + 1
    return sentence[start : start + LONGEST_SNIPPET].rsplit(" ", 1)[0]
