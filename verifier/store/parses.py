"""The parses in stored profiles, which can be read without a model."""

from collections.abc import Iterable

import msgspec
from sqlalchemy import select

from verifier.linguistics.generalization import Parse
from verifier.linguistics.syntax import Phrase, Token
from verifier.store.packing import decompress
from verifier.store.schema import documents
from verifier.store.table import Gateway, chunked


class _Parsed(msgspec.Struct):
    """Every version of a profile has these fields."""

    tokens: tuple[Token, ...]
    phrases: tuple[Phrase, ...]


_decode = msgspec.msgpack.Decoder(_Parsed).decode


class Parses(Gateway):
    def get(self, ids: Iterable[str]) -> dict[str, Parse]:
        query = select(documents.c.id, documents.c.profile).where(documents.c.profile.is_not(None))
        stored = {
            row.id: _decode(decompress(row.profile))
            for part in chunked(ids)
            for row in self._connection.execute(query.where(documents.c.id.in_(part)))
        }
        return {key: Parse(parsed.tokens, parsed.phrases) for key, parsed in stored.items()}
