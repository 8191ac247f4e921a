"""Editors' verdicts on pairs, each in a transaction of `Store.writing()`."""

import time
from collections.abc import Sequence

from msgspec.structs import replace

from verifier.errors import AlreadyDoneError, VerifierError
from verifier.model.decision import Outcome
from verifier.model.events import Action, Event, Ruling, Verdict
from verifier.serving.items import shown
from verifier.serving.outline import linked
from verifier.serving.publishing import namesakes, publish
from verifier.serving.reach import apply_verdict, cover
from verifier.serving.truths import Truths
from verifier.store import Session
from verifier.store.decisions import Link
from verifier.store.items import ItemState
from verifier.store.verdicts import Verdicts
from verifier.store.writers.ruled import Ruled

_A_MOMENT = 0.001


def give_verdict(
    session: Session,
    editor: str,
    seed: str,
    candidate: str,
    verdict: Outcome | None,
    at: float | None = None,
) -> list[Event]:
    """None takes a verdict back. One given `at` a time before the last is a replay, and ignored."""
    if seed == candidate:
        raise VerifierError("Name two different items.")
    one, other = shown(session, seed), shown(session, candidate)
    link = session.decisions.link(seed, candidate) or Link.between(one, other)
    truths = Truths(session, [one, other])
    if verdict is None:  # The one to take back may have been given on a copy.
        link = truths.verdict_between(one, other) or link
    if at is not None and at <= (link.verdict_at or 0):
        return []
    if verdict is Outcome.PASSED and one.original != other.original:
        truths.refuse_if_excluded([one], other.story)
        truths.refuse_if_excluded([other], one.story)
    if at is None and _is_so_already(truths.verdict_between(one, other), link, verdict, one, other):
        return []
    given = Verdict(0, link.seed, link.candidate, verdict, editor, at or _after(link))
    is_taking_back = verdict is None and link.verdict_seq
    heirs = session.decisions.links_with_verdicts(link.verdict_seq) if is_taking_back else []
    events = _put_in_force(session, given, heirs or [link])
    if verdict and (move := _move(session, replace(given, seq=events[0].seq or 0))):
        session.of(Ruled).save_ruling(move)
        cover(session, move)
        events += publish(session, namesakes(session, move.moved))
    return events


def undo_verdict(session: Session, editor: str, seq: int) -> list[Event]:
    """The verdict before it, if any, comes back in force."""
    verdicts = session.of(Verdicts)
    undone = verdicts.get(seq)
    given = verdicts.on_pair(undone.seed, undone.candidate) if undone else []
    gone = {verdict.undoes for verdict in given}
    if seq in gone or (not undone and session.rulings.as_made([seq])):
        raise AlreadyDoneError(f"No action {seq} is in force.")
    if not undone or undone.undoes:
        raise VerifierError(f"No action {seq} is in force.")
    latest, *earlier = (v for v in given if not v.undoes and v.seq not in gone)
    if latest.seq != seq:
        raise VerifierError(f"{latest.editor} has given another verdict on this pair since.")
    links = session.decisions.links_with_verdicts(seq)
    restored = earlier[0] if earlier else None
    at = max(map(_after, links), default=time.time())
    undoing = replace(
        undone, verdict=restored and restored.verdict, editor=editor, at=at, undoes=seq
    )
    return _put_in_force(session, undoing, links, restored.seq if restored else None)


def _is_so_already(
    in_force: Link | None, link: Link, verdict: Outcome | None, *items: ItemState
) -> bool:
    """To say the same of text that has been corrected since is to say something new."""
    if verdict is None:
        return link.verdict is None
    if not in_force or in_force.verdict is not verdict:
        return False
    return all(item.revised < (in_force.verdict_seq or 0) for item in items)


def _after(link: Link) -> float:
    """A verdict from a machine whose clock runs ahead must not make the next pass for a replay."""
    return max(time.time(), (link.verdict_at or 0) + _A_MOMENT)


def _put_in_force(
    session: Session, verdict: Verdict, links: Sequence[Link], restored_seq: int | None = None
) -> list[Event]:
    (verdict,) = session.log.append([verdict])
    session.of(Ruled).save_verdict(verdict)
    seq = restored_seq if verdict.undoes else verdict.seq
    replaced = [link.verdict_seq for link in links if link.verdict_seq]
    for old in replaced:
        session.of(Ruled).set_in_force(old, False)
    session.of(Ruled).set_in_force(seq, True)
    apply_verdict(session, verdict, seq, links)
    moved = session.rulings.covered_by(*replaced, seq or 0)
    return [verdict, *publish(session, namesakes(session, [*moved, *(k.seed for k in links)]))]


def _move(session: Session, verdict: Verdict) -> Ruling | None:
    """A yes moves a lone article to the other's story. A no moves out one with no other link."""
    one, other = shown(session, verdict.seed), shown(session, verdict.candidate)
    is_yes = verdict.verdict is Outcome.PASSED
    if not (one.story and other.story) or is_yes == (one.story == other.story):
        return None
    truths = Truths(session, [one, other])
    for mover, partner in () if one.original == other.original else ((one, other), (other, one)):
        if truths.on_story(mover.story, Action.MERGE, Action.SPLIT) or truths.parting_of(
            one, other
        ):
            continue
        if _is_alone(session, mover) if is_yes else _is_unlinked(session, mover):
            story = truths.part_of(partner) if is_yes else f"s{verdict.seq}"
            who = verdict.seq, Action.MOVE, verdict.editor, verdict.at
            return Ruling(*who, story, moved=(mover.original,))
    return None


def _is_alone(session: Session, seed: ItemState) -> bool:
    return all(m.original == seed.original for m in session.stories.members(seed.story or ""))


def _is_unlinked(session: Session, seed: ItemState) -> bool:
    return all(entry.state.story != seed.story for entry in linked(session, seed))
