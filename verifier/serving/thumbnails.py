"""Whether a picture may be shown at an address, whichever item gives that address."""

import time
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
    same = _pictures_in(session, [item for item in items if item.thumbnail_key])
    truths = Truths(session, {p for found in same.values() for p in found}, filter(None, [story]))

    def is_barred(pictures: list[ItemState]) -> bool:
        return (
            any(each.is_taken_down for p in pictures for each in (p, *truths.same_pictures(p)))
            or any(truths.exclusion(picture, story) for picture in pictures)
            or (any(map(_is_out_of_its_time, pictures)) and not any(p.is_live for p in pictures))
            or bool(story and _is_overruled(session, pictures, story))
        )

    return {key for key, pictures in same.items() if pictures and is_barred(pictures)}


def _pictures_in(session: Session, items: list[ItemState]) -> dict[str, list[ItemState]]:
    """Those at each thumbnail's address. Failing any, it may be of a photo inside its item."""
    pictures = session.items.pictures_at(item.thumbnail_key for item in items)
    same = {
        item.id: [p for p in pictures if item.thumbnail_key in (p.picture_key, p.thumbnail_key)]
        for item in items
    }
    unknown = {key for key, found in same.items() if not found}
    inside = {held.id: held for held in session.items.held_by(unknown) if held.kind is Kind.IMAGE}
    for held, holder in session.items.holders(inside):
        if holder in unknown:
            same[holder].append(inside[held])
    return same


def _is_out_of_its_time(picture: ItemState) -> bool:
    return not (picture.embargoed_until or 0) <= time.time() < (picture.expires or float("inf"))


def _is_overruled(session: Session, same: list[ItemState], story: str) -> bool:
    """For one of the story's articles, and attached to none of the others."""
    links = session.decisions.links_of(session.items.copies(*{p.original for p in same}))
    seeds = session.items.get(link.seed for link in links)
    ours = [link for link in links if seeds[link.seed].story == story]
    return any(k.override is Override.OVERRULED for k in ours) and not any(k.passed for k in ours)
