"""The places that the two items refer to. The more specific a shared place, the more it says."""

from collections.abc import Iterator, Sequence

from verifier.linguistics.words import terms
from verifier.model.mentions import Level, Name, Place, PlaceMention, Zone
from verifier.rule import AGAINST, FOR, Finding, Pair, Side, Signal, rule
from verifier_rules._matching import PROMINENCE, Found, Match, agreement, match_names

_SAME_AREA_KILOMETRES = 40
_SETTING = 3
_WORTH_ITS_COUNTRY = 0.1
_BOTH_IN_THE_LEAD = PROMINENCE[Zone.LEAD] ** 2


@rule(
    same_city=FOR,
    same_region=FOR,
    same_country=FOR,
    same_site=FOR,
    other_city=Signal("against", kin="places.other_region"),
    other_region=Signal("against", kin="places.other_city"),
    missing=AGAINST,
    look_alike=Signal(
        "against", knots=(0.1, 0.2, 0.3, 0.45, 0.6, 0.8), reach=6, tells_look_alikes=True
    ),
)
def places(pair: Pair) -> Iterator[Finding]:
    sites, _ = match_names(pair, lambda side: side.profile.sites, _find_site)
    yield from agreement("same_site", "Both name", pair, sites)
    ours, theirs = _places(pair.seed, pair.candidate), _places(pair.candidate, pair.seed)
    yield from _missing(pair)
    if not (ours and theirs):
        yield Finding("same_city", None, "They do not both name a place")
        return
    yield from _shared(pair, ours, theirs)
    for finding in _different(ours, theirs):
        yield finding
        if finding.signal == "other_city" and finding.value and finding.value >= _BOTH_IN_THE_LEAD:
            yield _look_alike(pair, finding)


def _places(side: Side, other: Side) -> list[PlaceMention]:
    """Its own, and its unsure names that the other text shows to be places."""
    shown = {
        frozenset(terms(other.profile.in_english(m.span))): m.place for m in other.profile.places
    }
    unsure = (
        PlaceMention(shown[name.terms], name.span, name.zone, name.mentions, is_certain=False)
        for name in side.profile.other_names
        if name.terms in shown
    )
    return sorted((*side.profile.places, *unsure), key=lambda m: (m.zone, -m.mentions, m.span))


def _find_site(name: Name, other: Side) -> Found | None:
    """The words before "Street" or "Park" decide, since these are often shortened or left out."""
    for site in other.profile.sites:
        if site.words == name.words or site.words[:-1] == name.words[:-1] != ():
            return Found(site.span, site.zone, 1.0)
    return None


def _is_same_city(a: PlaceMention, b: PlaceMention) -> bool:
    if not a.place.level == b.place.level == Level.CITY:
        return False
    may_be_one = a.place.name == b.place.name and not (a.is_certain and b.is_certain)
    return may_be_one or a.place.kilometres_to(b.place) < _SAME_AREA_KILOMETRES


def _shared(
    pair: Pair, ours: Sequence[PlaceMention], theirs: Sequence[PlaceMention]
) -> Iterator[Finding]:
    """The best match at the most specific level that has one."""
    # Items that list many towns share one by chance.
    towns = [
        sum(m.place.level is Level.CITY and m.zone < Zone.BODY for m in side)
        for side in (ours, theirs)
    ]
    spread = max(min(towns) - 1, 1)
    best: dict[str, tuple[Match, str, Place]] = {}
    for a in ours:
        for b in theirs:
            if a.place.country != b.place.country and a.place.name != b.place.name:
                continue
            strength = PROMINENCE[a.zone] * PROMINENCE[b.zone]
            if _is_same_city(a, b):
                signal, label = "same_city", _label(max(a, b, key=lambda m: m.is_certain))
                strength *= (_rarity(pair.seed, a) + _rarity(pair.candidate, b)) / 2 / spread
                if a.place.name != b.place.name:
                    strength, label = strength / 2, f"places in or near {label}"
            elif a.place.region and a.place.region == b.place.region:
                signal, label = "same_region", _area(a.place.region, a, b)
            elif _share_a_named_country(a.place, b.place):
                signal, label = "same_country", _area(a.place.country, a, b)
                strength *= (_rarity(pair.seed, a) + _rarity(pair.candidate, b)) / 2
            else:
                continue
            if signal not in best or strength > best[signal][0].strength:
                best[signal] = Match(strength, a.span, b.span), f"Both refer to {label}", a.place
    # A shared town implies its region and country, which say more only if the headlines name them.
    counted: list[tuple[Match, Place]] = []
    for signal in ("same_city", "same_region", "same_country"):
        if signal in best:
            match, reason, place = best[signal]
            implying = [narrow for narrow, within in counted if within.country == place.country]
            is_same_word = any(
                m.seed == match.seed or m.candidate == match.candidate for m in implying
            )
            if not implying or (_is_in_both_headlines(pair, match) and not is_same_word):
                yield Finding(signal, match.strength, reason, [match.seed], [match.candidate])
            if match.strength >= _WORTH_ITS_COUNTRY:
                counted.append((match, place))


