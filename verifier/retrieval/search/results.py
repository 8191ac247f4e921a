"""Stored items that were found by their words, ranked again by what they share with the query."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from verifier.analysis.languages.glossing import in_english
from verifier.model.item import Item, Kind
from verifier.retrieval.search.finder import Found
from verifier.retrieval.search.ranking import Ranker, Score
from verifier.retrieval.search.readings import best_reading
from verifier.retrieval.search.snippets import best_sentence

RERANKED = 30
MOST_RESULTS = 100

# Ranking reads only a headline and one sentence; the first search has read the whole text.
_WHOLE_TEXT_WEIGHT = 3.0


@dataclass(frozen=True)
class SearchResult:
    """`original_rank` is the place by words alone. `shared` and `path` explain the two scores."""

    rank: int
    original_rank: int
    score: float
    generalization: float
    taxonomy: int
    id: str
    kind: Kind
    story: str | None
    title: str
    language: str
    snippet: str
    shared: str
    path: str


def rerank(ranker: Ranker, query: str, found: Sequence[Found]) -> list[SearchResult]:
    languages = [one.state.language or "en" for one in found]
    snippets = [best_sentence(one.item, query, one.state.language or "en") for one in found]
    passages = [_passage(one.item, text) for one, text in zip(found, snippets, strict=True)]
    scores = _scores(ranker, query, passages, languages)
    best = max((one.score for one in found), default=0) or 1
    totals = [
        round(score.total + _WHOLE_TEXT_WEIGHT * one.score / best, 4)
        for one, score in zip(found, scores, strict=True)
    ]
    order = sorted(range(len(found)), key=lambda at: (found[at].item.id != query, -totals[at]))
    return [
        SearchResult(
            rank=rank,
            original_rank=at + 1,
            score=totals[at],
            generalization=scores[at].generalization,
            taxonomy=scores[at].taxonomy,
            id=found[at].item.id,
            kind=found[at].item.kind,
            story=found[at].state.story,
            title=found[at].item.title,
            language=languages[at],
            snippet=snippets[at],
            shared=scores[at].shared,
            path=scores[at].path,
        )
        for rank, at in enumerate(order, 1)
    ]


def _scores(
    ranker: Ranker, query: str, passages: Sequence[str], languages: Sequence[str]
) -> list[Score]:
    """Other languages are ranked by their gloss, whose grammar is not worth showing."""
    by_reading: dict[str, list[int]] = {}
    for at, (passage, language) in enumerate(zip(passages, languages, strict=True)):
        by_reading.setdefault(best_reading(query, passage, language), []).append(at)
    scores: dict[int, Score] = {}
    for reading, rows in by_reading.items():
        texts = [in_english(passages[at], languages[at]) for at in rows]
        scores |= zip(rows, ranker.score(reading, texts), strict=True)
    return [
        scores[at] if language == "en" else replace(scores[at], generalization=0.0, shared="")
        for at, language in enumerate(languages)
    ]


def _passage(item: Item, snippet: str) -> str:
    title = item.title[:300].rstrip()
    return f"{title}{'.' * title[-1:].isalnum()} {snippet}"
