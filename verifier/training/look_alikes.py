"""Wrong pairs made from right ones, by moving one item to another city.

Labelled sets hardly ever hold the same words about two cities, so they cannot show that a change
of city outweighs any amount of shared wording. These pairs do.
"""

import re
from collections.abc import Iterator, Sequence

from verifier.analysis.analyzer import Analyzer
from verifier.model.item import Item
from verifier.model.profile import Level, PlaceMention, Profile, Zone
from verifier.retrieval.corpus import Corpus
from verifier.rule import Pair, Side

_MOST = 60
_FAR_KILOMETRES = 100
_LONGEST_SHORT_TEXT = 400


def look_alikes(relevant: Sequence[Pair], analyzer: Analyzer, corpus: Corpus) -> Iterator[Pair]:
    """For a seed, the seed itself elsewhere, whole or only its top; for a caption, the caption."""
    located = {
        pair.candidate: (pair, city)
        for pair in relevant
        if (city := _only_city(pair.candidate.profile))
        and (pair.is_between_seeds or city.place in (m.place for m in pair.seed.profile.places[:3]))
    }
    chosen = list(located.values())[:: len(located) // _MOST + 1]
    originals: list[Side] = []
    moved: list[Item] = []
    for number, (pair, city) in enumerate(chosen):
        elsewhere = chosen[number - 1][1].place
        if city.place.kilometres_to(elsewhere) < _FAR_KILOMETRES:
            continue
        original, item = pair.seed, pair.candidate.profile.item
        if pair.is_between_seeds:
            original = pair.candidate
            if number % 2:
                item = item.model_copy(update={"text": item.text[:_LONGEST_SHORT_TEXT]})
        name = re.compile(re.escape(pair.candidate.profile.quote(city.span)), re.IGNORECASE)
        changes = {
            field: name.sub(elsewhere.name, getattr(item, field)) for field in ("title", "text")
        }
        originals.append(original)
        moved.append(item.model_copy(update=changes))
    profiles = analyzer.analyze(moved)
    for original, side in zip(originals, corpus.sides(profiles), strict=True):
        if not _shares_a_city(original.profile, side.profile):
            yield Pair(original, side)


def _only_city(profile: Profile) -> PlaceMention | None:
    cities = [m for m in profile.places if m.place.level is Level.CITY and m.zone < Zone.BODY]
    is_the_subject = len(cities) == 1 and (cities[0].zone is Zone.HEADLINE or not profile.people)
    return cities[0] if is_the_subject else None


def _shares_a_city(original: Profile, moved: Profile) -> bool:
    city = _only_city(moved)
    return city is None or any(
        city.place.kilometres_to(m.place) < _FAR_KILOMETRES for m in original.places
    )
