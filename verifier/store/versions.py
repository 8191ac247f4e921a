"""Weights and learned knowledge, kept by version. An activation goes through the log."""

import time
import zlib
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import func, select

from verifier.errors import VerifierError
from verifier.model.events import Activation
from verifier.store.log import Log
from verifier.store.schema import versions
from verifier.store.table import Gateway

_ACTIVE = select(versions.c.asset, versions.c.number).where(versions.c.is_active)


class Asset(StrEnum):
    WEIGHTS = "weights"
    TAXONOMY = "taxonomy"
    NAMES = "names"
    SENSES = "senses"
    TERM_MAP = "term_map"


class Version(NamedTuple):
    number: int
    is_active: bool
    author: str
    note: str
    at: float


class Versions(Gateway):
    def add(self, asset: Asset, content: bytes, author: str, note: str) -> int:
        """Keep a new version, without activating it. Under the write lock."""
        latest = select(func.max(versions.c.number)).where(versions.c.asset == asset)
        version = Version(
            (self._connection.scalar(latest) or 0) + 1, False, author, note, time.time()
        )
        self._insert(
            versions, [{"asset": asset, "content": zlib.compress(content), **version._asdict()}]
        )
        return version.number

    def activate(
        self, asset: Asset, number: int | None, author: str, *, is_rollback: bool = False
    ) -> None:
        """None goes back to what is shipped. Under the write lock."""
        if number is not None:
            self.content(asset, number)
        is_chosen = versions.c.number == (number or 0)
        self._connection.execute(
            versions.update().where(versions.c.asset == asset).values(is_active=is_chosen)
        )
        Log(self._connection).append([Activation(0, asset, number, author, is_rollback)])

    def active(self) -> dict[Asset, int]:
        return {Asset(row.asset): row.number for row in self._connection.execute(_ACTIVE)}

    def content(self, asset: Asset, number: int) -> bytes:
        query = select(versions.c.content).where(
            versions.c.asset == asset, versions.c.number == number
        )
        if (packed := self._connection.scalar(query)) is None:
            raise VerifierError(f"The store has no version {number} of the {asset}.")
        return zlib.decompress(packed)

    def history(self, asset: Asset) -> list[Version]:
        query = select(*(versions.c[name] for name in Version._fields)).where(
            versions.c.asset == asset
        )
        return [
            Version(*row) for row in self._connection.execute(query.order_by(versions.c.number))
        ]
