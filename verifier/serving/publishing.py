"""Brings what is served into line with the three truths, and logs each difference.

Every writer ends its transaction here. Doors read the result and the relay sends the log, so they
cannot disagree.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain, product

from msgspec.structs import replace

from verifier.model.decision import Decision, Outcome, Override
from verifier.model.events import Action, Event, StoryMove, ThreadMove
from verifier.model.item import PICTURES
from verifier.serving.truths import Truths
from verifier.store import Session
from verifier.store.decisions import Link
from verifier.store.items import ItemState
from verifier.store.log import Quiet, never
from verifier.store.writers.served import Served

# A merge links each article with this many of the other story's, which is enough to fill a box.
_LINKED_ACROSS_A_MERGE = 10


def publish(
    session: Session,
    items: Iterable[str],
    measured: Collection[Decision] = (),
    stories: Iterable[str] = (),
    is_quiet: Quiet = never,
) -> list[Event]:
    """`items` have changed, pairs were newly `measured`, and `stories` were merged or ruled on."""
    stories = set(stories)
    _rename_retired(session, stories)
    changed = {*items, *under_rulings(session, stories)}
    moves = _move(session, changed)
    # What is ruled on a story follows its last article, and so may reach others.
    if redirected := under_rulings(session, _redirect(session, moves)):
        further = _move(session, redirected)
        _redirect(session, further)
        moves += further
    changed |= redirected
    stories |= {story for move in moves for story in (move.story, move.previous) if story}
    changes: list[Event] = [*moves, *_rethread(session, stories)]
    events = session.log.append(changes, is_quiet)
    decisions, linked = _relink(session, changed, measured, is_quiet)
    _stamp(session, changed | linked, stories)
    return [*events, *decisions]


def publish_cards(
    session: Session, stories: Collection[str], is_quiet: Quiet = never
) -> list[Event]:
    """These stories have another thread, headline or hero, which moves no item and no link."""
    moves: list[Event] = [*_rethread(session, stories)]
    events = session.log.append(moves, is_quiet)
    _stamp(session, set(), set(stories))
    return events


def publish_upgraded(session: Session) -> None:
    """Wherever editors have ruled, since a release may read their rulings otherwise."""
    rulings, judged = session.rulings.all(), session.decisions.links_with_verdicts()
    named = session.rulings.covered_by(*(ruling.seq for ruling in rulings))
    items = namesakes(session, [*named, *(link.seed for link in judged)])
    publish(session, items, stories=filter(None, (ruling.story for ruling in rulings)))


def namesakes(session: Session, ids: Iterable[str]) -> list[str]:
    """These items, all that repeat their texts, and the same pictures under other ids."""
    items = session.items.get(ids).values()
    pictures = session.items.pictures_at(key for item in items for key in item.addresses)
    return session.items.copies(*{item.original for item in (*items, *pictures)})


def under_rulings(session: Session, stories: Iterable[str]) -> set[str]:
    """The articles of these stories, and of those that rulings tie to them."""
    if not (stories := set(stories)):
        return set()
    tied = Truths(session, (), stories)
    if not tied.rulings:
        return set()
    members = session.stories.members(*tied.stories)
    return {*(member.id for member in members), *session.stories.formed_members(*tied.stories)}


def _rename_retired(session: Session, stories: Collection[str]) -> None:
    """The chain's merge is one entry in the log, and not a move for each article."""
    served = session.of(Served)
    for story, redirect in session.stories.redirects(stories).items():
        if redirect.is_retired and story in stories:
            served.rename(story, to := session.stories.resolve(story, only_retired=True) or story)
            served.redirect(dict.fromkeys(session.stories.inhabited([to])))


def _move(session: Session, ids: Collection[str]) -> list[StoryMove]:
    items = sorted(session.items.get(ids).values(), key=_arrival)
    truths = Truths(session, items)
    moves = [
        StoryMove(0, item.id, story, item.story)
        for item in items
        if (story := truths.story_of(item)) != item.story
    ]
    session.of(Served).place({move.item: move.story for move in moves})
    return moves


def _redirect(session: Session, moves: Collection[StoryMove]) -> set[str]:
    """An emptied story's id leads to where its articles went, until any come back.

    Returns the stories at both ends of each redirect that came or went.
    """
    entered = {move.story for move in moves if move.story}
    left = {move.previous: move.story for move in moves if move.previous and move.story}
    emptied = {story: left[story] for story in left.keys() - session.stories.inhabited(left)}
    refilled = {s: old.to for s, old in session.stories.redirects(entered).items() if s in entered}
    session.of(Served).redirect(dict.fromkeys(entered) | emptied)
    return {story for ends in (refilled | emptied).items() for story in ends}


def _rethread(session: Session, stories: Collection[str]) -> list[ThreadMove]:
    if not stories:
        return []
    truths = Truths(session, (), stories)
    moves = [
        ThreadMove(0, story, thread, served)
        for story, served in sorted(session.threads.served(truths.stories).items())
        if (thread := truths.thread_of(story)) != served
    ]
    session.of(Served).thread({move.story: move.thread for move in moves})
    return moves


