"""One page on which editors accept or reject what any learner proposes."""

from typing import Annotated

from fastapi import APIRouter, Form, Request
from fastapi.responses import HTMLResponse, RedirectResponse

from verifier.analysis.knowledge.known_names import NameKind
from verifier.analysis.knowledge.taxonomy import path_of, written
from verifier.console.rendering import NavEntry, redirect, render
from verifier.console.rights import Editor
from verifier.console.services import Served
from verifier.store.proposals import Proposals, Proposer, Reply
from verifier.vocabulary import review
from verifier.vocabulary.names.accepted import accepted_names
from verifier.vocabulary.taxonomy.edits import in_force

NAVIGATION = [NavEntry("Vocabulary", "/vocabulary", 70)]

_SHOWN = 12  # of each learner

Field = Annotated[str, Form(max_length=5000)]
Answered = Annotated[Reply, Form()]

router = APIRouter()


@router.get("/vocabulary")
def proposals(request: Request, services: Served) -> HTMLResponse:
    with services.store.reading() as session:
        taxonomy, names = in_force(session, services.settings), accepted_names(session)
        waiting = {learner: session.of(Proposals).waiting(learner, _SHOWN) for learner in Proposer}
        counts = session.of(Proposals).counts()
    nodes = taxonomy.proposals()
    return render(
        request,
        "proposals.html",
        waiting=waiting,
        counts={**counts, "nodes": len(nodes)},
        nodes=[(path, written(path), taxonomy.nodes[path]) for path in nodes[:_SHOWN]],
        concepts=list(map(written, taxonomy.in_force)),
        names=names.names,
        kinds=list(NameKind),
    )


@router.post("/vocabulary/names")
def answer_name(
    services: Served,
    user: Editor,
    subject: Field,
    answer: Answered,
    kind: Annotated[NameKind, Form()],
    name: Field = "",
) -> RedirectResponse:
    with services.store.writing() as session:
        if answer is Reply.ACCEPTED:
            review.accept_name(session, subject, kind, name.strip() or subject, user.name)
        else:
            review.reject(session, Proposer.NAMES, subject, user.name)
    return _answered(answer, f"the name “{subject}”", "names")


@router.post("/vocabulary/terms")
def answer_term(
    services: Served, user: Editor, subject: Field, answer: Answered, concept: Field = ""
) -> RedirectResponse:
    with services.store.writing() as session:
        if answer is Reply.ACCEPTED:
            review.accept_term(session, services.settings, subject, path_of(concept), user.name)
        else:
            review.reject(session, Proposer.TERMS, subject, user.name)
    return _answered(answer, f"the term “{subject}”", "terms")


@router.post("/vocabulary/nodes")
def answer_node(
    services: Served, user: Editor, subject: Field, answer: Answered
) -> RedirectResponse:
    with services.store.writing() as session:
        review.answer_node(session, services.settings, path_of(subject), answer, user.name)
    return _answered(answer, f"the subject “{subject}”", "nodes")


@router.post("/vocabulary/senses")
def answer_senses(
    services: Served, user: Editor, subject: Field, answer: Answered
) -> RedirectResponse:
    with services.store.writing() as session:
        if answer is Reply.ACCEPTED:
            review.accept_senses(session, subject, user.name)
        else:
            review.reject(session, Proposer.SENSES, subject, user.name)
    return _answered(answer, f"version {subject} of the word senses", "senses")


def _answered(answer: Reply, what: str, section: str) -> RedirectResponse:
    return redirect(f"/vocabulary#{section}", f"{answer.capitalize()} {what}.")
