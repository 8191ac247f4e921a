"""Sorts a page's names into people, organizations, sites and possible places."""

import re
from bisect import insort
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations

from nicknames import NickNamer

from verifier.analysis.english.runs import BODIES, RUN, Sort, pieces
from verifier.analysis.knowledge.background import shipped_background
from verifier.analysis.knowledge.gazetteer import Gazetteer
from verifier.analysis.knowledge.known_names import KnownNames, NameKind, name_words
from verifier.analysis.page import Page
from verifier.linguistics.calendar import MONTHS
from verifier.linguistics.words import FUNCTION_WORDS, WORD, Span
from verifier.model.profile import Name

Words = tuple[str, ...]
Mentions = dict[Words, list[Span]]

_MOST_NAMES = 30
_NOT_PLACES = ("north", "south", "east", "west", "central", "western", "english")
_LOCATIVE = re.compile(
    r"\b(?:[Ii]n|[Nn]ear|[Ff]rom|outside|across|downtown|central|(?:north|south|east|west)\w*) $"
)
_OF_A_PLACE = re.compile(r" (?:[Pp]olice|man|woman|resident|mayor|city|area|suburb)|, [A-Z]")
_SPOKEN_AS_A_PERSON = re.compile(r" (?:said|says|told|added)\b|, \d\d?,")


@dataclass
class Names:
    people: Mentions = field(default_factory=lambda: defaultdict(list))
    organizations: Mentions = field(default_factory=lambda: defaultdict(list))
    sites: Mentions = field(default_factory=lambda: defaultdict(list))
    places: Mentions = field(default_factory=lambda: defaultdict(list))


def find_names(page: Page, gazetteer: Gazetteer, known: KnownNames) -> Names:
    """All mentions of a name are sorted together, so that one telling context settles it."""
    found: dict[tuple[Sort, Words], list[Span]] = defaultdict(list)
    names, text = _accepted_names(page.text, known, gazetteer)
    for run in RUN.finditer(text):
        start = run.start()
        for piece in pieces(run[0]):
            found[piece.sort, piece.words].append((start + piece.start, start + piece.end))
    surnames = {words[-1]: words for words in names.people}
    # Longest first, so that "Lee" finds "Ann Lee".
    for (sort, words), spans in sorted(found.items(), key=lambda entry: -len(entry[0][1])):
        if len(words) == 1 and words[0] in surnames:
            names.people[surnames[words[0]]] += spans
        elif _is_place(sort, words, spans, page, gazetteer):
            names.places[words] += spans
        elif sort is Sort.PERSON or (sort is Sort.UNKNOWN and _is_person(words, spans, page)):
            fuller = surnames.setdefault(words[-1], words)
            names.people[fuller if fuller[0] == words[0] else words] += spans
        else:
            is_name = sort is not Sort.UNKNOWN or _is_name(words, spans, page)
            if sort is Sort.SITE or (is_name and sort is Sort.UNKNOWN and _is_located(spans, page)):
                names.sites[words] += spans
            elif is_name:
                names.organizations[words] += spans
            for place, span in _places_within(words, spans[0], page, gazetteer):
                names.places[place].append(span)
    return names


def _accepted_names(text: str, known: KnownNames, gazetteer: Gazetteer) -> tuple[Names, str]:
    """A newsroom's own names, each under its main form, and the text without them."""
    names, whole = Names(), text
    for name, (start, end) in sorted(known.mentions(text), key=lambda m: m[1][0] - m[1][1]):
        if text[start:end] != whole[start:end] or _is_in_a_longer_name(
            whole, start, end, gazetteer
        ):
            continue
        if name.kind is NameKind.PLACE:
            mentions = names.places if gazetteer.named(name.name) else names.sites
        else:
            mentions = names.people if name.kind is NameKind.PERSON else names.organizations
        insort(mentions[name_words(name.name)], (start, end))
        text = text[:start] + " " * (end - start) + text[end:]
    return names, text


def _is_in_a_longer_name(text: str, start: int, end: int, gazetteer: Gazetteer) -> bool:
    """York is not in "New York", "New York Rangers", "York Road" or "Susannah York"."""
    ordinary, own = shipped_background().ordinary_words, set(name_words(text[start:end]))
    for run in RUN.finditer(text, max(start - 100, 0), end + 100):
        first, last = start - run.start(), end - run.start()
        words = list(WORD.finditer(run[0]))
        stretches = ((a.start(), b.end()) for a, b in combinations(words, 2))
        longer = [(a, b) for a, b in stretches if gazetteer.named(run[0][a:b])]
        for piece in pieces(run[0]):
            if piece.sort is not Sort.UNKNOWN or set(piece.words) - own - ordinary - FUNCTION_WORDS:
                longer.append((piece.start, piece.end))
        if any(a <= first and last <= b and b - a > last - first for a, b in longer):
            return True
    return False


