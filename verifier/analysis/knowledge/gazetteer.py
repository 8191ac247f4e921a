"""Places by name: GeoNames' towns of 1,000 people or more, ISO 3166 regions, and countries."""

from functools import cache, lru_cache
from pathlib import Path

import msgspec
import zstandard

from verifier.linguistics.words import WORD, fold
from verifier.model.mentions import Place

SHIPPED = Path(__file__).parent / "data" / "gazetteer.msgpack.zst"

_SHORT_FORMS = {"saint": "st", "fort": "ft", "mount": "mt"}


@lru_cache(maxsize=20_000)
def place_key(name: str) -> str:
    return " ".join(_SHORT_FORMS.get(word, word) for word in map(fold, WORD.findall(name)))


class Gazetteer:
    """Entries stay packed until asked for, which keeps loading quick and memory small."""

    def __init__(self, packed: dict[str, bytes]) -> None:
        self._packed = packed
        self._decoder = msgspec.msgpack.Decoder(tuple[Place, ...])

    def named(self, name: str) -> tuple[Place, ...]:
        """Every place of this name, the likeliest first."""
        return self._get(place_key(name))

    def aliased(self, name: str) -> tuple[Place, ...]:
        """Large cities under other names. These include nicknames, so ask only about places."""
        return self._get(f"alias:{place_key(name)}")

    def respelt(self, name: str) -> tuple[Place, ...]:
        """Large cities that go by some town's name too: "Seville" is seldom the one in Ohio."""
        return self._get(f"respelt:{place_key(name)}")

    def abbreviated(self, name: str) -> tuple[Place, ...]:
        """The US state that follows a town as "Ark." or "AR"."""
        return self._get(f"state:{place_key(name)}")

    def capital(self, country: Place) -> tuple[Place, ...]:
        return self._get(f"capital:{country.name}")[:1]

    def _get(self, key: str) -> tuple[Place, ...]:
        return self._decoder.decode(self._packed[key]) if key in self._packed else ()


@cache
def shipped_gazetteer() -> Gazetteer:
    return Gazetteer(msgspec.msgpack.decode(zstandard.decompress(SHIPPED.read_bytes())))
