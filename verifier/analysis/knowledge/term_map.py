"""A hexagonal self-organizing map of terms, laid out by the dependency arcs that they stand in."""

import math
import zlib
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from scipy import sparse

from verifier.analysis.knowledge.packing import Bytes, FirstFormat, Floats, Ints, pack, unit, unpack

PROJECTED = 4096

_BI_ARC = 0.5  # they far outnumber the arcs, and each says less

# Each of these odd multipliers hashes an arc to one place and sign of its index vector.
_MULTIPLIERS = np.array(
    [0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0xD6E8FEB86659FD93, 0xFF51AFD7ED558CCD], np.uint64
)

ArcCounts = Mapping[str, int]


def arc_key(arc: str) -> int:
    return zlib.crc32(arc.encode())


def hexagonal_grid(cells: int, columns: int) -> Floats:
    """Each cell's centre, row by row. Neighbours are 1 apart."""
    row, column = np.divmod(np.arange(cells), columns)
    return np.column_stack([column + row % 2 / 2, row * math.sqrt(3) / 2]).astype(np.float32)


class ArcSpace(Struct, frozen=True, eq=False):
    """The arcs worth counting, as sorted hashes, and the share of all arcs that each makes up."""

    keys: NDArray[np.uint32]
    chances: Floats

    def project(self, terms: Sequence[ArcCounts]) -> sparse.csr_array:
        """For each term, its arcs' random index vectors, weighted by how much they surprise."""
        rows = np.repeat(np.arange(len(terms)), [len(arcs) for arcs in terms])
        keys = np.array([arc_key(arc) for arcs in terms for arc in arcs], np.uint32)
        counts = np.array([count for arcs in terms for count in arcs.values()], np.float32)
        columns = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        expected = np.bincount(rows, counts)[rows] * self.chances[columns]
        weights = np.maximum(np.log(counts / expected), 0) * (self.keys[columns] == keys)
        weights *= [_BI_ARC if " " in arc else 1 for arcs in terms for arc in arcs]
        hashes = (keys.astype(np.uint64)[:, None] * _MULTIPLIERS >> np.uint64(40)).astype(np.int64)
        places, signs = hashes % PROJECTED, hashes // PROJECTED % 2 * 2 - 1
        values = (weights[:, None] * signs).astype(np.float32).ravel()
        where = rows.repeat(len(_MULTIPLIERS)), places.ravel()
        return sparse.csr_array((values, where), shape=(len(terms), PROJECTED))


class Context(Struct, frozen=True, array_like=True):
    """Where a term stands in an item's content. The text stays with the item."""

    item: str
    start: int
    end: int


class MappedTerm(Struct, frozen=True, array_like=True):
    """`arcs` are the ones that it stands in most often. A modifier mostly qualifies other nouns."""

    text: str
    uses: int
    is_modifier: bool
    arcs: tuple[str, ...]
    contexts: tuple[Context, ...]


class TermMap(Struct, frozen=True, dict=True, eq=False):
    """`terms` are the commonest first, and `codebook` has each cell's vector.

    `axes` are the main directions among the projected terms.
    """

    format: FirstFormat
    columns: int
    arcs: ArcSpace
    axes: Floats
    middle: Floats
    codebook: Floats
    terms: tuple[MappedTerm, ...]
    packed_vectors: Bytes

    def __post_init__(self) -> None:
        width = len(self.middle)
        if (
            self.columns < 1
            or self.axes.shape != (PROJECTED, width)
            or self.codebook.shape[1:] != (width,)
            or self.packed_vectors.shape != (len(self.terms), width)
            or not len(self.arcs.keys) == len(self.arcs.chances) > 0
        ):
            raise ValueError("arcs, cells and terms do not match")

    @classmethod
    def from_bytes(cls, content: bytes) -> "TermMap":
        return unpack(content, cls, "term map")

    def to_bytes(self) -> bytes:
        return pack(self)

    @cached_property
    def rows(self) -> dict[str, int]:
        return {term.text: row for row, term in enumerate(self.terms)}

    @cached_property
    def vectors(self) -> Floats:
        return unit(self.packed_vectors)

    @cached_property
    def cells(self) -> Ints:
        """Each term's cell."""
        return self.cells_of(self.vectors)

    @cached_property
    def positions(self) -> Floats:
        return hexagonal_grid(len(self.codebook), self.columns)

    def embed(self, terms: Sequence[ArcCounts]) -> Floats:
        """Zeros for a term none of whose arcs the map has met."""
        reduced = unit(self.arcs.project(terms) @ self.axes)
        return unit(reduced - self.middle * reduced.any(axis=1, keepdims=True))

    def cells_of(self, vectors: Floats) -> Ints:
        return np.asarray((vectors @ self.codebook.T).argmax(axis=1), np.int32)
