"""Changes to the taxonomy in force. Each is saved as a new version, which workers pick up."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from verifier.analysis.knowledge.taxonomy import (
    Approval,
    Subject,
    Taxonomy,
    TaxonomyPath,
    Wording,
    written,
)
from verifier.errors import AlreadyDoneError, VerifierError
from verifier.linguistics.words import terms
from verifier.settings import Settings
from verifier.store import Session
from verifier.store.amendments import Amendments
from verifier.store.proposals import Proposed
from verifier.store.versions import Asset

_MOST_TERMS = 500


class Edit(BaseModel):
    """It says what to do, not what comes out, so that it also fits a taxonomy that has moved on."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    action: Literal["accept", "reject", "add", "rename", "add_terms", "remove_terms"]
    path: tuple[Wording, ...] = Field(min_length=1)
    name: Wording = ""
    terms: tuple[Wording, ...] = Field(default=(), max_length=_MOST_TERMS)

    def __str__(self) -> str:
        node, wordings = f"“{written(self.path)}”", ", ".join(f"“{t}”" for t in self.terms)
        return {
            "accept": f"Accept {node}",
            "reject": f"Reject {node}",
            "add": f"Add {node}",
            "rename": f"Rename {node} to “{self.name}”",
            "add_terms": f"Add {wordings} to {node}",
            "remove_terms": f"Remove {wordings} from {node}",
        }[self.action]


def in_force(session: Session, settings: Settings) -> Taxonomy:
    """A file in the settings wins over the store's active version, and that over ours."""
    if settings.taxonomy:
        return _loaded(settings.taxonomy)
    return stored_taxonomy(session, session.versions.active().get(Asset.TAXONOMY))


def stored_taxonomy(session: Session, number: int | None) -> Taxonomy:
    return _parsed(session.versions.content(Asset.TAXONOMY, number) if number else None)


def save_edits(
    session: Session,
    settings: Settings,
    edits: Sequence[Edit],
    author: str,
    proposal: Proposed | None = None,
) -> int:
    """Under the write lock. Returns the new version's number."""
    note = "; ".join(map(str, edits[:3])) + (f"; {len(edits) - 3} more" if edits[3:] else "")
    return revise(
        session, settings, lambda taxonomy: edited(taxonomy, edits), author, note, proposal
    )


def refuse_if_saved(session: Session, settings: Settings, edits: Sequence[Edit]) -> None:
    """Such edits change nothing now, or are what made the version in force."""
    now, number = in_force(session, settings), session.versions.active().get(Asset.TAXONOMY, 1)
    try:
        is_saved = edited(now, edits).nodes == now.nodes
    except VerifierError:
        is_saved = False
        with suppress(VerifierError):
            is_saved = edited(stored_taxonomy(session, number - 1), edits).nodes == now.nodes
    if is_saved:
        raise AlreadyDoneError("The taxonomy has these changes already.")


def revise(
    session: Session,
    settings: Settings,
    change: Callable[[Taxonomy], Taxonomy],
    author: str,
    note: str,
    proposal: Proposed | None = None,
) -> int:
    """Change whatever is in force now, under the write lock, so that nobody's work is lost."""
    check_revisable(settings)
    content = change(in_force(session, settings)).as_toml().encode()
    number = session.versions.add(Asset.TAXONOMY, content, author, note)
    summary = f"changed the taxonomy: {note}"
    session.of(Amendments).activate(Asset.TAXONOMY, number, author, summary, proposal)
    return number


def check_revisable(settings: Settings) -> None:
    if settings.taxonomy:
        raise VerifierError(
            "The setting `taxonomy` names a file, which wins over the store's versions. "
            "Edit that file, or import it and drop the setting."
        )


def edited(taxonomy: Taxonomy, edits: Iterable[Edit]) -> Taxonomy:
    nodes = dict(taxonomy.nodes)
    for edit in edits:
        nodes = _apply(edit, nodes)
    try:
        return Taxonomy(nodes)
    except ValueError as error:
        raise VerifierError(f"Cannot change the taxonomy: {error}.") from error


def _apply(edit: Edit, nodes: dict[TaxonomyPath, Subject]) -> dict[TaxonomyPath, Subject]:
    path = edit.path
    if edit.action != "remove_terms" and (empty := [t for t in edit.terms if not terms(t)]):
        raise VerifierError(f"The term “{empty[0]}” has no word that could be looked for.")
    if edit.action == "add":
        _check_free(path, nodes)
        return nodes | {path: Subject(terms=edit.terms)}
    if path not in nodes:
        raise VerifierError(f"The taxonomy has no node “{written(path)}”.")
    node = nodes[path]
    if edit.action == "rename":
        renamed = (*path[:-1], edit.name)
        _check_free(renamed, nodes.keys() - {path})
        labels = {
            tag: tuple(edit.name if label == path[-1] else label for label in names)
            for tag, names in node.labels.items()
        }
        nodes[path] = node.model_copy(update={"labels": labels})
        return {
            (*renamed, *old[len(path) :]) if old[: len(path)] == path else old: kept
            for old, kept in nodes.items()
        }
    if edit.action == "add_terms":
        _check_new(edit.terms, node.terms)
    changes: dict[str, dict[str, object]] = {
        "accept": {"status": Approval.ACCEPTED},
        "reject": {"status": Approval.REJECTED},
        "add_terms": {"terms": tuple(dict.fromkeys((*node.terms, *edit.terms)))},
        "remove_terms": {
            "terms": tuple(term for term in node.terms if term not in edit.terms),
            "removed": tuple(dict.fromkeys((*node.removed, *edit.terms))),
        },
    }
    return nodes | {path: node.model_copy(update=changes[edit.action])}


def _check_free(path: TaxonomyPath, taken: Iterable[TaxonomyPath]) -> None:
    if ">" in path[-1]:
        raise VerifierError("A node's name cannot contain “>”.")
    for other in taken:
        if other[:-1] == path[:-1] and other[-1].casefold() == path[-1].casefold():
            raise VerifierError(f"The taxonomy already has a node “{written(other)}”.")


def _check_new(added: Iterable[str], present: Sequence[str]) -> None:
    """Case and endings make no difference to what a term finds."""
    known = {terms(term): term for term in present}
    for term in added:
        if term not in present and (twin := known.setdefault(terms(term), term)) != term:
            raise VerifierError(f"The term “{twin}” finds “{term}” already.")


# Like the settings that name it, a file is read once.
_loaded = cache(Taxonomy.load)


@lru_cache(maxsize=2)
def _parsed(content: bytes | None) -> Taxonomy:
    return Taxonomy.parse(content.decode()) if content else Taxonomy.load()
