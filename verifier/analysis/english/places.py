"""Decides which place each name means, by the company that it keeps."""

import math
import re
from collections import defaultdict

from verifier.analysis.english.names import Mentions
from verifier.analysis.knowledge.gazetteer import Gazetteer
from verifier.analysis.page import Page
from verifier.linguistics.words import Span
from verifier.model.mentions import Level, Place, PlaceMention

_MOST_PLACES = 20
_MOST_READINGS = 25
_NEIGHBOURING_KILOMETRES = 120
_CLEAR_LEAD = 1.0
_FAR_LARGER = 5
_QUALIFIER = re.compile(r", ((?:[A-Z]\.){2}|[A-Z][a-z]*\.?[A-Z]?[a-z]*(?: [A-Z][a-z]+)?)")
_CAPITAL = re.compile(r"(?:['’]s)? capital\b")


def resolve_places(names: Mentions, page: Page, gazetteer: Gazetteer) -> tuple[PlaceMention, ...]:
    readings: list[tuple[tuple[Place, ...], list[Span]]] = []
    qualifiers: set[int] = set()
    for words, spans in sorted(names.items(), key=lambda entry: min(entry[1]))[: 2 * _MOST_PLACES]:
        if qualifiers.issuperset(start for start, _ in spans):
            continue
        name = " ".join(words)
        places = _with_respelt(name, gazetteer) or gazetteer.aliased(name)
        for start, end in spans[:3]:
            if qualified := _qualified(places, page.text, end, gazetteer):
                places = qualified
                qualifiers.add(end + 2)
            elif places[0].level is Level.COUNTRY and (match := _CAPITAL.match(page.text, end)):
                readings += [
                    ((city,), [(start, match.end())]) for city in gazetteer.capital(places[0])
                ]
        readings.append((places[:_MOST_READINGS], spans))

    spans_of: dict[Place, list[Span]] = defaultdict(list)
    certain: set[Place] = set()
    for places, spans in readings:
        place, is_certain = _choose(
            places, [other[0] for other, _ in readings if other is not places]
        )
        spans_of[place] += spans
        if is_certain:
            certain.add(place)
    mentions = [
        PlaceMention(
            place, min(spans), min(page.zone(s) for s, _ in spans), len(spans), place in certain
        )
        for place, spans in spans_of.items()
    ]
    return tuple(sorted(mentions, key=lambda m: (m.zone, -m.mentions, m.span))[:_MOST_PLACES])


def _with_respelt(name: str, gazetteer: Gazetteer) -> tuple[Place, ...]:
    places = gazetteer.named(name)
    if not places or places[0].level is not Level.CITY:
        return places
    larger = (
        p for p in gazetteer.respelt(name) if p.population > _FAR_LARGER * places[0].population
    )
    return *larger, *places


def _qualified(
    places: tuple[Place, ...], text: str, end: int, gazetteer: Gazetteer
) -> tuple[Place, ...]:
    """The one Beebe that "Beebe, Ark." means."""
    if not (match := _QUALIFIER.match(text, end)):
        return ()
    for name in (match[1], match[1].split()[0]):
        for wider in (*gazetteer.abbreviated(name), *gazetteer.named(name)):
            for place in places:
                is_within = wider.name in (place.region, place.country)
                if is_within and wider.level < place.level:
                    return (place,)
    return ()


def _choose(places: tuple[Place, ...], company: list[Place]) -> tuple[Place, bool]:
    if len(places) == 1:
        return places[0], True
    countries = {other.country for other in company}
    regions = {other.region for other in company if other.region}

    def likelihood(place: Place) -> float:
        has_neighbour = any(
            place.kilometres_to(other) < _NEIGHBOURING_KILOMETRES for other in company
        )
        support = (place.country in countries) + (place.region in regions) + has_neighbour
        return math.log10(place.population + 1000) + 0.9 * support

    (best, place), (second, _) = sorted(
        ((likelihood(place), place) for place in places), key=lambda entry: -entry[0]
    )[:2]
    return place, best - second >= _CLEAR_LEAD
