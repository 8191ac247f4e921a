"""A tree of subjects, each with the words by which texts mention it."""

import hashlib
import json
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from verifier.errors import VerifierError
from verifier.linguistics.words import terms

SHIPPED = Path(__file__).parent / "data" / "taxonomy.toml"
LONGEST_WORDING = 200
DEEPEST = 20

TaxonomyPath = tuple[str, ...]
Keys = tuple[int, ...]

_BLANKS = re.compile(r"[\s\x00-\x1f\x7f]+")


def tidy(wording: str) -> str:
    return _BLANKS.sub(" ", wording).strip()


Wording = Annotated[str, Field(max_length=LONGEST_WORDING), AfterValidator(tidy)]


class Approval(StrEnum):
    """Only accepted nodes under accepted parents are in force."""

    ACCEPTED = "accepted"
    PROPOSED = "proposed"
    REJECTED = "rejected"


class Subject(BaseModel):
    """A `learned` node keeps the phrase that it came from, and counts only beside its parent.

    `support` is how many search results shared that phrase; `examples` are ids or URLs of some.
    `removed` are terms that an editor took out. `labels` are the node's names by language, the
    preferred one first.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    terms: tuple[Wording, ...] = ()
    status: Approval = Approval.ACCEPTED
    learned: Wording = ""
    support: int = Field(default=0, ge=0)
    examples: tuple[str, ...] = ()
    removed: tuple[Wording, ...] = ()
    labels: dict[str, tuple[Wording, ...]] = Field(default_factory=dict)
    uri: str = ""


class _TaxonomyFile(BaseModel):
    format: int = Field(ge=1, le=1)
    nodes: dict[str, list[str] | dict[str, object]]


def written(path: TaxonomyPath) -> str:
    return " > ".join(path)


def path_of(text: str) -> TaxonomyPath:
    return tuple(map(tidy, text.split(">"))) if text.strip() else ()


class Taxonomy:
    def __init__(self, nodes: Mapping[TaxonomyPath, Subject]) -> None:
        self._children: dict[TaxonomyPath, list[TaxonomyPath]] = {(): []} | {p: [] for p in nodes}
        for path in nodes:
            if not path or not all(0 < len(name) <= LONGEST_WORDING for name in path):
                raise ValueError(f"a name must have 1 to {LONGEST_WORDING} characters")
            if len(path) > DEEPEST:
                raise ValueError(f"'{path[-1]}' lies more than {DEEPEST} levels deep")
            if path[:-1] not in self._children:
                raise ValueError(f"'{written(path)}' has no parent node")
            self._children[path[:-1]].append(path)
        self.nodes = {path: nodes[path] for path in self.below(())}
        self.in_force: dict[TaxonomyPath, Subject] = {}
        for path, node in self.nodes.items():
            if node.status is Approval.ACCEPTED and (len(path) == 1 or path[:-1] in self.in_force):
                self.in_force[path] = node

    @classmethod
    def load(cls, path: Path = SHIPPED) -> "Taxonomy":
        try:
            return cls.parse(path.read_text("utf-8-sig"))
        except (OSError, ValueError) as error:
            raise VerifierError(f"Cannot use the taxonomy {path}: {error}") from error

    @classmethod
    def parse(cls, text: str) -> "Taxonomy":
        nodes = {}
        for key, entry in _TaxonomyFile(**tomllib.loads(text)).nodes.items():
            try:
                fields = {"terms": entry} if isinstance(entry, list) else entry
                nodes[path_of(key)] = Subject.model_validate(fields)
            except ValidationError as error:
                cause = error.errors()[0]
                raise ValueError(f"'{key}': {cause['loc'][0]}: {cause['msg']}") from None
        return cls(nodes)

    def as_toml(self) -> str:
        lines = ["format = 1", "", "[nodes]"]
        for path, node in self.nodes.items():
            fields = node.model_dump(mode="json", exclude_defaults=True)
            entry = fields if fields.keys() - {"terms"} else list(node.terms)
            lines += [""] * (len(path) == 1 and len(lines) > 3)
            lines.append(f"{_toml(written(path))} = {_toml(entry)}")
        return "\n".join(lines) + "\n"

    @cached_property
    def digest(self) -> str:
        """Changes only with what analysis can see, so that a proposal outdates no profile."""
        seen = sorted((path, n.terms, bool(n.learned)) for path, n in self.in_force.items())
        return hashlib.sha256(repr(seen).encode()).hexdigest()[:8]

    def children(self, path: TaxonomyPath) -> list[TaxonomyPath]:
        return self._children[path]

    def below(self, path: TaxonomyPath) -> Iterator[TaxonomyPath]:
        """Depth first, each node before its children."""
        for child in self._children[path]:
            yield child
            yield from self.below(child)

    def proposals(self) -> list[TaxonomyPath]:
        """The proposed nodes whose parents are in force, best supported first."""
        waiting = (
            path
            for path, node in self.nodes.items()
            if node.status is Approval.PROPOSED and (len(path) == 1 or path[:-1] in self.in_force)
        )
        return sorted(waiting, key=lambda path: -self.nodes[path].support)

    def mentions(self, keys: Sequence[int]) -> list[tuple[TaxonomyPath, int, int]]:
        """Each node that a run of terms mentions, with the first and last term of the mention."""
        starting_with = self._starting_with
        found = [
            (path, first, first + len(wording) - 1)
            for first, key in enumerate(keys)
            if key in starting_with
            for wording, path in starting_with[key]
            if tuple(keys[first : first + len(wording)]) == wording
        ]
        counted: set[TaxonomyPath] = {()}
        for path in sorted({path for path, _, _ in found}, key=len):
            if path[:-1] in counted or not self.nodes[path].learned:
                counted.add(path)
        return [mention for mention in found if mention[0] in counted]

    @cached_property
    def _starting_with(self) -> dict[int, list[tuple[Keys, TaxonomyPath]]]:
        wordings = defaultdict(list)
        for path, node in self.in_force.items():
            for keys in dict.fromkeys(filter(None, map(terms, node.terms))):
                wordings[keys[0]].append((keys, path))
        return dict(wordings)


def _toml(value: object) -> str:
    if isinstance(value, dict):
        pairs = (
            f"{key if re.fullmatch('[a-z]+', key) else _toml(key)} = {_toml(inner)}"
            for key, inner in value.items()
        )
        return f"{{ {', '.join(pairs)} }}"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")
