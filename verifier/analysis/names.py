"""Sorts a page's names into people, organizations, sites and possible places."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache

from nicknames import NickNamer

from verifier.analysis.page import Page
from verifier.analysis.runs import BODIES, RUN, Sort, pieces
from verifier.knowledge.background import shipped_background
from verifier.knowledge.gazetteer import Gazetteer
from verifier.knowledge.known_names import KnownNames, NameKind, name_words
from verifier.linguistics.calendar import MONTHS
from verifier.linguistics.words import FUNCTION_WORDS, Span
from verifier.profile import Name

Words = tuple[str, ...]
Mentions = dict[Words, list[Span]]

_MOST_NAMES = 30
_PLACE_LABELS = ("GPE", "LOC", "NORP")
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


def find_names(
    page: Page, entities: Mapping[Span, str], gazetteer: Gazetteer, known: KnownNames
) -> Names:
    """The parser's labels cover the lead only; a name keeps its label wherever it comes again."""
    found: dict[tuple[Sort, Words], list[Span]] = defaultdict(list)
    names, text = _accepted_names(page.text, known, gazetteer)
    for run in RUN.finditer(text):
        start = run.start()
        for piece in pieces(run[0]):
            found[piece.sort, piece.words].append((start + piece.start, start + piece.end))
    labels = {end: label for (_, end), label in entities.items()}
    surnames = {words[-1]: words for words in names.people}
    # Longest first, so that "Lee" finds "Ann Lee".
    for (sort, words), spans in sorted(found.items(), key=lambda entry: -len(entry[0][1])):
        label = next((labels[end] for _, end in spans if end in labels), None)
        is_surname = len(words) == 1 and words[0] in surnames
        if is_surname:
            names.people[surnames[words[0]]] += spans
        elif _is_place(sort, words, spans, label, page, gazetteer):
            names.places[words] += spans
        elif sort is Sort.PERSON or (
            sort is Sort.UNKNOWN and _is_person(words, spans, label, page)
        ):
            fuller = surnames.setdefault(words[-1], words)
            names.people[fuller if fuller[0] == words[0] else words] += spans
        else:
            if sort is Sort.SITE or label in ("FAC", "GPE", "LOC"):
                names.sites[words] += spans
            elif sort is Sort.ORGANIZATION or label == "ORG" or _is_acronym(words, spans, page):
                names.organizations[words] += spans
            for place, span in _places_within(words, spans[0], page, gazetteer):
                names.places[place].append(span)
    return names


def _accepted_names(text: str, known: KnownNames, gazetteer: Gazetteer) -> tuple[Names, str]:
    """A newsroom's own names, each under its main form, and the text without them."""
    names, done = Names(), 0
    for name, (start, end) in known.mentions(text):
        if start < done:
            continue
        if name.kind is NameKind.PLACE:
            mentions = names.places if gazetteer.named(name.name) else names.sites
        else:
            mentions = names.people if name.kind is NameKind.PERSON else names.organizations
        mentions[name_words(name.name)].append((start, end))
        text, done = text[:start] + " " * (end - start) + text[end:], end
    return names, text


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
    sort: Sort, words: Words, spans: list[Span], label: str | None, page: Page, gazetteer: Gazetteer
) -> bool:
    name, text = " ".join(words), page.text
    places = gazetteer.named(name)
    if not places and not gazetteer.aliased(name):
        return False
    is_labelled = any(start >= page.body[1] for start, _ in spans)
    is_dateline = page.dateline is not None and any(s == page.dateline[0] for s, _ in spans)
    is_located = any(_LOCATIVE.search(text, max(start - 14, 0), start) for start, _ in spans[:5])
    is_placelike = label in _PLACE_LABELS or any(_OF_A_PLACE.match(text, e) for _, e in spans[:5])
    background = shipped_background()
    if is_dateline:
        return True
    if name in MONTHS or name in _NOT_PLACES:
        return False
    if not places or (sort is Sort.PERSON and len(words) == 1):
        return is_located and not _is_acronym(words, spans, page)
    if words == ("us",) or (places[0].population > 1_000_000 and label != "PERSON"):
        return is_located or name not in background.ordinary_words or len(name) == 2
    if name in background.ordinary_words:
        return is_located and (is_placelike or places[0].population > 50_000)
    is_famous = places[0].population > 100_000 and name not in background.given_names
    if name in background.surnames and not is_famous:
        return is_located and label != "PERSON"
    if label in ("PERSON", "ORG") or sort is Sort.PERSON:
        return is_located or (is_famous and len(words) > 1)
    return is_located or is_placelike or is_famous or (is_labelled and len(words) > 1)


def _is_person(words: Words, spans: list[Span], label: str | None, page: Page) -> bool:
    ordinary = shipped_background().ordinary_words
    if len(words) > 4 or _is_acronym(words, spans, page) or not BODIES.isdisjoint(words):
        return False
    if all(word in ordinary for word in words) or not FUNCTION_WORDS.isdisjoint(words):
        return False
    if label:
        return label == "PERSON"
    speaks = any(_SPOKEN_AS_A_PERSON.match(page.text, end) for _, end in spans[:5])
    return speaks or (len(words) > 1 and ordinary.isdisjoint(words))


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
