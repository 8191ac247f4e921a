"""Sorts a page's names into people, organizations, sites, possible places and the unsure rest."""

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
from verifier.analysis.knowledge.gazetteer import Gazetteer, place_key
from verifier.analysis.knowledge.known_names import KnownNames, NameKind, name_words
from verifier.analysis.page import Page
from verifier.linguistics.calendar import MONTHS
from verifier.linguistics.words import FUNCTION_WORDS, WORD, Span, fold, stem
from verifier.model.mentions import Level, Name

Words = tuple[str, ...]
Mentions = dict[Words, list[Span]]

_MOST_NAMES = 30
_WIDELY_KNOWN = 200_000
_NOT_PLACES = ("north", "south", "east", "west", "central", "western", "english")
_LOCATIVE = re.compile(
    r"\b(?:[Ii]n|[Nn]ear|[Ff]rom|outside|across|downtown|central|(?:north|south|east|west)\w*) $"
)
_OF_A_PLACE = re.compile(r" (?:[Pp]olice|man|woman|resident|mayor|city|area|suburb)|, [A-Z]")
_OPENS_A_SENTENCE = re.compile(r"(?:\A|\n|[.!?:|] | {2})[‘“'\"]?.\Z")
_DESCRIBES = re.compile(r"...(?:ed|ing|ly|ous|ful)$")
_AGE = re.compile(r", \d\d?,")
_SPEAKS = re.compile(r" (?:said|says|told|added)\b|, who\b")


@dataclass
class Names:
    people: Mentions = field(default_factory=lambda: defaultdict(list))
    organizations: Mentions = field(default_factory=lambda: defaultdict(list))
    sites: Mentions = field(default_factory=lambda: defaultdict(list))
    places: Mentions = field(default_factory=lambda: defaultdict(list))
    others: Mentions = field(default_factory=lambda: defaultdict(list))


def find_names(page: Page, gazetteer: Gazetteer, known: KnownNames) -> Names:
    """All mentions of a name are sorted together, so that one telling context settles it."""
    found: dict[tuple[Sort, Words], list[Span]] = defaultdict(list)
    names, text = _accepted_names(page.text, known, gazetteer)
    for run in RUN.finditer(text):
        start = _start_of_its_name(run, gazetteer)
        for piece in pieces(text[start : run.end()]):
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
            if sort is not Sort.UNKNOWN:
                (names.sites if sort is Sort.SITE else names.organizations)[words] += spans
            elif _is_name(words, spans, page):
                names.others[words] += spans
            for place, span in _places_within(words, spans[0], page, gazetteer):
                names.places[place].append(span)
    return names


def _start_of_its_name(run: re.Match[str], gazetteer: Gazetteer) -> int:
    """After a word that has a capital only as it opens a sentence, as in "Crazed Arizona man"."""
    text, (first, *rest) = run.string, run[0].split()
    if not (rest and _OPENS_A_SENTENCE.search(text, max(run.start() - 4, 0), run.start() + 1)):
        return run.start()
    ordinary, word = shipped_background().ordinary_words, fold(first)
    is_part_of_it = (
        word not in ordinary
        or (pieces(run[0])[:1] and pieces(run[0])[0].sort is not Sort.UNKNOWN)
        or gazetteer.named(f"{first} {rest[0]}")
        or (ordinary.issuperset(map(fold, rest)) and not _DESCRIBES.search(word))
        or _stands_mid_sentence(first, text)
    )
    return run.start() + (0 if is_part_of_it else len(first) + 1)


def _stands_mid_sentence(word: str, text: str) -> bool:
    *before, _ = text.split(f" {word} ")
    return any("a" <= part[-1:] <= "z" or part.endswith(",") for part in before)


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
    if name in MONTHS or name in _NOT_PLACES or name in BODIES:
        return False
    if len(name) < 3 and not page.text[slice(*spans[0])].isupper():
        return False
    if _is_acronym(words, spans, page) and places and len(name) < 4:
        return (
            place_key(places[0].name) != name
        )  # "UK" is short for a place; "OB" is not the town of Ob
    is_located, background = _is_located(spans, page), shipped_background()
    if not places or (sort is Sort.PERSON and len(words) == 1):
        return is_located and not _is_acronym(words, spans, page)
    population, is_ordinary = places[0].population, name in background.ordinary_words
    is_placelike = any(_OF_A_PLACE.match(page.text, end) for _, end in spans[:5])
    if is_ordinary and name != "us":
        return is_located and (is_placelike or population > 50_000 or bool(gazetteer.respelt(name)))
    if sort is Sort.PERSON or name in background.surnames:
        is_wide = places[0].level is not Level.CITY and name not in background.given_names
        return is_located or is_wide or population > 1_000_000
    is_label = spans[-1][0] >= page.body[1]
    # Without a word of context, a town's name is as likely a club's, a firm's or a person's.
    is_known = places[0].level is not Level.CITY or population > _WIDELY_KNOWN
    return is_located or is_placelike or is_label or is_known


def _is_located(spans: list[Span], page: Page) -> bool:
    return any(_LOCATIVE.search(page.text, max(start - 14, 0), start) for start, _ in spans[:5])


def _is_person(words: Words, spans: list[Span], page: Page) -> bool:
    background = shipped_background()
    if len(words) > 4 or _is_acronym(words, spans, page) or not BODIES.isdisjoint(words):
        return False
    if background.ordinary_words.issuperset(words) or not FUNCTION_WORDS.isdisjoint(words):
        return False
    if any(_AGE.match(page.text, end) for _, end in spans[:5]):
        return True
    if len(words) == 1:
        return words[0] in background.surnames and not _is_located(spans, page)
    # Two strange words may as well be a club, a firm or a town, unless they act like a person.
    speaks = any(_SPEAKS.match(page.text, end) for _, end in spans[:5])
    is_a_name = background.ordinary_words.isdisjoint(words)
    return is_a_name and (speaks or words[-1] in background.surnames)


def _is_name(words: Words, spans: list[Span], page: Page) -> bool:
    """Any word has a capital at the start of a sentence."""
    if _is_acronym(words, spans, page):
        return True
    ordinary = shipped_background().ordinary_words
    if len(words[0]) < 2 or (len(words) == 1 and words[0] in MONTHS):
        return False
    if ordinary.issuperset(words) and page.text[slice(*spans[0])].isupper():
        return False
    if len(words) == 1 and stem(words[0]) not in _ordinary_stems():
        return True
    if len(words) == 1 and words[0] in ordinary:
        lead = page.text[: page.lead_end]
        is_a_word_here = words[0] in lead and re.search(rf"\b{re.escape(words[0])}\b", lead)
        if is_a_word_here or _DESCRIBES.search(words[0]):
            return False
    before = (page.text[max(start - 2, 0) : start] for start, _ in spans[:5])
    is_mid_sentence = any(text[:1].islower() and text.endswith(" ") for text in before)
    is_unusual = not ordinary.issuperset(words)
    return is_unusual + is_mid_sentence + (len(words) > 1 or len(spans) > 1) > 1


@cache
def _ordinary_stems() -> frozenset[str]:
    return frozenset(map(stem, shipped_background().ordinary_words))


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
        is_known = bool(places) and (is_local_body or places[0].population > _WIDELY_KNOWN)
        is_a_word = len(name) < 3 or name in shipped_background().ordinary_words
        if is_known and name not in _NOT_PLACES and not is_a_word:
            yield words[first:last], (bounds[first][0], bounds[last - 1][1])
            return
