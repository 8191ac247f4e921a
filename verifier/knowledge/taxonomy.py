"""A tree of subjects, each with the words by which texts mention it."""

import hashlib
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from pydantic import BaseModel, Field

from verifier.errors import VerifierError
from verifier.linguistics.words import terms

SHIPPED = Path(__file__).parent / "data" / "taxonomy.toml"

TaxonomyPath = tuple[str, ...]


class _TaxonomyFile(BaseModel):
    format: int = Field(ge=1, le=1)
    nodes: dict[str, list[str]]


class Taxonomy:
    def __init__(self, nodes: Mapping[TaxonomyPath, Sequence[str]]) -> None:
        self.digest = hashlib.sha256(repr(sorted(nodes.items())).encode()).hexdigest()[:8]
        self._starting_with: dict[int, list[tuple[tuple[int, ...], TaxonomyPath]]]
        self._starting_with = defaultdict(list)
        for path, wordings in nodes.items():
            if len(path) > 1 and path[:-1] not in nodes:
                raise ValueError(f"'{' > '.join(path)}' has no parent node")
            for keys in filter(None, map(terms, wordings)):
                self._starting_with[keys[0]].append((keys, path))

    @classmethod
    def load(cls, path: Path = SHIPPED) -> "Taxonomy":
        try:
            return cls.parse(path.read_text("utf-8-sig"))
        except (OSError, ValueError) as error:
            raise VerifierError(f"Cannot use the taxonomy {path}: {error}") from error

    @classmethod
    def parse(cls, text: str) -> "Taxonomy":
        nodes = _TaxonomyFile(**tomllib.loads(text)).nodes
        return cls({tuple(map(str.strip, key.split(">"))): nodes[key] for key in nodes})

    def mentions(self, keys: Sequence[int]) -> Iterator[tuple[TaxonomyPath, int, int]]:
        """Each node that a run of terms mentions, with the first and last term of the mention."""
        for first, key in enumerate(keys):
            if key in self._starting_with:
                for wording, path in self._starting_with[key]:
                    if tuple(keys[first : first + len(wording)]) == wording:
                        yield path, first, first + len(wording) - 1
