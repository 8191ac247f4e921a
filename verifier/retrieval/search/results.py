"""Stored items that were found by their words, ranked again by what they share with the query."""

from collections.abc import Sequence
from dataclasses import dataclass

from verifier.model.item import Item, Kind
from verifier.retrieval.search.finder import Found
from verifier.retrieval.search.ranking import Ranker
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
    snippet: str
    shared: str
    path: str


def rerank(ranker: Ranker, query: str, found: Sequence[Found]) -> list[SearchResult]:
    snippets = [best_sentence(one.item, query) for one in found]
    passages = [_passage(one.item, text) for one, text in zip(found, snippets, strict=True)]
    scores = ranker.score(query, passages) if found else []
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
            snippet=snippets[at],
            shared=scores[at].shared,
            path=scores[at].path,
        )
        for rank, at in enumerate(order, 1)
    ]


def _passage(item: Item, snippet: str) -> str:
    title = item.title[:300].rstrip()
    return f"{title}{'.' * title[-1:].isalnum()} {snippet}"
