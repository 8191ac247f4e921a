"""What is kept of a photo's pixels, and what they tell of its item."""

from datetime import datetime
from typing import NamedTuple
from urllib.parse import urlencode

import numpy as np
from numpy.typing import NDArray

from verifier.model.item import PREVIEWS, Item

_LONG_BEFORE_DAYS = 30


class Look(NamedTuple):
    """`preview` is a small JPEG, and empty for a headline.

    `vector` is None while it awaits the model, and empty if pixels were switched off.
    """

    preview: bytes
    vector: bytes | None = None
    is_graphic: bool = False


class Sighting(NamedTuple):
    """The item in which a frame was first seen, and when."""

    id: str
    at: datetime

    def as_extra(self) -> dict[str, str]:
        return {"id": self.id, "at": self.at.isoformat()}


def packed(vector: NDArray[np.float32]) -> bytes:
    return vector.astype(np.float16).tobytes()


def unpacked(vector: bytes) -> NDArray[np.float32]:
    return np.frombuffer(vector, np.float16).astype(np.float32)


def preview_address(item_id: str) -> str:
    return PREVIEWS + urlencode({"id": item_id})


def sighting_in(photo: Item) -> Sighting | None:
    seen = (photo.extra or {}).get("first_seen")
    try:
        at = datetime.fromisoformat(seen["at"])  # type: ignore[index]
        return Sighting(str(seen["id"]), at) if at.tzinfo else None  # type: ignore[index]
    except (KeyError, TypeError, ValueError):
        return None


def recycled_from(photo: Item, claimed: datetime | None) -> Sighting | None:
    """Where its frame was seen long before both its own date and the one `claimed` for it."""
    first, dates = sighting_in(photo), [date for date in (photo.published, claimed) if date]
    return first if first and dates and (min(dates) - first.at).days > _LONG_BEFORE_DAYS else None
