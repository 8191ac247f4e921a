"""The names, places, figures, dates and subjects that a text mentions."""

import math
from enum import IntEnum, StrEnum
from functools import lru_cache

from msgspec import Struct

from verifier.linguistics.words import Span, terms


class Zone(IntEnum):
    """How near the top something is first said. Tags and the location count as lead."""

    HEADLINE = 0
    LEAD = 1
    BODY = 2


class Name(Struct, frozen=True, array_like=True, gc=False):
    """A person, an organization, a site or another named thing, with all its mentions gathered.

    `aliases` are a person's possible given names, or an organization's possible acronyms.
    """

    words: tuple[str, ...]
    aliases: tuple[str, ...]
    span: Span
    zone: Zone
    mentions: int

    @property
    def terms(self) -> frozenset[int]:
        return _terms_of(self.words)


@lru_cache(maxsize=20_000)
def _terms_of(words: tuple[str, ...]) -> frozenset[int]:
    return frozenset(terms(" ".join(words).upper()))


class Level(IntEnum):
    COUNTRY = 0
    REGION = 1
    CITY = 2


class Place(Struct, frozen=True, array_like=True, gc=False):
    level: Level
    name: str
    region: str
    country: str
    population: int
    position: tuple[float, float] | None = None

    @property
    def label(self) -> str:
        wider = self.region or self.country
        return self.name if wider == self.name else f"{self.name}, {wider}"

    def overlaps(self, other: "Place") -> bool:
        """It has the other's name, or one lies within the other."""
        is_within = other.name in (self.region, self.country)
        return is_within or self.name in (other.name, other.region, other.country)

    def kilometres_to(self, other: "Place") -> float:
        """Good for short distances; infinite for a region or country, which has no position."""
        if not (self.position and other.position):
            return math.inf
        north, east = self.position[0] - other.position[0], self.position[1] - other.position[1]
        return 111.2 * math.hypot(
            north, east * math.cos(math.radians(self.position[0] - north / 2))
        )


class PlaceMention(Struct, frozen=True, array_like=True, gc=False):
    """`is_certain` is false for a guess among places of one name."""

    place: Place
    span: Span
    zone: Zone
    mentions: int
    is_certain: bool


class Measure(StrEnum):
    AGE = "age"
    DEAD = "dead"
    INJURED = "injured"
    SUM = "sum"
    SCORE = "score"
    CLOCK = "clock"
    FIGURE = "figure"
    SERIAL = "serial"


class Quantity(Struct, frozen=True, array_like=True, gc=False):
    """`bounds` are the values that a hedge such as "about" or "at least" leaves open.

    A serial number is one of a `series`, such as "flight" or "cve".
    """

    measure: Measure
    value: float
    span: Span
    zone: Zone
    bounds: tuple[float, float] | None = None
    series: str = ""


class DateMention(Struct, frozen=True, array_like=True, gc=False):
    """`days` are the first and last ordinal day meant, where the item lets us tell."""

    days: tuple[int, int] | None
    weekday: int | None
    span: Span
    zone: Zone


class Topic(Struct, frozen=True, array_like=True, gc=False):
    """A taxonomy node that the item mentions."""

    path: tuple[str, ...]
    span: Span
    zone: Zone
    mentions: int
