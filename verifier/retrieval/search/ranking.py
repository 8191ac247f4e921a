"""Scores any engine's results for a query, by wording, generalization, taxonomy and meaning."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from verifier.analysis import models
from verifier.analysis.knowledge.taxonomy import Taxonomy, written
from verifier.engine import Engine
from verifier.linguistics.generalization import notation
from verifier.retrieval.search.features import Passage, compare, subjects_of

WEIGHTS = Path(__file__).parent / "weights.toml"
LONGEST_PASSAGE = 1000

_PHRASES_SHOWN = 3


@dataclass(frozen=True)
class Score:
    """`total` ranks. The other two are the papers' own scores, each with what earned it."""

    total: float
    generalization: float
    shared: str
    taxonomy: int
    path: str


class Ranker:
    """It uses the engine's parser, so one thread at a time."""

    def __init__(self, engine: Engine, taxonomy: Taxonomy, *, embeddings: bool = True) -> None:
        self._parse = engine.analyzer.parse
        self._taxonomy = taxonomy
        self._embedder = models.embedder() if embeddings else None

    def read(self, text: str) -> Passage:
        text = " ".join(text[:LONGEST_PASSAGE].split())
        vector = self._embedder.embed(text) if self._embedder else None
        embedding = None if vector is None else vector / np.linalg.norm(vector)
        return Passage(text, self._parse(text), subjects_of(text, self._taxonomy), embedding)

    def score(self, query: str, texts: Sequence[str]) -> list[Score]:
        weights = _weights()["with_embeddings" if self._embedder else "without_embeddings"]
        asked, results = self.read(query), list(map(self.read, texts))
        return [
            Score(
                total=round(sum(weights[name] * v for name, v in found.features.items()), 4),
                generalization=round(sum(phrase.score for phrase in found.shared), 2),
                shared=notation(found.shared[:_PHRASES_SHOWN], asked.text, result.text),
                taxonomy=int(found.features["taxonomy"]),
                path=written(found.path) if found.features["taxonomy"] else "",
            )
            for result, found in zip(results, compare(asked, results), strict=True)
        ]


@cache
def _weights() -> dict[str, dict[str, float]]:
    return tomllib.loads(WEIGHTS.read_text("utf-8"))
