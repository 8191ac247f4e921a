"""Finds an item by its web address."""

import re

from verifier.store import Session
from verifier.store.items import ItemState

_ADDRESS = re.compile(r"https?://\S+|[\w-]+(?:\.[\w-]+)+/\S*", re.IGNORECASE)


def is_address(text: str) -> bool:
    return bool(_ADDRESS.fullmatch(text))


def at_address(session: Session, url: str) -> ItemState | None:
    """A photo often carries the address of the article that it came in."""
    return min(session.items.at_address(url), key=lambda item: not item.kind.is_seed, default=None)
