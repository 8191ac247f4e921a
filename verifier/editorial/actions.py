"""Editors' actions, each in a transaction of `Store.writing()`.

An action only records itself. What it does is worked out by `publish`, so Undo has only to take
it out of force. One that cannot be met raises, and one that would change nothing logs nothing.
"""

import re
import time
from collections.abc import Collection

from msgspec.structs import replace

from verifier.editorial.verdicts import undo_verdict
from verifier.errors import AlreadyDoneError, VerifierError
from verifier.linguistics.language_names import asked_language
from verifier.model.events import Action, Event, Ruling, story_age
from verifier.model.item import web_address
from verifier.serving.items import live_items, shown
from verifier.serving.outline import linked
from verifier.serving.publishing import namesakes, publish, publish_cards, under_rulings
from verifier.serving.reach import cover
from verifier.serving.thumbnails import barred_thumbnails
from verifier.serving.truths import Truths
from verifier.store import Session
from verifier.store.items import ItemState
from verifier.store.writers.ruled import Ruled

_LONGEST_HEADLINE = 300
# The Hangul fillers count as letters, and show nothing.
_LEGIBLE = re.compile(r"[^\W_\u115f\u1160\u3164\uffa0]")
_ONLY_OF_CARDS = (Action.THREAD, Action.HEADLINE, Action.HERO)


class PictureBarredError(VerifierError):
    """An editor's earlier word stands against a choice of hero."""


def pin(session: Session, editor: str, item: str, story: str) -> list[Event]:
    pinned, (story, _) = shown(session, item), _story(session, story)
    truths = Truths(session, [pinned], [story])
    truths.refuse_if_excluded([pinned], story)
    if truths.pin(pinned, story):
        return []
    ruling = Ruling(0, Action.PIN, editor, time.time(), story, item, pinned.original)
    return _enact(session, replace(ruling, parts=_home(session, pinned, story)))


def attach(session: Session, editor: str, item: str, story: str) -> list[Event]:
    """Link the item to each of the story's articles, later ones too. An article moves there."""
    attached, (story, _) = shown(session, item), _story(session, story)
    truths = Truths(session, [attached], [story])
    truths.refuse_if_excluded([attached], story)
    if attached.story == story or truths.attachment(attached, story):
        return []
    ruling = Ruling(0, Action.ATTACH, editor, time.time(), story, item, attached.original)
    parts = _home(session, attached, story)
    return _enact(session, replace(ruling, previous=attached.story, parts=parts))


def exclude(session: Session, editor: str, item: str, story: str | None = None) -> list[Event]:
    """Without a story, from everything. An article leaves for a story of its own."""
    outcast = shown(session, item)
    story = story and _story(session, story)[0]
    if Truths(session, [outcast], filter(None, [story])).exclusion(outcast, story):
        return []
    ruling = Ruling(0, Action.EXCLUDE, editor, time.time(), story, item, outcast.original)
    if story:
        ruling = replace(ruling, parts=_parts(session, story, session.stories.members(story)))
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
    return _enact(session, ruling, kept=[*ours, *theirs])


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
    parts = _parts(session, story, [member for member in members if member.id in moved])
    return _enact(session, replace(ruling, parts=parts), kept=members)


def thread(session: Session, editor: str, story: str, thread: str | None = None) -> list[Event]:
    """Move a story into a thread or, without one, out into a thread of its own."""
    story, _ = _story(session, story)
    target = thread and session.threads.resolve(thread)
    if thread and not target:
        raise VerifierError(f"There is no thread {thread!r}.")
    current = session.threads.served([story])[story]
    if target == current or (not target and session.threads.stories(current) == [story]):
        return []
    return _enact(session, Ruling(0, Action.THREAD, editor, time.time(), story, thread=target))


