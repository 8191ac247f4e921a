"""The one cache of models: each is loaded once a process, when it is first asked for."""

import logging
import math
import threading
import time
from functools import cache
from pathlib import Path

from verifier.analysis import downloads
from verifier.analysis.embedder import Embedder
from verifier.analysis.english.parser import Parser

RETRY_SECONDS = 60

log = logging.getLogger(__name__)


@cache
def parser(folder: Path) -> Parser:
    return Parser(downloads.parser_folder(folder))


@cache
def embedder() -> Embedder:
    return Embedder.english()


class Multilingual:
    """The model that only other languages need. A service must not stall while it downloads."""

    def __init__(self, models: Path) -> None:
        self.downloads_in_background = False
        self._models = models
        self._embedder: Embedder | None = None
        self._next_try = -math.inf

    def get(self) -> Embedder | None:
        """None for as long as it cannot be had."""
        folder = self._models / downloads.MULTILINGUAL_EMBEDDER
        if not (self._embedder or folder.exists()) and time.monotonic() >= self._next_try:
            self._next_try = math.inf
            if self.downloads_in_background:
                threading.Thread(target=self._download, daemon=True).start()
            else:
                self._download()
        if not self._embedder and folder.exists():
            self._embedder = Embedder.multilingual(folder)
        return self._embedder

    def _download(self) -> None:
        try:
            downloads.multilingual_folder(self._models)
        except downloads.ModelMissingError as error:
            log.warning("%s Items that are not in English wait until then.", error)
        self._next_try = time.monotonic() + RETRY_SECONDS


@cache
def multilingual(folder: Path) -> Multilingual:
    return Multilingual(folder)
