"""The one cache of models: each is loaded once a process, when it is first asked for."""

from functools import cache
from pathlib import Path

from verifier.analysis import downloads
from verifier.analysis.embedder import Embedder
from verifier.analysis.english.parser import Parser
from verifier.analysis.knowledge.gazetteer import Gazetteer


@cache
def parser(folder: Path) -> Parser:
    return Parser(downloads.parser_folder(folder))


@cache
def embedder(folder: Path) -> Embedder:
    return Embedder(downloads.embedder_folder(folder))


@cache
def gazetteer(folder: Path) -> Gazetteer:
    return Gazetteer.load(folder)
