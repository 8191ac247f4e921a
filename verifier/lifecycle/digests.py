"""Short names for what an item says. Stores keep them, so a change here needs a migration."""

import hashlib

from verifier.model.item import Item
from verifier.model.look import sighting_in

_JUDGED = {
    "kind", "title", "text", "published", "language", "category", "tags", "location", "credit",
}  # fmt: skip


def content_digest(item: Item) -> str:
    """Of all that the rules read."""
    first = sighting_in(item)
    return digest(item.model_dump_json(include=_JUDGED) + (first.at.isoformat() if first else ""))


def listed_digest(item: Item) -> str:
    """Of what a feed's entry says and allows, whatever its dates and addresses."""
    fields = _JUDGED - {"published"} | {"status", "embargoed_until", "expires"}
    return digest(item.model_dump_json(include=fields))


def superseded(item: Item) -> tuple[str, str]:
    """The receipt that marks an item's headline and text as corrected away, or purged."""
    return item.id, f"superseded {digest(repr((item.title, item.text)))}"


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=10).hexdigest()
