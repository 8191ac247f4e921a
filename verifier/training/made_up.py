"""Pairs that labelled sets lack, made from those that they have.

Sets hardly ever hold the same words about two cities or two firms, so they cannot show that such a
change outweighs any amount of shared wording. Nor do they show a store on its first day.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from itertools import cycle

from verifier.analysis.analyzer import Analyzer
from verifier.model.item import Item
from verifier.model.mentions import Level, Name, PlaceMention, Zone
from verifier.model.profile import Profile
from verifier.readers import Record
from verifier.retrieval.collection import Collection
from verifier.retrieval.corpus import Corpus
from verifier.retrieval.index import Index
from verifier.rule import Pair, Side

_MOST_MOVED = 60
_MOST_ALTERED = 200
_MOST_ALONE = 3000
_AGES = timedelta(days=90), timedelta(days=371)
_SHORTEST_SUMMARY = 100
_FAR_KILOMETRES = 100
_LONGEST_SHORT_TEXT = 400


def lone_pairs(labelled: Sequence[tuple[Pair, bool]]) -> Iterator[tuple[Pair, bool]]:
    """With no other item around them, and half the wrong ones: few items have few near misses."""
    sample = labelled[:: len(labelled) // _MOST_ALONE + 1]
    return _alone(each for number, each in enumerate(sample) if each[1] or number % 2)


def _alone(labelled: Iterable[tuple[Pair, bool]]) -> Iterator[tuple[Pair, bool]]:
    nothing = Index(0).corpus()
    for pair, relevant in labelled:
        yield Pair(*nothing.sides([pair.seed.profile, pair.candidate.profile])), relevant


def look_alike_pairs(
    labelled: Sequence[tuple[Pair, bool]], analyzer: Analyzer, corpus: Corpus
) -> list[tuple[Pair, bool]]:
    """Right pairs made wrong by another city, name or year, in the corpus and alone."""
    english, others = (
        [pair for pair, relevant in labelled if relevant and pair.is_in_english is is_in_english]
        for is_in_english in (True, False)
    )
    made = [
        *_moved(english),
        *_renamed(english),
        *_aged(english),
        *_moved(others),
        *_renamed(others),
    ]
    sides = corpus.sides(analyzer.analyze([item for _, item, _ in made]))
    wrong = [
        (Pair(original, side), False)
        for (original, _, is_moved), side in zip(made, sides, strict=True)
        if not (is_moved and _shares_a_city(original.profile, side.profile))
    ]
    return [*wrong, *_alone(wrong)]


def abridged_pairs(
    labelled: Sequence[tuple[Pair, bool]], analyzer: Analyzer
) -> Iterator[tuple[Pair, bool]]:
    """Pairs of full articles, of which two in three are cut to what a feed would give.

    Feeds are labelled a few days at a time, so they cannot show what a month's gap means.
    """
    full = [
        (pair, label)
        for pair, label in labelled
        if pair.is_between_seeds and pair.is_in_english and not pair.brevity
    ]
    if 2 * len(full) < len(labelled):
        return
    sides = dict.fromkeys(side for pair, _ in labelled for side in (pair.seed, pair.candidate))
    items = (_summary(s.profile) if n % 3 else s.profile.item for n, s in enumerate(sides))
    collection = Collection((Record(item.id, item) for item in items), analyzer)
    for pair, label in full[::3]:
        yield collection.pair(pair.seed.profile.item.id, pair.candidate.profile.item.id), label


def _summary(profile: Profile) -> Item:
    """The headline and the first sentence."""
    start, _ = profile.span_of("text")
    ends = (token.end - start for token in profile.tokens if token.tag == ".")
    end = next((end for end in ends if end > _SHORTEST_SUMMARY), _LONGEST_SHORT_TEXT)
    return profile.item.model_copy(update={"text": profile.item.text[:end]})


def _aged(relevant: Sequence[Pair]) -> Iterator[tuple[Side, Item, bool]]:
    """A partner from months before. No set has many such, and labelled feeds span only days."""
    dated = [
        (pair, item, item.published)
        for pair in relevant
        if (item := pair.candidate.profile.item).published and pair.seed.profile.item.published
    ]
    chosen = dated[:: len(dated) // _MOST_ALTERED + 1]
    for (pair, item, published), age in zip(chosen, cycle(_AGES), strict=False):
        # An article of three months before may well be the same story.
        earlier = published - (max(_AGES) if pair.is_between_seeds else age)
        yield pair.seed, item.model_copy(update={"published": earlier}), False


def _renamed(relevant: Sequence[Pair]) -> Iterator[tuple[Side, Item, bool]]:
    """A seed with another name in its headline, against itself and against its partner."""
    named = {
        pair.candidate: (pair, name)
        for pair in relevant
        if pair.is_between_seeds and (name := _subject(pair))
    }
    chosen = list(named.values())[:: len(named) // _MOST_ALTERED + 1]
    for number, (pair, name) in enumerate(chosen):
        stranger = chosen[number - len(chosen) // 2][1].words[-1]
        if not (pair.seed.find(stranger) or pair.candidate.find(stranger)):
            profile = pair.candidate.profile
            written = profile.quote(name.span).split()[-1] if profile.gloss else name.words[-1]
            item = _with(profile.item, written, stranger.capitalize())
            yield from ((original, item, False) for original in (pair.seed, pair.candidate))


def _subject(pair: Pair) -> Name | None:
    """The name that the candidate's headline gives first, if the seed has it too."""
    profile = pair.candidate.profile
    name = min((*profile.people, *profile.other_names), key=lambda n: n.span, default=None)
    return name if name and name.zone is Zone.HEADLINE and pair.seed.find(name.words[-1]) else None


def _with(item: Item, old: str, new: str) -> Item:
    name = re.compile(rf"\b{re.escape(old)}", re.IGNORECASE)
    return item.model_copy(update={f: name.sub(new, getattr(item, f)) for f in ("title", "text")})


def _moved(relevant: Sequence[Pair]) -> Iterator[tuple[Side, Item, bool]]:
    """For a seed, the seed itself elsewhere, whole or only its top; for a caption, the caption."""
    located = {
        pair.candidate: (pair, city)
        for pair in relevant
        if (city := _only_city(pair.candidate.profile))
        and (pair.is_between_seeds or city.place in (m.place for m in pair.seed.profile.places[:3]))
    }
    chosen = list(located.values())[:: len(located) // _MOST_MOVED + 1]
    for number, (pair, city) in enumerate(chosen):
        elsewhere = chosen[number - 1][1].place
        if city.place.kilometres_to(elsewhere) < _FAR_KILOMETRES:
            continue
        original, item = pair.seed, pair.candidate.profile.item
        if pair.is_between_seeds:
            original = pair.candidate
            if number % 2:
                item = item.model_copy(update={"text": item.text[:_LONGEST_SHORT_TEXT]})
        yield original, _with(item, pair.candidate.profile.quote(city.span), elsewhere.name), True


def _only_city(profile: Profile) -> PlaceMention | None:
    cities = [m for m in profile.places if m.place.level is Level.CITY and m.zone < Zone.BODY]
    is_the_subject = len(cities) == 1 and (cities[0].zone is Zone.HEADLINE or not profile.people)
    return cities[0] if is_the_subject else None


def _shares_a_city(original: Profile, moved: Profile) -> bool:
    city = _only_city(moved)
    return city is None or any(
        city.place.kilometres_to(m.place) < _FAR_KILOMETRES for m in original.places
    )