def gather(mentions: Mentions, page: Page, aliases: Callable[[Words], Words]) -> tuple[Name, ...]:
    """The most prominent names, each quoted where it first stands in full."""
    names = [
        Name(
            words, aliases(words), spans[0], min(page.zone(start) for start, _ in spans), len(spans)
        )
        for words, spans in mentions.items()
    ]
    return tuple(
        sorted(names, key=lambda name: (name.zone, -name.mentions, name.span))[:_MOST_NAMES]
    )


def given_names(words: Words) -> Words:
    """Bill may be William; a bare surname has no given name to contradict."""
    if len(words) == 1:
        return ()
    return (*words[:-1], *sorted(_nicknames().canonicals_of(words[0])))


def acronyms(words: Words) -> Words:
    if len(words) == 1:
        return words
    every = "".join(word[0] for word in words if word != "the")
    main = "".join(word[0] for word in words if word not in FUNCTION_WORDS and word != "&")
    return tuple(dict.fromkeys((main, every)))


@cache
def _nicknames() -> NickNamer:
    return NickNamer()


def _is_place(
    sort: Sort, words: Words, spans: list[Span], page: Page, gazetteer: Gazetteer
) -> bool:
    """The likelier a name is to be something else, the more its context has to say."""
    name = " ".join(words)
    places = gazetteer.named(name)
    if not places and not gazetteer.aliased(name):
        return False
    if page.dateline and any(start == page.dateline[0] for start, _ in spans):
        return True
    if name in MONTHS or name in _NOT_PLACES:
        return False
    is_located, background = _is_located(spans, page), shipped_background()
    if not places or (sort is Sort.PERSON and len(words) == 1):
        return is_located and not _is_acronym(words, spans, page)
    population, is_ordinary = places[0].population, name in background.ordinary_words
    is_placelike = any(_OF_A_PLACE.match(page.text, end) for _, end in spans[:5])
    if is_ordinary and name != "us":
        return is_located and (is_placelike or population > 50_000)
    is_famous = population > (1_000_000 if name in background.given_names else 100_000)
    if sort is Sort.PERSON or name in background.surnames:
        return is_located or is_famous
    is_label = spans[-1][0] >= page.body[1]
    return is_located or is_placelike or is_famous or is_label or population > 20_000


def _is_located(spans: list[Span], page: Page) -> bool:
    return any(_LOCATIVE.search(page.text, max(start - 14, 0), start) for start, _ in spans[:5])


def _is_person(words: Words, spans: list[Span], page: Page) -> bool:
    background = shipped_background()
    if len(words) > 4 or _is_acronym(words, spans, page) or not BODIES.isdisjoint(words):
        return False
    if background.ordinary_words.issuperset(words) or not FUNCTION_WORDS.isdisjoint(words):
        return False
    if words[-1] in background.surnames or (
        len(words) > 1 and background.ordinary_words.isdisjoint(words)
    ):
        return not _is_located(spans, page)
    return any(_SPOKEN_AS_A_PERSON.match(page.text, end) for _, end in spans[:5])


def _is_name(words: Words, spans: list[Span], page: Page) -> bool:
    """Any word has a capital at the start of a sentence."""
    if _is_acronym(words, spans, page):
        return True
    is_unusual = not shipped_background().ordinary_words.issuperset(words)
    before = (page.text[max(start - 2, 0) : start] for start, _ in spans[:5])
    is_mid_sentence = any(text[:1].islower() and text.endswith(" ") for text in before)
    return len(words[0]) > 1 and (
        is_unusual + is_mid_sentence + (len(words) > 1 or len(spans) > 1) > 1
    )


def _is_acronym(words: Words, spans: list[Span], page: Page) -> bool:
    is_short = len(words) == 1 and 2 <= len(words[0]) <= 6 and words[0].isalpha()
    is_ordinary = words[0] in shipped_background().ordinary_words and words[0] not in ("un", "who")
    return is_short and not is_ordinary and page.text[slice(*spans[0])].isupper()


def _places_within(
    words: Words, span: Span, page: Page, gazetteer: Gazetteer
) -> Iterator[tuple[Words, Span]]:
    """The town in "Lansing Police Department", "Southern Iran" or "University of Leeds"."""
    if len(words) < 2:
        return
    bounds = [word.span() for word in re.compile(r"\S+").finditer(page.text, *span)]
    parts = [(0, size) for size in (2, 1) if size < len(words)]
    parts.append((1, len(words)))
    if "of" in words:
        parts.append((words.index("of") + 1, len(words)))
    for first, last in parts:
        name = " ".join(words[first:last])
        places = gazetteer.named(name)
        is_local_body = words[last : last + 1] in (("police",), ("fire",), ("city",))
        is_known = bool(places) and (is_local_body or places[0].population > 100_000)
        if is_known and name not in _NOT_PLACES and name not in shipped_background().ordinary_words:
            yield words[first:last], (bounds[first][0], bounds[last - 1][1])
            return
