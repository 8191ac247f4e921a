"""What the index keeps of an item: all its terms while it is recent, and later only its gist."""

import numpy as np
from msgspec import Struct

from verifier.linguistics.words import typed_terms
from verifier.model.item import Kind
from verifier.model.mentions import Zone
from verifier.model.profile import DIMENSIONS, TERM, Profile

GIST_TERMS = 40
_SPELT = 60_000
# Of one size, so that a million are read as one array. An unused term has the count 0.
GIST = np.dtype(
    [
        ("text", "<u8"),
        ("is_bridged", "?"),
        ("embedding", "i1", DIMENSIONS),
        ("key", "<u4", GIST_TERMS),
        ("count", "u1", GIST_TERMS),
        ("zone", "u1", GIST_TERMS),
    ]
)
# A word of the headline or the lead is as telling as one that the body has so many more times.
_MENTIONS_BY_ZONE = np.array([8, 3, 0])


class IndexEntry(Struct, frozen=True):
    """`recency` decides who leaves a full index."""

    id: str
    kind: Kind
    text_key: str
    published: float | None
    recency: float
    packed_terms: bytes
    packed_embedding: bytes
    language: str = "en"

    @classmethod
    def of(cls, profile: Profile, recency: float) -> "IndexEntry":
        item = profile.item
        published = item.published.timestamp() if item.published else None
        packed = profile.packed_terms, profile.packed_embedding, profile.language
        return cls(item.id, item.kind, profile.text_key, published, recency, *packed)

    def gist(self) -> bytes:
        return pack_gist(self.text_key, self.language, self.packed_terms, self.packed_embedding)


def text_number(text_key: str) -> int:
    return int(text_key[:15], 16)


def pack_gist(text_key: str, language: str, packed_terms: bytes, packed_embedding: bytes) -> bytes:
    terms = np.frombuffer(packed_terms, TERM)
    mentions = terms["count"] + _MENTIONS_BY_ZONE[terms["zone"]]
    terms = terms[np.lexsort((terms["start"], -mentions))[:GIST_TERMS]]
    gist = np.zeros((), GIST)
    gist["text"], gist["is_bridged"] = text_number(text_key), language != "en"
    gist["embedding"] = np.frombuffer(packed_embedding, np.int8)
    for name in ("key", "count", "zone"):
        gist[name][: len(terms)] = terms[name]
    return gist.tobytes()


def pack_spellings(profile: Profile) -> bytes:
    """For search: a gloss puts "Lebanese" where the headline has "Libanesen"."""
    if profile.language == "en":
        return b""
    zones = dict.fromkeys(typed_terms(profile.item.text[:_SPELT]), Zone.BODY)
    zones |= dict.fromkeys(typed_terms(profile.item.title), Zone.HEADLINE)
    keys = sorted(zones.keys() - set(profile.terms["key"].tolist()))
    return np.array([(key, 0, 0, 1, zones[key]) for key in keys], TERM).tobytes()
