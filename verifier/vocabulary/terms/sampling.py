"""Parsing is slow, so it is spent on the sentences that say most about the less common words."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from verifier.analysis.english.parser import Parser
from verifier.linguistics.sentences import sentences
from verifier.linguistics.syntax import Token
from verifier.linguistics.words import Span
from verifier.vocabulary.texts import Progress, Text

PARSED_WORDS = 3_000_000

_LOWER_CASE_WORD = re.compile(r"\b[a-z]{3,}\b")
_LONGEST_SENTENCE = 500
_FEWEST_USES = 8  # a rarer word will not reach the map anyway
_ENOUGH_USES = 100
_TEXTS_A_BATCH = 100


def passages(text: str) -> Iterator[Span]:
    """Its sentences, of which a run-on one is cut short."""
    return ((start, min(end, start + _LONGEST_SENTENCE)) for start, end in sentences(text))


def parse_sample(
    texts: Sequence[Text], parser: Parser, most_words: int, progress: Progress
) -> Iterator[tuple[str, list[Token]]]:
    """Each text's item, and the tokens of its chosen sentences."""
    chosen = sorted(_richest_sentences(texts, most_words).items())
    for start in range(0, len(chosen), _TEXTS_A_BATCH):
        batch = [(texts[at], spans) for at, spans in chosen[start : start + _TEXTS_A_BATCH]]
        parses = parser.parse([(text.content, sorted(spans)) for text, spans in batch])
        for (text, _), tokens in zip(batch, parses, strict=True):
            yield text.item, tokens
        progress(start + len(batch), len(chosen))


def _richest_sentences(texts: Sequence[Text], most_words: int) -> dict[int, list[Span]]:
    uses = Counter[str]()
    for text in texts:
        uses.update(_LOWER_CASE_WORD.findall(text.content))
    worth: dict[str, float] = defaultdict(float)
    worth.update((word, 1 / max(n, _ENOUGH_USES)) for word, n in uses.items() if n >= _FEWEST_USES)

    distinct: dict[int, tuple[float, int, int, Span]] = {}  # boilerplate counts once
    for at, text in enumerate(texts):
        for start, end in passages(text.content):
            sentence = text.content[start:end]
            words = sentence.count(" ") + 1
            richness = sum(map(worth.__getitem__, _LOWER_CASE_WORD.findall(sentence))) / (words + 5)
            distinct.setdefault(hash(sentence), (richness, words, at, (start, end)))

    chosen: dict[int, list[Span]] = defaultdict(list)
    for _, words, at, span in sorted(distinct.values(), reverse=True):
        if most_words <= 0:
            break
        chosen[at].append(span)
        most_words -= words
    return chosen
