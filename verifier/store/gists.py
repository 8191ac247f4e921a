"""What the index needs of each item, kept with every write so that a process starts from it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from sqlalchemy import (
    Column,
    ColumnElement,
    LargeBinary,
    Table,
    Text,
    false,
    func,
    literal,
    or_,
    select,
)

from verifier.model.index_entry import GIST, IndexEntry, pack_gist, pack_spellings
from verifier.model.item import Kind
from verifier.model.profile import Profile
from verifier.store.items import IS_ORIGINAL, ItemState, Route, Visibility
from verifier.store.schema import items, metadata
from verifier.store.table import Gateway, chunked

gists = Table(
    "gists",
    metadata,
    Column("id", Text, primary_key=True),
    Column("gist", LargeBinary, nullable=False),
)

# Apart from the gists, which are read in bulk and are a fraction of the size.
wordings = Table(
    "wordings",
    metadata,
    Column("id", Text, primary_key=True),
    Column("text_key", Text, nullable=False, index=True),
    Column("language", Text, nullable=False),
    Column("terms", LargeBinary, nullable=False),
    Column("spellings", LargeBinary, comment="outside English, the terms that its gloss lacks"),
)

_BOTH = select(wordings, gists.c.gist).where(gists.c.id == wordings.c.id)


def _position(blob: Column[bytes], part: bytes) -> ColumnElement[int]:
    return func.pg_catalog.position(blob, literal(part, LargeBinary))


class Lot(NamedTuple):
    """Some items, column by column."""

    ids: Sequence[str]
    published: Sequence[float | None]
    recency: Sequence[float]
    gists: Sequence[bytes]


class Gists(Gateway):
    def save(self, profiles: Sequence[Profile]) -> None:
        packed = (
            pack_gist(p.text_key, p.language, p.packed_terms, p.packed_embedding) for p in profiles
        )
        self._upsert(
            gists, [{"id": p.item.id, "gist": g} for p, g in zip(profiles, packed, strict=True)]
        )
        self._upsert(
            wordings,
            [
                {
                    "id": p.item.id,
                    "text_key": p.text_key,
                    "language": p.language,
                    "terms": p.packed_terms,
                    "spellings": pack_spellings(p),
                }
                for p in profiles
            ],
        )

    def delete(self, ids: Sequence[str]) -> None:
        self._delete(gists.c.id, ids)
        self._delete(wordings.c.id, ids)

    def entries(
        self, states: Iterable[ItemState], *, as_spelt: bool = False
    ) -> Iterator[IndexEntry]:
        """In the order given, less those that have not been analysed."""
        by_id = {state.id: state for state in states}
        for part in chunked(by_id):
            rows = {row[0]: row for row in self._rows(_BOTH, wordings.c.id, part)}
            for item in (by_id[key] for key in part if key in rows):
                key, text_key, language, terms, spellings, gist = rows[item.id]
                terms += spellings if as_spelt and spellings else b""
                packed = terms, np.frombuffer(gist, GIST)["embedding"].tobytes(), language
                yield IndexEntry(key, item.kind, text_key, item.published, item.recency, *packed)

    def with_any(self, keys: Iterable[int], routes: Sequence[Route]) -> Iterator[IndexEntry]:
        """The live items whose terms have these bytes anywhere, without their embeddings."""
        locate = func.instr if self._connection.dialect.name == "sqlite" else _position
        columns = wordings.c.terms, wordings.c.spellings
        has = (locate(c, key.to_bytes(4, "little")) > 0 for key in keys for c in columns)
        found = select(wordings).where(or_(false(), *has)).cte().prefix_with("MATERIALIZED")
        query = select(found, items.c.kind, items.c.published, items.c.recency).where(
            items.c.id == found.c.id,
            items.c.visibility == Visibility.LIVE,
            items.c.route.in_(routes),
        )
        for key, text_key, language, glossed, spellings, kind, *times in self._connection.execute(
            query
        ):
            (published, recency), terms = times, glossed + (spellings or b"")
            yield IndexEntry(key, Kind(kind), text_key, published, recency, terms, b"", language)

    def sizes(self) -> dict[str, int]:
        """How many items there are in each language."""
        query = select(wordings.c.language, func.count()).group_by(wordings.c.language)
        return {row[0]: row[1] for row in self._connection.execute(query)}

    def latest(
        self, kind: Kind, routes: Sequence[Route], since: float, limit: int, lot: int
    ) -> Iterator[Lot]:
        """Of live originals that were not published before some time, the most recent first."""
        query = select(items.c.id, items.c.published, items.c.recency, gists.c.gist)
        query = query.where(
            gists.c.id == items.c.id,
            items.c.visibility == Visibility.LIVE,
            items.c.route.in_(routes),
            items.c.kind == kind,
            IS_ORIGINAL,
            func.coalesce(items.c.published, items.c.recency) >= since,
        )
        query = query.order_by(items.c.recency.desc())
        until = np.inf
        while limit > 0:
            page = query.where(items.c.recency < until).limit(min(lot, limit))
            if not (rows := self._connection.execute(page).all()):
                return
            until = rows[-1].recency
            # Those that tie with the last would be missed by the next page.
            tied = self._connection.execute(query.where(items.c.recency == until)).all()
            rows = [*(row for row in rows if row[2] > until), *tied][:limit]
            limit -= len(rows)
            yield Lot(*zip(*rows, strict=True))
