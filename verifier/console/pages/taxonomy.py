"""The taxonomy tool: browse the tree, change a node and its children, see the effect, save."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response
from pydantic import BaseModel, TypeAdapter, ValidationError

from verifier.analysis.knowledge.taxonomy import (
    Subject,
    Taxonomy,
    path_of,
    tidy,
    written,
)
from verifier.console.amending import Amend, commit, preview_page
from verifier.console.filters import address
from verifier.console.rendering import NavEntry, redirect, render
from verifier.console.rights import Editor
from verifier.console.services import Served, Services
from verifier.errors import VerifierError
from verifier.retrieval.search.snippets import sentence_with
from verifier.store import Session
from verifier.vocabulary.taxonomy import edits
from verifier.vocabulary.taxonomy.edits import Edit

NAVIGATION = [NavEntry("Taxonomy", "/taxonomy", 60)]

router = APIRouter()

_EDITS = TypeAdapter(list[Edit])
_MATCHES_SHOWN = 50
_LONGEST_ADDRESS = 7000  # proxies refuse a longer one
_EXAMPLES = 3


class NodeForm(BaseModel):
    """`shown` are the terms that the page had, so that one added meanwhile is not taken out.

    Each `status` is "accept" or "reject", a space and a path; or empty, to leave a node alone.
    """

    path: str = ""
    q: str = ""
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
        if removed := [term for term in shown if term not in wanted]:
            yield {"action": "remove_terms", "path": path, "terms": removed}
        if added := [term for term in wanted if term not in shown]:
            yield {"action": "add_terms", "path": path, "terms": added}
        if tidy(self.name) not in ("", path[-1]):
            yield {"action": "rename", "path": path, "name": self.name}


@router.get("/taxonomy")
def browse(
    request: Request,
    services: Served,
    path: Annotated[str, Query(alias="node")] = "",
    q: Annotated[str, Query(max_length=200)] = "",
    every: bool = False,
) -> Response:
    return _page(request, services, path, q, every=every)


@router.post("/taxonomy/preview")
def check(
    request: Request, services: Served, user: Editor, form: Annotated[NodeForm, Form()]
) -> Response:
    """The preview gets an address of its own, so that Back can return to it."""
    edits.check_revisable(services.settings)
    try:
        changes = _checked(list(form.edits()))
        edits.edited(_in_force(services), changes)
    except VerifierError as error:
        return _page(request, services, form.path, form.q, every=True, typed=form, refusal=error)
    packed = _EDITS.dump_json(changes, exclude_defaults=True).decode()
    if len(url := address("/taxonomy/preview", packed=packed, path=form.path)) <= _LONGEST_ADDRESS:
        return redirect(url)
    return foresee(request, services, user, packed, form.path)


@router.get("/taxonomy/preview")
def foresee(
    request: Request, services: Served, user: Editor, packed: str, path: str = ""
) -> Response:
    changes = _checked(packed)
    saving, back = _saving(services, changes, user.name), address("/taxonomy", node=path)
    button = {
        "action": "/taxonomy/save",
        "label": "Save",
        "fields": {"packed": packed, "path": path},
    }
    return preview_page(
        request, services, saving, changes, back, _page_after(changes, path), **button
    )


@router.post("/taxonomy/save")
def save(
    request: Request,
    services: Served,
    user: Editor,
    packed: Annotated[str, Form()],
    path: Annotated[str, Form()] = "",
) -> Response:
    changes = _checked(packed)
    saving, before = _saving(services, changes, user.name), address("/taxonomy", node=path)
    notice = "The changed taxonomy is in force for all that is judged from now on."
    try:
        return commit(services, saving, _page_after(changes, path), notice, again=before)
    except VerifierError as error:
        if not path or path_of(path) in _in_force(services).nodes:
            raise
        refusal = VerifierError(
            f"Not saved: {error} You had asked: {'; '.join(map(str, changes))}."
        )
        return _page(request, services, "", "", every=False, refusal=refusal)


def _saving(services: Services, changes: list[Edit], editor: str) -> Amend:
    def save(session: Session) -> None:
        edits.refuse_if_saved(session, services.settings, changes)
        edits.save_edits(session, services.settings, changes, editor)

    return save


def _page_after(changes: list[Edit], path: str) -> str:
    last = changes[-1]
    renamed = written((*last.path[:-1], last.name)) if last.action == "rename" else None
    return address("/taxonomy", node=renamed or path)


def _page(
    request: Request,
    services: Services,
    path: str,
    q: str,
    *,
    every: bool,
    typed: NodeForm | None = None,
    refusal: VerifierError | None = None,
) -> Response:
    tree, at = _in_force(services), path_of(path)
    if at and at not in tree.nodes:
        if not typed:
            raise VerifierError(f"The taxonomy has no node “{path}”.")
        at, typed, refusal = _after_a_colleague(tree, at, typed)
    proposals = tree.proposals()
    wanted = q.strip().casefold()
    matches = [
        found
        for found, node in tree.nodes.items()
        if wanted and any(wanted in wording.casefold() for wording in (found[-1], *node.terms))
    ]
    terms = "\n".join(tree.nodes[at].terms) if at else ""
    return render(
        request,
        "taxonomy.html",
        400 if refusal else 200,
        tree=tree,
        at=at,
        q=q,
        rows=matches[: None if every else _MATCHES_SHOWN] if wanted else tree.children(at),
        matches=len(matches),
        typed=typed or NodeForm(name="".join(at[-1:]), terms=terms, shown=terms),
        refusal=refusal,
        waiting=Counter(p[:depth] for p in proposals for depth in range(len(p))),
        examples=_examples(services, tree.nodes[at]) if at else [],
        written=written,
        is_fixed=bool(services.settings.taxonomy),
    )


def _after_a_colleague(
    tree: Taxonomy, gone: tuple[str, ...], typed: NodeForm
) -> tuple[tuple[str, ...], NodeForm | None, VerifierError]:
    """Where to go on with a form whose node was renamed or removed: it is known by its terms."""
    shown = set(_lines(typed.shown))
    heirs = [
        p for p, n in tree.nodes.items() if len(p) == len(gone) and shown and shown <= {*n.terms}
    ]
    if not heirs:
        lost = ", ".join(_lines(f"{typed.terms}\n{typed.child}"))
        return (), None, VerifierError(f"Not saved: “{gone[-1]}” is gone. You had typed: {lost}.")
    name = heirs[0][-1] if tidy(typed.name) == gone[-1] else typed.name
    news = f"Not saved yet: “{written(gone)}” is now “{written(heirs[0])}”. Your changes are below."
    return heirs[0], typed.model_copy(update={"name": name, "status": []}), VerifierError(news)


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
        raise VerifierError("Nothing was changed. Edit a field or choose an action.")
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
