"""Editors' actions, each in a transaction of `Store.writing()`.

An action only records itself. What it does is worked out by `publish`, so Undo has only to take
it out of force. One that cannot be met raises, and one that would change nothing logs nothing.
"""

import time
from collections.abc import Collection

from msgspec.structs import replace

from verifier.editorial.verdicts import undo_verdict
from verifier.errors import AlreadyDoneError, VerifierError
from verifier.model.events import Action, Event, Ruling, story_age
from verifier.serving.items import shown
from verifier.serving.publishing import all_copies, publish
from verifier.serving.truths import Truths
from verifier.store import Session
from verifier.store.items import ItemState


def pin(session: Session, editor: str, item: str, story: str) -> list[Event]:
    pinned, (story, _) = shown(session, item), _story(session, story)
    truths = Truths(session, [pinned], [story])
    truths.refuse_if_excluded([pinned], story)
    if truths.pin(pinned, story):
        return []
    return _enact(session, Ruling(0, Action.PIN, editor, time.time(), story, item, pinned.original))


def exclude(session: Session, editor: str, item: str, story: str | None = None) -> list[Event]:
    """Without a story, from everything. An article leaves for a story of its own."""
    outcast = shown(session, item)
    story = story and _story(session, story)[0]
    if Truths(session, [outcast], filter(None, [story])).exclusion(outcast, story):
        return []
    ruling = Ruling(0, Action.EXCLUDE, editor, time.time(), story, item, outcast.original)
    if outcast.story and story in (None, outcast.story):
        members = session.stories.members(outcast.story)
        leaving = tuple(member.id for member in members if member.original == outcast.original)
        if story and len(leaving) == len(members):
            raise VerifierError("A story cannot lose its only article.")
        ruling = replace(ruling, previous=outcast.story, moved=leaving)
    return _enact(session, ruling)


def merge(session: Session, editor: str, story: str, other: str) -> list[Event]:
    """The older id survives, as it does when the chain merges."""
    (older, ours), (younger, theirs) = sorted(
        (_story(session, story), _story(session, other)), key=lambda found: story_age(found[0])
    )
    if older == younger:
        raise AlreadyDoneError("These are one story already.")
    truths = Truths(session, [*ours, *theirs])
    truths.refuse_if_excluded(ours, younger)
    truths.refuse_if_excluded(theirs, older)
    moved = tuple(member.id for member in theirs)
    ruling = Ruling(0, Action.MERGE, editor, time.time(), older, previous=younger, moved=moved)
    return _enact(session, ruling)


def split(session: Session, editor: str, story: str, items: Collection[str]) -> list[Event]:
    """The items and their copies leave for a new story, named after this ruling."""
    story, members = _story(session, story)
    if strangers := set(items) - {member.id for member in members}:
        splits = Truths(session, members).on_story(story, Action.SPLIT)
        if any(earlier.previous == story and set(items) <= {*earlier.moved} for earlier in splits):
            raise AlreadyDoneError(f"These articles have been split from the story {story}.")
        raise VerifierError(f"The item {min(strangers)!r} is not in the story {story}.")
    texts = {member.original for member in members if member.id in items}
    moved = tuple(member.id for member in members if member.original in texts)
    if not 0 < len(moved) < len(members):
        raise VerifierError("A split must move some of a story's articles, and leave some.")
    branch = f"s{session.log.head() + 1}"
    ruling = Ruling(0, Action.SPLIT, editor, time.time(), branch, previous=story, moved=moved)
    return _enact(session, ruling)


def undo(session: Session, editor: str, seq: int) -> list[Event]:
    """Undo the ruling or the verdict at a place in the log."""
    ruling = session.rulings.get(seq)
    if not ruling or ruling.action is Action.MOVE:
        return undo_verdict(session, editor, seq)
    session.rulings.set_in_force(seq, False)
    undoing = replace(ruling, action=Action.UNDO, editor=editor, at=time.time(), undoes=seq)
    return _enact(session, undoing)


def _story(session: Session, story_id: str) -> tuple[str, list[ItemState]]:
    story = session.stories.resolve(story_id)
    if not (story and (members := session.stories.members(story))):
        raise VerifierError(f"There is no story {story_id!r}.")
    return story, members


def _enact(session: Session, ruling: Ruling) -> list[Event]:
    (ruling,) = session.log.append([ruling])
    session.rulings.save(ruling)
    covered = all_copies(session, session.rulings.covered_by(ruling.undoes or ruling.seq))
    stories = filter(None, (ruling.story, ruling.previous))
    return [ruling, *publish(session, covered, stories=stories)]