def headline(
    session: Session,
    editor: str,
    story: str,
    item: str | None = None,
    text: str | None = None,
    language: str | None = None,
) -> list[Event]:
    """That of one of its articles, which then follows corrections, or the editor's own words.

    Those are for one language: by default, that of the story's card.
    """
    (story, members), text = _story(session, story), " ".join((text or "").split()) or None
    if bool(item) == bool(text):
        raise VerifierError("Give either an article or the words of a headline.")
    if item and item not in {member.id for member in members}:
        raise VerifierError(f"The item {item!r} is not in the story {story}.")
    if text and not _LEGIBLE.search(text):
        raise VerifierError("A headline needs a letter or a figure that can be seen.")
    if text and len(text) > _LONGEST_HEADLINE:
        raise VerifierError(f"A headline may have at most {_LONGEST_HEADLINE} characters.")
    parts = _parts(session, story, [member for member in members if member.id == item])
    ruling = Ruling(0, Action.HEADLINE, editor, time.time(), story, item, text=text, parts=parts)
    return _choose(
        session, replace(ruling, language=(asked_language(language) or None) if text else None)
    )


def hero(session: Session, editor: str, story: str, item: str) -> list[Event]:
    chosen, (story, _) = shown(session, item), _story(session, story)
    if not any(web_address(found.thumbnail) for found in live_items(session, [item]).values()):
        raise VerifierError(f"The item {item!r} has no thumbnail to show.")
    if chosen.kind.is_seed and chosen.story != story:
        raise VerifierError(f"The item {item!r} is not in the story {story}.")
    is_kept_out = Truths(session, [chosen], [story]).exclusion(chosen, story)
    if is_kept_out or barred_thumbnails(session, [chosen], story):
        raise PictureBarredError(
            "That picture was overruled or kept out in this story; undo that first."
        )
    parts = _home(session, chosen, story)
    return _choose(session, Ruling(0, Action.HERO, editor, time.time(), story, item, parts=parts))


def undo(session: Session, editor: str, seq: int) -> list[Event]:
    """Undo the ruling or the verdict at a place in the log."""
    ruling = session.rulings.get(seq)
    if not ruling or ruling.action is Action.MOVE:
        return undo_verdict(session, editor, seq)
    undoing = replace(ruling, action=Action.UNDO, editor=editor, at=time.time(), undoes=seq)
    (undoing,) = session.log.append([undoing])
    session.of(Ruled).save_ruling(undoing)
    # Once it is out of force, nothing leads to what it has reached since.
    stories = Truths(session, (), ruling.stories).stories
    reached = under_rulings(session, stories)
    session.of(Ruled).set_in_force(seq, False)
    return [undoing, *_effects(session, ruling, stories, reached)]


def _story(session: Session, story_id: str) -> tuple[str, list[ItemState]]:
    story = session.stories.resolve(story_id)
    if not (story and (members := session.stories.members(story))):
        raise VerifierError(f"There is no story {story_id!r}.")
    return story, members


def _parts(session: Session, story: str, articles: Collection[ItemState]) -> tuple[str, ...]:
    """The stories that editors merged into this one and that these articles came from."""
    truths = Truths(session, articles, [story])
    parts = set(filter(None, map(truths.part_of, articles)))
    return () if parts == {story} else tuple(sorted(parts))


def _home(session: Session, item: ItemState, story: str) -> tuple[str, ...]:
    """The part that the item is in or, failing that, that has its best link."""
    near = (item, *(entry.state for entry in linked(session, item)))
    return _parts(session, story, [each for each in near if each.story == story][:1])


def _choose(session: Session, choice: Ruling) -> list[Event]:
    """Of a story's headlines or heroes, the latest choice counts."""
    latest = Truths(session, (), [choice.story or ""]).on_story(choice.story, choice.action)[-1:]
    is_repeat = any(
        (r.item, r.text, r.language) == (choice.item, choice.text, choice.language) for r in latest
    )
    return [] if is_repeat else _enact(session, choice)


def _enact(session: Session, ruling: Ruling, kept: Collection[ItemState] = ()) -> list[Event]:
    (ruling,) = session.log.append([ruling])
    session.of(Ruled).save_ruling(ruling)
    cover(session, ruling, kept)
    return [ruling, *_effects(session, ruling, ruling.stories)]


def _effects(
    session: Session, ruling: Ruling, stories: set[str], reached: Collection[str] = ()
) -> list[Event]:
    if ruling.action in _ONLY_OF_CARDS:
        return publish_cards(session, stories)
    covered = namesakes(session, session.rulings.covered_by(ruling.seq))
    return publish(session, [*covered, *reached], stories=stories)
