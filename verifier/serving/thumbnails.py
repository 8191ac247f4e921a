"""Whether a picture may be shown at an address, whichever item gives that address."""

import time
from collections import defaultdict
from collections.abc import Collection

from verifier.model.decision import Override
from verifier.model.item import Kind
from verifier.serving.truths import Truths
from verifier.store import Session
from verifier.store.items import ItemState


def barred_thumbnails(
    session: Session, items: Collection[ItemState], story: str | None = None
) -> set[str]:
    """The ids of the items whose thumbnails must not be shown: anywhere, or for this story."""
    behind = _pictures_behind(session, [item for item in items if item.thumbnail_key])
    groups = set(filter(None, behind.values()))
    truths = Truths(session, {p for group in groups for p in group}, filter(None, [story]))

    def is_barred(pictures: tuple[ItemState, ...]) -> bool:
        distinct = {frozenset(p.addresses) or p.id: p for p in pictures}.values()
        return (
            any(each.is_taken_down for p in distinct for each in (p, *truths.same_pictures(p)))
            or any(truths.exclusion(picture, story) for picture in distinct)
            or (any(map(_is_out_of_its_time, pictures)) and not any(p.is_live for p in pictures))
            or bool(story and _is_overruled(session, pictures, story))
        )

    barred = set(filter(is_barred, groups))
    return {key for key, group in behind.items() if group in barred}


def _pictures_behind(session: Session, items: list[ItemState]) -> dict[str, tuple[ItemState, ...]]:
    """For each item, the pictures at its thumbnail's address or else the photos inside it."""
    at: dict[str | None, list[ItemState]] = defaultdict(list)
    for picture in session.items.pictures_at(item.thumbnail_key for item in items):
        for key in {picture.picture_key, picture.thumbnail_key}:
            at[key].append(picture)
    behind = {item.id: tuple(at[item.thumbnail_key]) for item in items}
    unknown = {key for key, found in behind.items() if not found}
    inside = {held.id: held for held in session.items.held_by(unknown) if held.kind is Kind.IMAGE}
    for held, holder in session.items.holders(inside):
        if holder in unknown:
            behind[holder] += (inside[held],)
    return behind


def _is_out_of_its_time(picture: ItemState) -> bool:
    return not (picture.embargoed_until or 0) <= time.time() < (picture.expires or float("inf"))


def _is_overruled(session: Session, same: Collection[ItemState], story: str) -> bool:
    """Whether an editor rejected the picture for an article of the story, and none has it now."""
    links = session.decisions.links_of(session.items.copies(*{p.original for p in same}))
    seeds = session.items.get(link.seed for link in links)
    ours = [link for link in links if seeds[link.seed].story == story]
    return any(k.override is Override.OVERRULED for k in ours) and not any(k.passed for k in ours)
