"""The one cache of models: each is loaded once a process, when it is first asked for."""

import logging
import math
import threading
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

from verifier.analysis import downloads
from verifier.analysis.embedder import Embedder
from verifier.analysis.english.parser import Parser

if TYPE_CHECKING:
    from verifier.analysis.vision import Vision

RETRY_SECONDS = 60
_MOST_RETRIES = 8

Model = TypeVar("Model")

log = logging.getLogger(__name__)


@cache
def parser(folder: Path) -> Parser:
    return Parser(downloads.parser_folder(folder))


@cache
def embedder() -> Embedder:
    return Embedder.english()


class OnDemand(Generic[Model]):
    """A model that only some items need. A service must not stall while it downloads."""

    def __init__(
        self, folder: Path, download: Callable[[Path], Path], load: Callable[[Path], Model]
    ) -> None:
        self.downloads_in_background = False
        self._folder, self._fetch, self._load = folder, download, load
        self._model: Model | None = None
        self._next_try = -math.inf
        self._failures = 0

    def get(self) -> Model | None:
        """None for as long as it cannot be had."""
        if not (self._model or self._folder.exists()) and time.monotonic() >= self._next_try:
            self._next_try = math.inf
            if self.downloads_in_background:
                threading.Thread(target=self._download, daemon=True).start()
            else:
                self._download()
        if not self._model and self._folder.exists():
            self._model = self._load(self._folder)
        return self._model

    def _download(self) -> None:
        try:
            self._fetch(self._folder.parent)
        except downloads.ModelMissingError as error:
            log.warning("%s Items that need it wait until then.", error)
        if self._failures < _MOST_RETRIES:
            self._next_try = time.monotonic() + RETRY_SECONDS * 2**self._failures
        self._failures += 1


@cache
def multilingual(models: Path) -> OnDemand[Embedder]:
    folder = models / downloads.MULTILINGUAL_EMBEDDER
    return OnDemand(folder, downloads.multilingual_folder, Embedder.multilingual)


@cache
def vision(models: Path) -> "OnDemand[Vision]":
    from verifier.analysis.vision import Vision

    return OnDemand(models / downloads.VISION, downloads.vision_folder, Vision)
