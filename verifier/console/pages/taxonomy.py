"""The taxonomy tool: browse the tree, change a node and its children, see the effect, save."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated

from fastapi import APIRouter, Form, Query, Request
from fastapi.responses import HTMLResponse, RedirectResponse
from pydantic import BaseModel, TypeAdapter, ValidationError

from verifier.analysis.knowledge.taxonomy import (
    Subject,
    Taxonomy,
    TaxonomyPath,
    path_of,
    tidy,
    written,
)
from verifier.console.filters import address
from verifier.console.rendering import NavEntry, redirect, render
from verifier.console.rights import Editor
from verifier.console.services import Served, Services
from verifier.errors import VerifierError
from verifier.retrieval.search.snippets import sentence_with
from verifier.vocabulary.taxonomy import edits
from verifier.vocabulary.taxonomy.edits import Edit
from verifier.vocabulary.taxonomy.preview import preview

NAVIGATION = [NavEntry("Taxonomy", "/taxonomy", 60)]

router = APIRouter()

_EDITS = TypeAdapter(list[Edit])
_MATCHES_SHOWN = 50
_CHANGES_SHOWN = 30
_EXAMPLES = 3


class NodeForm(BaseModel):
    """`shown` are the terms that the page had, so that one added meanwhile is not taken out.

    Each `status` is "accept" or "reject", a space and a path; or empty, to leave a node alone.
    """

    path: str = ""
    name: str = ""
    terms: str = ""
    shown: str = ""
    child: str = ""
    status: list[str] = []

    def edits(self) -> Iterator[dict[str, object]]:
        path = path_of(self.path)
        for action, _, node in (choice.partition(" ") for choice in self.status if choice):
            yield {"action": action, "path": path_of(node)}
        if child := tidy(self.child):
            yield {"action": "add", "path": (*path, child), "terms": [child]}
        if not path:
            return
        wanted, shown = _lines(self.terms), _lines(self.shown)
        if added := [term for term in wanted if term not in shown]:
            yield {"action": "add_terms", "path": path, "terms": added}
        if removed := [term for term in shown if term not in wanted]:
            yield {"action": "remove_terms", "path": path, "terms": removed}
        if tidy(self.name) not in ("", path[-1]):
            yield {"action": "rename", "path": path, "name": self.name}


@router.get("/taxonomy")
def browse(
    request: Request,
    services: Served,
    path: Annotated[str, Query(alias="node")] = "",
    q: Annotated[str, Query(max_length=200)] = "",
) -> HTMLResponse:
    tree, at = _in_force(services), path_of(path)
    if at and at not in tree.nodes:
        raise VerifierError(f"The taxonomy has no node “{path}”.")
    proposals = tree.proposals()
    wanted = q.strip().casefold()
    matches = [
        found
        for found, node in tree.nodes.items()
        if wanted and any(wanted in wording.casefold() for wording in (found[-1], *node.terms))
    ]
    return render(
        request,
        "taxonomy.html",
        tree=tree,
        at=at,
        q=q,
        rows=matches[:_MATCHES_SHOWN] if wanted else tree.children(at),
        waiting=Counter(p[:depth] for p in proposals for depth in range(len(p))),
        examples=_examples(services, tree.nodes[at]) if at else [],
        written=written,
        is_fixed=bool(services.settings.taxonomy),
    )


@router.post("/taxonomy/preview")
def foresee(request: Request, services: Served, form: Annotated[NodeForm, Form()]) -> HTMLResponse:
    edits.check_revisable(services.settings)
    changes = _checked(list(form.edits()))
    before = _in_force(services)
    after = edits.edited(before, changes)
    with services.ingest() as ingest:
        effect = preview(ingest, services.finder, before, after)
    shown = effect.changes[:_CHANGES_SHOWN]
    items = services.live_items(key for c in shown for key in (c.after.seed, c.after.candidate))
    return render(
        request,
        "taxonomy_preview.html",
        path=form.path,
        edits=changes,
        packed=_EDITS.dump_json(changes, exclude_defaults=True).decode(),
        effect=effect,
        shown=[c for c in shown if c.after.seed in items and c.after.candidate in items],
        items=items,
    )


@router.post("/taxonomy/save")
def save(
    services: Served,
    user: Editor,
    packed: Annotated[str, Form()],
    path: Annotated[str, Form()] = "",
) -> RedirectResponse:
    changes = _checked(packed)
    with services.store.writing() as session:
        number = edits.save_edits(session, services.settings, changes, user.name)
    at: TaxonomyPath = path_of(path)
    if changes[-1].action == "rename":
        at = (*changes[-1].path[:-1], changes[-1].name)
    notice = f"Version {number} of the taxonomy is in force for all that is judged from now on."
    return redirect(address("/taxonomy", node=written(at)), notice)


def _in_force(services: Services) -> Taxonomy:
    with services.store.reading() as session:
        return edits.in_force(session, services.settings)


def _lines(text: str) -> dict[str, None]:
    return dict.fromkeys(filter(None, map(tidy, text.splitlines())))


def _checked(given: str | list[dict[str, object]]) -> list[Edit]:
    try:
        changes = (
            _EDITS.validate_json(given) if isinstance(given, str) else _EDITS.validate_python(given)
        )
    except ValidationError as error:
        raise VerifierError(f"Cannot make this change. {error.errors()[0]['msg']}.") from None
    if not changes:
        raise VerifierError("Nothing was changed. Go back, and edit a field or choose an action.")
    return changes


def _examples(services: Services, node: Subject) -> list[tuple[str, str]]:
    """Ids and sentences: of the results that the node was learned from, or else of a search."""
    items = services.live_items(node.examples)
    if not items and node.terms:
        with services.store.reading() as session:
            found = services.finder.find(session, node.terms[0], limit=10, every_word=True)
        items = {one.item.id: one.item for one in found}
    quoted = ((key, sentence_with(item, t)) for key, item in items.items() for t in node.terms[:1])
    return [(key, sentence) for key, sentence in quoted if sentence][:_EXAMPLES]
