"""Search by meaning: senses, more and less like this, saved groups, and the overview bar."""

from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form, HTTPException, Query, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import StringConstraints

from verifier.analysis.knowledge.senses import Ingredient, Senses
from verifier.analysis.knowledge.word_space import spaced_words
from verifier.console.amending import commit
from verifier.console.filters import address
from verifier.console.learned import models_of
from verifier.console.rendering import redirect, render
from verifier.console.rights import Editor
from verifier.console.services import Served
from verifier.errors import VerifierError
from verifier.linguistics.words import term
from verifier.retrieval.search.by_meaning import EVEN, Intent, MeaningSearch, parse_senses, text_of
from verifier.retrieval.search.overview import overview, with_marks
from verifier.retrieval.search.snippets import best_sentence
from verifier.serving.items import live_items
from verifier.store.groups import Groups
from verifier.vocabulary import groups as grouping

_PATH = "/search/meaning"
_NARROWED_WORDS = 4
_STORABLE = r"^[^\x00]*$"

Id = Annotated[str, StringConstraints(pattern=_STORABLE)]
Several = Annotated[list[Id] | None, Query()]
Field = Annotated[str, Form(max_length=20_000, pattern=_STORABLE)]

router = APIRouter()


def _intent(
    q: str = "",
    sense: Several = None,
    more: Several = None,
    less: Several = None,
    group: str = "",
    meaning: float = EVEN,
    was: str = "",
) -> Intent:
    """`was` is the query on the page whose form was sent."""
    return Intent(q, parse_senses(sense or []), more or [], less or [], group, meaning).after(was)


Meant = Annotated[Intent, Depends(_intent)]


@router.get(_PATH)
def results(request: Request, services: Served, intent: Meant) -> HTMLResponse:
    with services.store.reading() as session:
        if not (senses := models_of(services).senses.active(session)):
            return render(request, "meaning.html", senses=None, intent=intent)
        groups = session.of(Groups)
        found = MeaningSearch(session, senses, intent).find(services.finder)
        members = groups.members(intent.group) if intent.group else []
        ids = [*intent.more_like, *intent.less_like, *members, *(one.item.id for one in found)]
        items, sizes = live_items(session, ids), groups.sizes()
    return render(
        request,
        "meaning.html",
        senses=senses,
        intent=intent,
        link=lambda path=_PATH, **changes: _link(path, intent, **changes),
        choices=_choices(senses, intent),
        results=[
            (f, with_marks(best_sentence(f.item, intent.words), intent.words))
            for f in found
            if f.item.id in items
        ],
        items=items,
        members=members,
        groups=sizes,
    )


@router.get("/search/overview")
def relevance(request: Request, services: Served, intent: Meant, id: Id) -> HTMLResponse:
    with services.store.reading() as session:
        if not (senses := models_of(services).senses.active(session)):
            raise VerifierError("No word senses are active.")
        vector = MeaningSearch(session, senses, intent).vector
        if not (item := live_items(session, [id]).get(id)):
            raise HTTPException(404, "No item that may be shown has this id.")
    sections = overview(
        senses, text_of(item.model_copy(update={"title": ""})), vector, intent.words
    )
    back = _link(_PATH, intent)
    return render(request, "overview.html", item=item, sections=sections, intent=intent, back=back)


@router.post("/search/groups")
def save_to_group(
    services: Served, user: Editor, item: Field, back: Field, name: Field = ""
) -> Response:
    if not name.strip():
        return redirect(back, "Not saved: give the group a name.", is_warning=True)
    save = partial(grouping.save_to_group, name=name, item=item, editor=user.name)
    return commit(services, save, back, f"Saved to the group “{name}”.")


@router.post("/search/groups/remove")
def remove_from_group(services: Served, user: Editor, name: Field, item: Field = "") -> Response:
    """Without an item, the whole group goes."""
    with services.store.reading() as session:
        remains = item and set(session.of(Groups).members(name)) - {item}
    remove = partial(grouping.remove_from_group, name=name, item=item, editor=user.name)
    group = address(_PATH, group=name)
    if remains:
        return commit(services, remove, group, f"Removed from the group “{name}”.")
    return commit(services, remove, _PATH, f"The group “{name}” is gone.", again=group)


def _link(path: str, intent: Intent, **changes: Any) -> str:
    """The same search, but for the changes."""
    query: dict[str, Any] = {
        "q": intent.words,
        "senses": intent.senses,
        "more": intent.more_like,
        "less": intent.less_like,
        "group": intent.group,
        "meaning": intent.meaning,
    } | changes
    chosen = [f"{word}={n}" for word, n in query.pop("senses").items() if n is not None]
    return address(path, sense=chosen, **query)


def _choices(senses: Senses, intent: Intent) -> dict[str, list[Ingredient]]:
    """The query's words that have several senses."""
    words = dict.fromkeys([*intent.senses, *filter(term, spaced_words(intent.words))])
    mixtures = ((word, senses.semantic.of(senses.row_of(word))) for word in words)
    return dict([entry for entry in mixtures if len(entry[1]) > 1][:_NARROWED_WORDS])
