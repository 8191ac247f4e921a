"""The sense in which a text uses a word."""

from msgspec import Struct

from verifier.linguistics.words import Span


class WordSense(Struct, frozen=True, array_like=True, gc=False):
    """`concept` numbers a semantic exemplar, and `gloss` is a few of its words.

    `ruled_out` are the word's concepts that are unlike this one and that the context excludes.
    """

    word: str
    span: Span
    concept: int
    gloss: str
    ruled_out: tuple[int, ...]
