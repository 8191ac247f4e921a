"""Puts what was learned up for review, and carries out editors' answers. Under the write lock."""

from collections.abc import Sequence

from verifier.analysis.knowledge.gazetteer import Gazetteer
from verifier.analysis.knowledge.known_names import NameKind
from verifier.analysis.knowledge.senses import Senses
from verifier.analysis.knowledge.taxonomy import Approval, TaxonomyPath, written
from verifier.errors import AlreadyDoneError, VerifierError
from verifier.settings import Settings
from verifier.store import Session
from verifier.store.amendments import Amendment, Amendments
from verifier.store.proposals import Proposal, Proposals, Proposed, Proposer, Reply
from verifier.store.versions import Asset
from verifier.vocabulary.names.accepted import accepted_names, add_name
from verifier.vocabulary.names.harvest import NewName
from verifier.vocabulary.taxonomy.edits import Edit, in_force, save_edits
from verifier.vocabulary.terms.concepts import Assignment

IN_WORDS = {
    "names": "the name “{}”",
    "terms": "the term “{}”",
    "nodes": "the subject “{}”",
    "senses": "version {} of the word senses",
}

_SHOWN_CONTEXTS = 4
_GONE = "That proposal no longer waits: someone may have answered it just now."


def propose_names(
    session: Session, kind: NameKind, names: Sequence[NewName], most: int, gazetteer: Gazetteer
) -> list[NewName]:
    """The best of those that the gazetteer lacks, and that no editor has accepted or rejected."""
    answered, accepted = session.of(Proposals).answered(Proposer.NAMES), accepted_names(session)
    unknown = (n for n in names if not (accepted.find(n.name) or gazetteer.named(n.name)))
    fresh = [new for new in unknown if new.name.lower() not in answered]
    proposals = [
        Proposal(new.name.lower(), kind, list(map(str, new.contexts[:_SHOWN_CONTEXTS])))
        for new in fresh[:most]
    ]
    session.of(Proposals).add(Proposer.NAMES, proposals)
    return fresh[:most]


def propose_terms(
    session: Session, terms: Sequence[tuple[str, Assignment]], most: int
) -> list[tuple[str, Assignment]]:
    """The same for terms. They take the place of any that still wait."""
    answered = session.of(Proposals).answered(Proposer.TERMS)
    fresh = [(text, found) for text, found in terms if text not in answered][:most]
    session.of(Proposals).withdraw(Proposer.TERMS)
    session.of(Proposals).add(
        Proposer.TERMS, [Proposal(text, written(f.concept), f.witnesses) for text, f in fresh]
    )
    return fresh


def propose_senses(session: Session, senses: Senses, summary: str, author: str) -> int:
    """Keep a new version, without activating it."""
    number = session.versions.add(Asset.SENSES, senses.to_bytes(), author, summary)
    session.of(Proposals).withdraw(Proposer.SENSES)
    session.of(Proposals).add(Proposer.SENSES, [Proposal(str(number), summary, ())])
    return number


def accept_name(session: Session, subject: str, kind: NameKind, name: str, editor: str) -> None:
    """`name` is the main form. If it is another than was proposed, that becomes its alias."""
    proposal = _answer(session, Proposer.NAMES, subject, Reply.ACCEPTED, editor)
    add_name(session, kind, name, [subject], editor, proposal)


def accept_term(
    session: Session, settings: Settings, subject: str, concept: TaxonomyPath, editor: str
) -> None:
    if concept not in in_force(session, settings).in_force:
        raise VerifierError(f"The taxonomy has no node “{written(concept)}” in force.")
    proposal = _answer(session, Proposer.TERMS, subject, Reply.ACCEPTED, editor)
    edit = Edit(action="add_terms", path=concept, terms=(subject,))
    save_edits(session, settings, [edit], editor, proposal)


def answer_node(
    session: Session, settings: Settings, path: TaxonomyPath, answer: Reply, editor: str
) -> None:
    """The taxonomy keeps its proposed nodes itself."""
    taxonomy = in_force(session, settings)
    if path not in taxonomy.proposals():
        is_repeat = path in taxonomy.nodes and taxonomy.nodes[path].status is Approval(answer)
        raise (AlreadyDoneError if is_repeat else VerifierError)(_GONE)
    edit = Edit(action="accept" if answer is Reply.ACCEPTED else "reject", path=path)
    save_edits(session, settings, [edit], editor)


def accept_senses(session: Session, subject: str, editor: str) -> None:
    proposal = _answer(session, Proposer.SENSES, subject, Reply.ACCEPTED, editor)
    summary = f"accepted {IN_WORDS[Proposer.SENSES].format(subject)}"
    session.of(Amendments).activate(Asset.SENSES, int(subject), editor, summary, proposal)


def reject(session: Session, learner: Proposer, subject: str, editor: str) -> None:
    """It is not proposed again."""
    proposal = _answer(session, learner, subject, Reply.REJECTED, editor)
    summary = f"rejected {IN_WORDS[learner].format(subject)}"
    session.of(Amendments).record(Amendment(editor, summary, proposal=proposal))


def _answer(
    session: Session, learner: Proposer, subject: str, answer: Reply, editor: str
) -> Proposed:
    proposal, proposals = Proposed(learner, subject), session.of(Proposals)
    if "\0" in subject:
        raise VerifierError(_GONE)
    if not proposals.answer(proposal, answer, editor):
        raise (AlreadyDoneError if proposals.answer_to(proposal) == answer else VerifierError)(
            _GONE
        )
    return proposal
