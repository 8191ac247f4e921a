"""The parser for learners, which read much more text and have no use for names."""

from pathlib import Path

from verifier.analysis import models
from verifier.analysis.parser import Parser


class SyntaxParser(Parser):
    def __init__(self, model_folder: Path) -> None:
        super().__init__(models.parser_folder(model_folder))
        self._nlp.remove_pipe("ner")