def _stamp(session: Session, ids: set[str], stories: set[str]) -> None:
    """Tells whoever keeps cards in memory which of them to make again."""
    holders = {holder for _, holder in session.items.holders(ids)}
    items = session.items.get(ids | holders).values()
    pictures = (item for item in items if item.kind in PICTURES)
    keys = filter(None, (key for p in pictures for key in (p.picture_key, p.thumbnail_key)))
    concerned = Truths(session, items, stories).stories
    concerned |= session.items.stories_with_thumbnails(keys)
    session.of(Served).stamp(concerned, session.log.head())


def _relink(
    session: Session,
    ids: Collection[str],
    measured: Collection[Decision],
    is_quiet: Quiet,
) -> tuple[list[Decision], set[str]]:
    """The decisions that it logged, and the items whose links are or were passed."""
    findings = {decision.id: decision for decision in measured}
    links = {d.id: Link(d.id, d.seed, d.candidate) for d in measured}
    links = {k.id: k for k in (*_ruled_links(session, ids), *_own_links(session, ids))} | links
    links |= session.decisions.links(links)
    links |= {link.id: link for link in session.decisions.links_of(ids)}
    items = session.items.get(key for link in links.values() for key in (link.seed, link.candidate))
    truths = Truths(session, items.values())

    outdated: list[Link] = []
    for link in links.values():
        if link.id in findings:
            passes = findings[link.id].passed
        else:
            # Until corrected text is measured, a link that the chain passed can only stay or go.
            is_shown = link.passed and not link.override
            passes = (
                link.margin is not None
                and link.margin >= 0
                and (link.is_current(items) or is_shown)
            )
        override = truths.override(items[link.seed], items[link.candidate], passes)
        now = replace(link, passed=override.passes if override else passes, override=override)
        is_news = link.passed if override is Override.WITHDRAWN else now != link
        if is_news or link.id in findings:
            outdated.append(now)

    stored = session.decisions.findings(link for link in outdated if link.id not in findings)
    known = findings | {
        key: old if links[key].is_current(items) else old.unquoted() for key, old in stored.items()
    }
    served = (_as_served(link, known.get(link.id), items) for link in outdated)
    logged = session.log.append(served, is_quiet)
    session.of(Served).save_links(
        _numbered(link, decision, findings.get(link.id))
        for link, decision in zip(outdated, logged, strict=True)
    )
    shown = (link for link in (*links.values(), *outdated) if link.passed)
    return logged, {key for link in shown for key in (link.seed, link.candidate)}


def _numbered(link: Link, served: Decision, measured: Decision | None) -> Link:
    link = replace(link, seq=served.seq or 0, score=served.score)
    return replace(link, measured=link.seq, margin=measured.margin) if measured else link


def _ruled_links(session: Session, ids: Collection[str]) -> Iterator[Link]:
    """Pairs that an editor's ruling may join, though the search never proposed them."""
    items = [item for item in session.items.get(ids).values() if item.is_live and not item.copy_of]
    truths = Truths(session, items)
    for story in truths.stories:
        rulings = truths.on_story(story, Action.PIN, Action.ATTACH, Action.MERGE)
        members = [m for m in session.stories.members(story) if not m.copy_of] if rulings else []
        for ruling in rulings:
            covered = session.rulings.covered_by(ruling.seq, only_named=True)
            named = session.items.get(namesakes(session, covered))
            guests = sorted((i for i in named.values() if not i.copy_of), key=_arrival)
            pairs: Iterable[tuple[ItemState, ItemState]] = product(members, guests)
            if ruling.action is Action.MERGE:
                hosts, first = [m for m in members if m.id not in named], _LINKED_ACROSS_A_MERGE
                pairs = chain(product(hosts[:first], guests), product(hosts, guests[:first]))
            for member, guest in pairs:
                if guest.id != member.id and (member.id in ids or guest.id in ids):
                    yield Link.between(member, guest)


def _arrival(item: ItemState) -> int:
    return item.arrival or 0


def _own_links(session: Session, ids: Collection[str]) -> Iterator[Link]:
    """Each article with its own pictures and comments, whether or not the chain has judged them."""
    holdings = session.items.holders([*ids, *(held.id for held in session.items.held_by(ids))])
    items = session.items.get(key for holding in holdings for key in holding)
    items = {key: item for key, item in items.items() if item.is_live and not item.unjudged}
    for held, holder in holdings:
        if held in items and holder in items and not items[held].kind.is_seed:
            yield Link.between(items[holder], items[held])


def _as_served(link: Link, findings: Decision | None, items: Mapping[str, ItemState]) -> Decision:
    if findings:
        decision = findings.overridden(link.override)
    else:
        blank = Decision.unmeasured(link.seed, link.candidate, items[link.candidate].kind)
        lapsed = blank.withdrawn("What joined them no longer holds")
        decision = blank.overridden(link.override) if link.override else lapsed
    outcome = Outcome.PASSED if link.passed else Outcome.FAILED
    return replace(decision, decision=outcome, story=items[link.seed].story)
