"""One page on which editors accept or reject what any learner proposes."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Query, Request, Response
from pydantic import BaseModel, Field

from verifier.analysis.knowledge.known_names import NameKind
from verifier.analysis.knowledge.taxonomy import path_of, written
from verifier.console.amending import Amend, commit, preview_page
from verifier.console.filters import address
from verifier.console.rendering import NavEntry, render
from verifier.console.rights import Editor
from verifier.console.services import Served, Services
from verifier.errors import VerifierError
from verifier.store import Session, StoreUnavailableError
from verifier.store.proposals import Proposals, Proposer, Reply
from verifier.vocabulary import review
from verifier.vocabulary.names.accepted import accepted_names
from verifier.vocabulary.taxonomy.edits import in_force

NAVIGATION = [NavEntry("Vocabulary", "/vocabulary", 70)]

_SHOWN = 12  # of each learner

Section = Literal["names", "terms", "nodes", "senses"]
Typed = Annotated[str, Field(max_length=5000)]

router = APIRouter()


class AnswerForm(BaseModel):
    """`kind` and `name` are for a name, and `concept` for a term."""

    subject: Typed
    answer: Reply
    kind: NameKind | None = None
    name: Typed = ""
    concept: Typed = ""
    shown: int = Field(default=_SHOWN, ge=1, le=10**5)


@router.get("/vocabulary")
def proposals(
    request: Request, services: Served, shown: Annotated[int, Query(ge=1, le=10**5)] = _SHOWN
) -> Response:
    return _page(request, services, shown=shown)


@router.get("/vocabulary/{section}/preview")
def foresee(
    request: Request,
    services: Served,
    user: Editor,
    section: Section,
    form: Annotated[AnswerForm, Query()],
) -> Response:
    details = {
        f"as a {form.kind}".replace("a o", "an o"): form.kind,
        f"that stands for “{form.name}”": form.name.strip(),
        f"under “{form.concept}”": form.concept,
    }
    what = review.IN_WORDS[section].format(form.subject)
    statement = " ".join(["Accept", what, *(text for text, given in details.items() if given)])
    amend, back = _answering(services, section, form, user.name), f"{_list(form)}#{section}"
    button = {"action": f"/vocabulary/{section}", "label": "Accept", "fields": form.model_dump()}
    try:
        return preview_page(request, services, amend, [statement], back, back, **button)
    except StoreUnavailableError:
        raise
    except VerifierError as error:
        return _page(request, services, form, error, form.shown)


@router.post("/vocabulary/{section}")
def answer(
    services: Served, user: Editor, section: Section, form: Annotated[AnswerForm, Form()]
) -> Response:
    notice = f"{form.answer.capitalize()} {review.IN_WORDS[section].format(form.subject)}."
    amend = _answering(services, section, form, user.name)
    # A rejection comes from the list, which then stays where it was.
    anchor = f"#{section}" if form.answer is Reply.ACCEPTED else ""
    return commit(services, amend, f"{_list(form)}{anchor}", notice)


def _list(form: AnswerForm) -> str:
    return address("/vocabulary", shown=None if form.shown == _SHOWN else form.shown)


def _answering(services: Services, section: Section, form: AnswerForm, editor: str) -> Amend:
    subject, settings = form.subject, services.settings

    def amend(session: Session) -> None:
        if section == "nodes":
            review.answer_node(session, settings, path_of(subject), form.answer, editor)
        elif form.answer is Reply.REJECTED:
            review.reject(session, Proposer(section), subject, editor)
        elif section == "terms":
            review.accept_term(session, settings, subject, path_of(form.concept), editor)
        elif section == "senses":
            review.accept_senses(session, subject, editor)
        elif form.kind:
            review.accept_name(session, subject, form.kind, form.name.strip() or subject, editor)
        else:
            raise VerifierError("Say what kind of name it is.")

    return amend


def _page(
    request: Request,
    services: Services,
    typed: AnswerForm | None = None,
    refusal: VerifierError | None = None,
    shown: int = _SHOWN,
) -> Response:
    with services.store.reading() as session:
        taxonomy, names = in_force(session, services.settings), accepted_names(session)
        waiting = {learner: session.of(Proposals).waiting(learner, shown) for learner in Proposer}
        counts = session.of(Proposals).counts()
    nodes = taxonomy.proposals()
    return render(
        request,
        "proposals.html",
        400 if refusal else 200,
        waiting=waiting,
        counts={**counts, "nodes": len(nodes)},
        nodes=[(path, written(path), taxonomy.nodes[path]) for path in nodes[:shown]],
        concepts=list(map(written, taxonomy.in_force)),
        names=names.names,
        kinds=list(NameKind),
        typed={typed.subject: typed} if typed else {},
        refusal=refusal,
        most=shown,
    )
