"""A text word for word in English, with the way back to its own words."""

from functools import cached_property

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike, NDArray

from verifier.linguistics.words import Span

# Where a piece stands in the gloss, and where in the source.
PIECE = np.dtype([("start", "<u4"), ("end", "<u4"), ("source_start", "<u4"), ("source_end", "<u4")])


class Gloss(Struct, frozen=True, dict=True):
    text: str
    packed_pieces: bytes

    @cached_property
    def _pieces(self) -> dict[str, NDArray[np.int64]]:
        pieces = np.frombuffer(self.packed_pieces, PIECE)
        return {name: pieces[name].astype(np.int64) for name in PIECE.names or ()}

    def in_source(
        self, starts: ArrayLike, ends: ArrayLike
    ) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The source's words behind stretches of the gloss."""
        pieces = self._pieces
        first = pieces["end"].searchsorted(starts, "right")
        last = np.maximum(pieces["start"].searchsorted(ends) - 1, first)
        source_starts, source_ends = pieces["source_start"], pieces["source_end"]
        return source_starts.take(first, mode="clip"), source_ends.take(last, mode="clip")

    def source_span(self, span: Span) -> Span:
        start, end = self.in_source(*span)
        return int(start), int(end)

    def span_of(self, source: Span) -> Span:
        """The gloss of a stretch of the source; empty, if that has only stop words."""
        pieces = self._pieces
        first = int(pieces["source_start"].searchsorted(source[0]))
        last = int(pieces["source_end"].searchsorted(source[1], "right")) - 1
        start = pieces["start"].item(first) if first < len(pieces["start"]) else len(self.text)
        return start, pieces["end"].item(last) if last >= first else start

    def of(self, source: Span) -> str:
        return self.text[slice(*self.span_of(source))]
