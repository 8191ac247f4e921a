"""Under the write lock: keeps what the chain measured, less what other writers have overtaken."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from verifier.model.decision import Decision
from verifier.model.events import Event
from verifier.retrieval.pairing import Pairing
from verifier.serving.publishing import publish
from verifier.store import Session
from verifier.store.items import ItemState
from verifier.store.log import Quiet
from verifier.stories.draft import StoryDraft, keep_profiles, retire
from verifier.stories.placement import Scores, place_all
from verifier.stories.threads import join_threads


class Judged(NamedTuple):
    """`doubted` are earlier items that a newcomer has made the chain think again about."""

    items: Sequence[ItemState]
    decisions: Sequence[Decision]
    draft: StoryDraft
    doubted: frozenset[str] = frozenset()
    thread_joins: Sequence[tuple[str, str]] = ()


def commit(session: Session, pairing: Pairing, judged: Judged, is_quiet: Quiet) -> list[Event]:
    """Decisions, stories and threads go in one transaction, so a crash loses none of them alone."""
    now = session.items.get(pairing.rebuilt)
    is_as_read = {key: item.digest == pairing.states[key].digest for key, item in now.items()}
    keep_profiles(session, [profile for key, profile in pairing.rebuilt.items() if is_as_read[key]])
    session.items.mark_judged(item.id for item in judged.items)
    events, moved = judged.draft.write(session, pairing.chain.label, is_quiet)
    changed = [*moved, *(item.id for item in judged.items)]
    events += publish(session, changed, judged.decisions, judged.draft.merged, is_quiet)
    return events + join_threads(session, judged.thread_joins, is_quiet)


def brought_up_to_date(session: Session, pairing: Pairing, judged: Judged) -> Judged:
    """If others have committed since the batch was judged, its items are placed again."""
    if session.log.head() == pairing.recent.follower.seq:
        return judged
    decisions = still_good(session, pairing, judged.decisions)
    waiting = unjudged(session, (item.id for item in judged.items))
    items = [item for item in waiting if _is_unchanged(pairing, item)]
    _update_margins(session, pairing, items)
    doubted = judged.doubted & {end for d in decisions for end in (d.seed, d.candidate)}
    scores = Scores(pairing.chain.weights.stories, pairing.margins, pairing.same_text)
    draft = place_all(items, scores, StoryDraft(session, items), doubted)
    return Judged(items, decisions, draft, doubted, judged.thread_joins)


def still_good(session: Session, pairing: Pairing, decisions: Sequence[Decision]) -> list[Decision]:
    """Less what was judged on text that has since changed, or was since judged by others."""
    now = session.items.get(key for d in decisions for key in (d.seed, d.candidate))
    links = session.decisions.links(decision.id for decision in decisions)
    return [
        d
        for d in decisions
        if all(_is_unchanged(pairing, now[key]) for key in (d.seed, d.candidate))
        and (d.id not in links or (links[d.id].measured or 0) <= pairing.recent.follower.seq)
    ]


def unjudged(session: Session, ids: Iterable[str]) -> list[ItemState]:
    """Those of the items that await judging, in the order in which they came."""
    items = (item for item in session.items.get(ids).values() if item.unjudged and item.is_live)
    return sorted(items, key=lambda item: item.unjudged or 0)


def adopt_merges(session: Session, merges: Mapping[str, str]) -> None:
    """Those that were published, and that a restored store lacks. Portals take them as final."""
    members = session.stories.formed_members(*merges)
    retire(session, merges)
    publish(session, members, stories=merges)


def _update_margins(session: Session, pairing: Pairing, items: Iterable[ItemState]) -> None:
    """Forget those of items that others have changed, and add those that others have measured."""
    now = session.items.get(pairing.states)
    if changed := {key for key, item in now.items() if not _is_unchanged(pairing, item)}:
        for copies in pairing.same_text.values():
            copies[:] = (key for key in copies if key not in changed)
        for margins in pairing.margins.values():
            for key in changed & margins.keys():
                del margins[key]
    for link in session.decisions.links_of(item.id for item in items):
        if link.margin is not None and (link.measured or 0) > pairing.recent.follower.seq:
            pairing.note(link, link.margin)


def _is_unchanged(pairing: Pairing, now: ItemState) -> bool:
    return now.is_live and now.revised == pairing.states[now.id].revised
