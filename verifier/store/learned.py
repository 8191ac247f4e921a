"""Learned models, read from their versions."""

from collections.abc import Callable
from typing import Generic, TypeVar

from verifier.analysis.knowledge.senses import Senses
from verifier.analysis.knowledge.term_map import TermMap
from verifier.errors import VerifierError
from verifier.store.database import Session
from verifier.store.versions import Asset

Model = TypeVar("Model")


class Learned(Generic[Model]):
    """Keep one for each store and asset: it holds on to the version that it last read."""

    def __init__(self, asset: Asset, parse: Callable[[bytes], Model], command: str) -> None:
        self._asset = asset
        self._parse = parse
        self._command = command
        self._last: tuple[int, Model] | None = None

    def version(self, session: Session, number: int) -> Model:
        last = self._last
        if last is None or last[0] != number:
            last = self._last = number, self._parse(session.versions.content(self._asset, number))
        return last[1]

    def active(self, session: Session) -> Model | None:
        number = session.versions.active().get(self._asset)
        return None if number is None else self.version(session, number)

    def for_inspection(self, session: Session, number: int | None) -> Model:
        """The version asked for, or else the active one, or else the newest."""
        number = number or session.versions.active().get(self._asset)
        if not number and not (history := session.versions.history(self._asset)):
            raise VerifierError(f"Nothing has been learned yet: run `verifier {self._command}`.")
        return self.version(session, number or history[-1].number)


def learned_senses() -> Learned[Senses]:
    return Learned(Asset.SENSES, Senses.from_bytes, "senses learn")


def learned_term_map() -> Learned[TermMap]:
    return Learned(Asset.TERM_MAP, TermMap.from_bytes, "terms learn")