def _is_in_both_headlines(pair: Pair, match: Match) -> bool:
    ends = pair.seed.profile.headline[1], pair.candidate.profile.headline[1]
    is_titled = pair.seed.profile.item.title and pair.candidate.profile.item.title
    return bool(is_titled) and match.seed[1] <= ends[0] and match.candidate[1] <= ends[1]


def _label(mention: PlaceMention) -> str:
    """Which of several places of one name is meant is said only where the text shows it."""
    return mention.place.label if mention.is_certain else mention.place.name


def _area(name: str, a: PlaceMention, b: PlaceMention) -> str:
    return name if a.place.name == b.place.name == name else f"{name} or a place there"


def _share_a_named_country(a: Place, b: Place) -> bool:
    """Two towns that merely lie in one country have nothing in common."""
    return a.country == b.country and Level.COUNTRY in (a.level, b.level)


def _rarity(side: Side, mention: PlaceMention) -> float:
    return max(map(side.rarity_of, side.profile.in_english(mention.span).split()), default=0.0)


def _setting(mentions: Sequence[PlaceMention]) -> list[PlaceMention]:
    """The places of the lead or, if it has none, the most mentioned one."""
    return [mention for mention in mentions[:_SETTING] if mention.zone < Zone.BODY] or [mentions[0]]


def _may_overlap(a: Place, b: Place) -> bool:
    regions_agree = not (a.region and b.region) or a.region == b.region
    return a.name == b.name or (a.country == b.country and regions_agree)


def _different(ours: Sequence[PlaceMention], theirs: Sequence[PlaceMention]) -> Iterator[Finding]:
    """Settings differ when neither item so much as mentions the other's."""
    for signal, level in (("other_city", Level.CITY), ("other_region", Level.COUNTRY)):
        here, there = (
            [m for m in _setting(side) if m.place.level >= level] for side in (ours, theirs)
        )
        if not (here and there):
            continue
        links = [(a, b) for a in here for b in theirs] + [(b, a) for b in there for a in ours]
        if level is Level.CITY:
            overlaps = any(_is_same_city(a, b) for a, b in links)
        else:
            overlaps = any(_may_overlap(a.place, b.place) for a, b in links)
        if not overlaps:
            a, b = here[0], there[0]
            reason = f"One refers to {_label(a)}, the other to {_label(b)}"
            yield Finding(
                signal, PROMINENCE[a.zone] * PROMINENCE[b.zone], reason, [a.span], [b.span]
            )


def _look_alike(pair: Pair, clash: Finding) -> Finding:
    """Reports of two events of one type share most words. That must not add up to a match."""
    reason = "The words that they share count for less, since they name different cities"
    return Finding("look_alike", pair.likeness.wording, reason, clash.seed, clash.candidate)


def _missing(pair: Pair) -> Iterator[Finding]:
    """A caption's or a comment's place that the article does not have, nor any within it."""
    if pair.is_between_seeds:
        return
    for mention in pair.candidate.profile.places[:_SETTING]:
        place = mention.place
        if not pair.seed.find(place.name.split()[-1]) and not any(
            _is_same_city(mention, other) or place.name in (other.place.region, other.place.country)
            for other in pair.seed.profile.places
        ):
            reason = f"The article never mentions {place.name}"
            yield Finding("missing", _rarity(pair.candidate, mention), reason, (), [mention.span])
            return
