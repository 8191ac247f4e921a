"""Everything that is kept, in SQLite or PostgreSQL. Only this package knows SQL."""

from verifier.store.database import Session, Store, StoreUnavailableError

__all__ = ["Session", "Store", "StoreUnavailableError"]
