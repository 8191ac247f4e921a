"""Stores what deliveries have changed. What they hide is retracted in the same transaction."""

from collections.abc import Mapping

from msgspec.structs import replace

from verifier.lifecycle.deliveries import Deliveries
from verifier.model.decision import Outcome
from verifier.model.events import Event, ItemChange, ReviewDue
from verifier.model.item import Item
from verifier.model.profile import Profile
from verifier.requests import Result
from verifier.serving.publishing import publish
from verifier.store import Session
from verifier.store.items import ItemState, section_of
from verifier.store.log import Quiet, never
from verifier.store.looks import Looks
from verifier.store.writers.said import Said
from verifier.stories.copies import part_from_copies
from verifier.stories.draft import unplace


def unread(session: Session, batch: Deliveries, profiles: Mapping[str, Profile]) -> list[Item]:
    """Those that `record` needs a profile of, and has none. Hidden items are not analysed."""
    live = [item for item in batch.changed if item.is_live]
    items = {item.id: batch.contents[item.id] for item in live if item.id in batch.contents}
    items |= session.documents.items(
        s.id for s in live if batch.is_entering(s) and s.id not in items
    )
    return [
        item for key, item in items.items() if key not in profiles or profiles[key].item != item
    ]


def record(
    session: Session,
    batch: Deliveries,
    profiles: Mapping[str, Profile],
    is_quiet: Quiet = never,
) -> Result:
    """Under the write lock. Items that have come into sight or were corrected await judging."""
    profiles = {s.id: profiles[s.id] for s in batch.changed if s.is_live and s.id in profiles}
    changes = session.log.append((ItemChange(0, item.id) for item in batch.changed), is_quiet)
    changed = [_numbered(batch, change) for change in changes]
    known = [item for item in changed if item.id in batch.before]
    # A copy is one no longer if it is hidden, or its text is now another.
    texts = {entry.id: entry.text_key for entry in session.gists.entries(known)}
    leaving = [
        item.id
        for item in known
        if not item.is_live
        or (item.id in profiles and profiles[item.id].text_key != texts.get(item.id))
    ]
    events, inherited = part_from_copies(session, leaving, is_quiet)

    said = session.of(Said)
    contents: dict[str, Item | Profile] = {**batch.contents, **profiles}
    changed = [_labelled(item, profiles.get(item.id)) for item in changed]
    said.save_states(changed)
    said.save_contents(contents[item.id] for item in changed if item.id in contents)
    if batch.looks:
        session.of(Looks).save(batch.looks, session.log.head())
    said.change_holders(batch.holdings_before, batch.holdings, batch.claims)
    said.change_deferred(batch.deferred_before, batch.deferred)
    said.keep_receipts(batch.receipts)
    said.save_aliases(batch.aliases)
    said.save_listings(batch.listings.changed)
    unplace(session, (s.id for s in known if s.formed and not (s.kind.is_seed and s.digest)))

    corrected = {item.id for item in known if item.revised != batch.before[item.id].revised}
    reviews = [
        ReviewDue(0, link.seed, link.candidate, key)
        for link in session.decisions.links_of(corrected, only_passed=True)
        for key in corrected.intersection((link.seed, link.candidate))
        if link.verdict is Outcome.PASSED
    ]
    regrouped = {item for item, _ in batch.holdings ^ batch.holdings_before} & batch.before.keys()
    affected = [*(item.id for item in known), *(event.item for event in events), *regrouped]
    # What editors said of a picture holds for all at its address, and so comes or goes with that.
    moved = (key for item in known for key in item.addresses ^ batch.before[item.id].addresses)
    affected += (picture.id for picture in session.items.pictures_at(moved))
    logged: list[Event] = [*changes, *events, *session.log.append(reviews, is_quiet)]
    logged += publish(session, affected, inherited, is_quiet=is_quiet) if affected else []
    return Result(
        [item for item in changed if not item.is_package], logged, batch.refusals, batch.skips
    )


def _labelled(item: ItemState, profile: Profile | None) -> ItemState:
    if not profile:
        return item
    gate = profile.gate if profile.is_unread else None
    section = section_of(profile.item.category)
    return replace(item, section=section, language=profile.language, gate=gate)


def _numbered(batch: Deliveries, change: ItemChange) -> ItemState:
    new, old = batch.states[change.item], batch.before.get(change.item)
    if not (old and old.digest and old.content_digest == new.content_digest):
        new = replace(new, revised=change.seq)
    if batch.is_entering(new):
        return replace(new, arrival=new.arrival or change.seq, unjudged=change.seq)
    return new if new.is_live else replace(new, unjudged=None)
