"""How a polled feed is doing."""

from typing import NamedTuple


class FeedState(NamedTuple):
    """`id` is a digest of its address. It last `answered` and `changed` then, and is `due` next."""

    id: str
    name: str
    answered: float | None = None
    changed: float | None = None
    due: float = 0.0
    failures: int = 0
    cause: str = ""
