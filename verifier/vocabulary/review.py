"""Puts what was learned up for review, and carries out editors' answers. Under the write lock."""

from collections.abc import Sequence

from verifier.analysis.knowledge.known_names import NameKind
from verifier.analysis.knowledge.senses import Senses
from verifier.analysis.knowledge.taxonomy import TaxonomyPath, written
from verifier.errors import VerifierError
from verifier.settings import Settings
from verifier.store import Session
from verifier.store.proposals import Proposal, Proposals, Proposer, Reply
from verifier.store.versions import Asset
from verifier.vocabulary.names.accepted import accepted_names, add_name
from verifier.vocabulary.names.harvest import NewName
from verifier.vocabulary.taxonomy.edits import Edit, in_force, save_edits
from verifier.vocabulary.terms.concepts import Assignment

_SHOWN_CONTEXTS = 4
_GONE = "That proposal no longer waits: someone may have answered it just now."


def propose_names(
    session: Session, kind: NameKind, names: Sequence[NewName], most: int
) -> list[NewName]:
    """The best of those that no editor has accepted or rejected."""
    answered, accepted = session.of(Proposals).answered(Proposer.NAMES), accepted_names(session)
    fresh = [n for n in names if n.name.lower() not in answered and not accepted.find(n.name)]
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
    _answer(session, Proposer.NAMES, subject, Reply.ACCEPTED, editor)
    add_name(session, kind, name, [subject], editor)


def accept_term(
    session: Session, settings: Settings, subject: str, concept: TaxonomyPath, editor: str
) -> None:
    if concept not in in_force(session, settings).in_force:
        raise VerifierError(f"The taxonomy has no node “{written(concept)}” in force.")
    _answer(session, Proposer.TERMS, subject, Reply.ACCEPTED, editor)
    save_edits(
        session, settings, [Edit(action="add_terms", path=concept, terms=(subject,))], editor
    )


def answer_node(
    session: Session, settings: Settings, path: TaxonomyPath, answer: Reply, editor: str
) -> None:
    """The taxonomy keeps its proposed nodes itself."""
    if path not in in_force(session, settings).proposals():
        raise VerifierError(_GONE)
    edit = Edit(action="accept" if answer is Reply.ACCEPTED else "reject", path=path)
    save_edits(session, settings, [edit], editor)


def accept_senses(session: Session, subject: str, editor: str) -> None:
    _answer(session, Proposer.SENSES, subject, Reply.ACCEPTED, editor)
    session.versions.activate(Asset.SENSES, int(subject), editor)


def reject(session: Session, learner: Proposer, subject: str, editor: str) -> None:
    """It is not proposed again."""
    _answer(session, learner, subject, Reply.REJECTED, editor)


def _answer(session: Session, learner: Proposer, subject: str, answer: Reply, editor: str) -> None:
    if "\0" in subject or not session.of(Proposals).answer(learner, subject, answer, editor):
        raise VerifierError(_GONE)
