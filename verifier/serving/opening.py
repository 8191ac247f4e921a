"""Opens a store that an older release may have written."""

from pathlib import Path

from verifier.serving.publishing import publish_upgraded
from verifier.store import Store


def open_store(location: str | Path, *, create: bool = True) -> Store:
    """No migration works out what is served: that is done here, in the same transaction."""
    return Store(location, create=create, after_upgrade=publish_upgraded)
