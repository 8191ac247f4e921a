"""Sekine and Suzuki's method: a category's typical query contexts, then what else fills them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from verifier.analysis.knowledge.known_names import name_words
from verifier.linguistics.words import FUNCTION_WORDS, WORD
from verifier.vocabulary.texts import Progress

Words = tuple[str, ...]

CONTEXTS = 20

_REFERENCE_CONTEXTS = 1000
_LONGEST_NAME = 6  # words
_LONGEST_QUERY = 200  # characters; anything longer was pasted


class QueryPattern(NamedTuple):
    """A query with a hole where a name stood."""

    before: Words
    after: Words

    def __str__(self) -> str:
        return " ".join((*self.before, "#", *self.after))


class NewName(NamedTuple):
    name: str
    contexts: tuple[QueryPattern, ...]


class Harvest(NamedTuple):
    """Both best first."""

    contexts: dict[QueryPattern, float]
    names: list[NewName]


def harvest(
    queries: Iterable[str],
    known: Iterable[str],
    contexts: int = CONTEXTS,
    progress: Progress = lambda done, total: None,
) -> Harvest:
    """`queries` is a log: one that was asked ten times comes ten times."""
    asked = Counter[str]()
    for done, query in enumerate(queries, 1):
        if len(query) <= _LONGEST_QUERY:
            asked[query] += 1
        progress(done, None)
    members = {_without_article(name_words(name)) for name in known}
    fillers = _fillers(asked, members)
    scores = score_contexts(fillers, members)
    best = sorted(scores, key=lambda context: (-scores[context], context))[:contexts]

    found: dict[Words, list[QueryPattern]] = defaultdict(list)
    uses = Counter[Words]()
    for context in best:
        for words, count in fillers[context].items():
            if words not in members and _could_be_a_name(words):
                found[words].append(context)
                uses[words] += count

    def rank(words: Words) -> tuple[int, float, int, Words]:
        """The paper counts contexts. In a small log some of the best are below par: not those."""
        points = [scores[context] for context in found[words]]
        return -sum(point >= 0 for point in points), -sum(points), -uses[words], words

    spelling = _spellings(asked)
    names = [
        NewName(" ".join(map(spelling.__getitem__, words)), tuple(found[words]))
        for words in sorted(found, key=rank)
    ]
    return Harvest({context: scores[context] for context in best}, names)


def score_contexts(
    fillers: Mapping[QueryPattern, Counter[Words]], members: set[Words]
) -> dict[QueryPattern, float]:
    """f_type × log(g / C), where g = f_type / F_inst and C is that ratio over common contexts."""
    types = {context: len(members & found.keys()) for context, found in fillers.items()}
    instances = {context: found.total() for context, found in fillers.items()}
    common = sorted(types, key=lambda context: (-types[context], context))[:_REFERENCE_CONTEXTS]
    if not common:
        return {}
    usual = sum(map(types.__getitem__, common)) / sum(map(instances.__getitem__, common))
    return {c: types[c] * math.log(types[c] / instances[c] / usual) for c in fillers}


def _fillers(asked: Counter[str], members: set[Words]) -> dict[QueryPattern, Counter[Words]]:
    """For each context of a known name, all that ever stands in it."""
    log = Counter[Words]()
    for typed, count in asked.items():
        log[name_words(typed)] += count
    longest = max([_LONGEST_NAME, *map(len, members)])
    fillers: dict[QueryPattern, Counter[Words]] = {
        context: Counter()
        for query in log
        for words, context in _cuts(query, longest)
        if words in members
    }
    for query, count in log.items():
        for words, context in _cuts(query, longest):
            if context in fillers:
                fillers[context][_without_article(words)] += count
    return fillers


def _cuts(query: Words, longest: int) -> Iterator[tuple[Words, QueryPattern]]:
    for start in range(len(query)):
        for end in range(start + 1, min(start + longest, len(query)) + 1):
            if end - start < len(query):
                yield query[start:end], QueryPattern(query[:start], query[end:])


def _without_article(words: Words) -> Words:
    return words[1:] if words[:1] == ("the",) and len(words) > 1 else words


def _could_be_a_name(words: Words) -> bool:
    """Not "in leeds" or "how to". "US" and "WHO" are names, whatever else they are."""
    is_fragment = not FUNCTION_WORDS.isdisjoint((words[0], words[-1]))
    has_letters = sum(map(str.isalpha, "".join(words))) > 1
    return words in (("us",), ("who",)) or (has_letters and not is_fragment)


def _spellings(asked: Counter[str]) -> dict[str, str]:
    """Each plain word as readers most often type it, accents and all."""
    typed = Counter[str]()
    for query, count in asked.items():
        typed.update(dict.fromkeys(WORD.findall(query), count))
    return {name_words(word)[0]: word for word, _ in reversed(typed.most_common())}
