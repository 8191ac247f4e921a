"""What a delivery means, by the item's status so far and by which of the two is the later."""

import re
import time
from datetime import datetime, timedelta
from enum import Enum, IntEnum, auto

from verifier.model.item import Item, Status
from verifier.store.items import ItemState

_VERSION = re.compile(r"v?\d{1,30}(?:\.\d{1,30})*")


class Order(IntEnum):
    """Where a delivery stands to what is stored. Unless it says, it is unordered."""

    EARLIER = 0
    UNORDERED = 1
    LATER = 2


class Effect(Enum):
    STALE = auto()
    TAKE = auto()
    HIDE = auto()
    # Only what is marked usable is taken; of anything else the version is noted.
    TAKE_IF_RELEASED = auto()
    STAY_HIDDEN = auto()


# A delivery that is read a second time never gets here. An unknown item counts as usable.
# fmt: off
EFFECTS = {
    # so far          delivered          earlier       unordered                later
    (Status.USABLE,   Status.USABLE):   (Effect.STALE, Effect.TAKE,             Effect.TAKE),
    (Status.USABLE,   Status.WITHHELD): (Effect.STALE, Effect.HIDE,             Effect.HIDE),
    (Status.USABLE,   Status.CANCELED): (Effect.STALE, Effect.HIDE,             Effect.HIDE),
    (Status.WITHHELD, Status.USABLE):   (Effect.STALE, Effect.TAKE_IF_RELEASED, Effect.TAKE),
    (Status.WITHHELD, Status.WITHHELD): (Effect.STALE, Effect.HIDE,             Effect.HIDE),
    (Status.WITHHELD, Status.CANCELED): (Effect.STALE, Effect.HIDE,             Effect.HIDE),
    (Status.CANCELED, Status.USABLE):   (Effect.STALE, Effect.STAY_HIDDEN,      Effect.TAKE),
    (Status.CANCELED, Status.WITHHELD): (Effect.STALE, Effect.STAY_HIDDEN,      Effect.HIDE),
    (Status.CANCELED, Status.CANCELED): (Effect.STALE, Effect.HIDE,             Effect.HIDE),
}
# fmt: on


def effect_of(item: Item, old: ItemState) -> Effect:
    return EFFECTS[old.status, item.status][order_of(item, old)]


def order_of(item: Item, old: ItemState) -> Order:
    """By version, else by `updated`."""
    ours, theirs = _version(item.version), _version(old.version)
    if ours and theirs and ours != theirs:
        return Order.LATER if ours > theirs else Order.EARLIER
    if (updated := latest_meant(item)) is None:
        return Order.UNORDERED
    stored = already_past(old.updated)
    if stored is not None and updated < stored:
        return Order.EARLIER
    # An edit from before a cancellation does not undo it, however late it arrives.
    is_final = old.status is Status.CANCELED or stored is None
    known = max(stored or 0, (is_final and already_past(old.withdrawn_at)) or 0)
    return Order.LATER if updated > known > 0 else Order.UNORDERED


def latest_meant(item: Item) -> float | None:
    """`updated` in seconds. A takedown dated by the day alone covers that whole day."""
    if item.updated is None or already_past(item.updated.timestamp()) is None:
        return None
    is_a_day = item.status is not Status.USABLE and item.updated.time() == datetime.min.time()
    return item.updated.timestamp() + is_a_day * (timedelta(days=1).total_seconds() - 0.001)


def already_past(seconds: float | None) -> float | None:
    """A time that has not come yet orders nothing."""
    return seconds if seconds is not None and seconds <= time.time() else None


def _version(version: str | None) -> tuple[int, ...]:
    if not (version and _VERSION.fullmatch(version)):
        return ()
    parts = tuple(map(int, version.lstrip("v").split(".")))
    return parts + (0,) * (8 - len(parts))
