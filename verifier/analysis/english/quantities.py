"""Ages, tolls, sums, scores, times of day, serial numbers and other figures."""

import math
import re
from collections.abc import Iterator

from verifier.analysis.page import Page
from verifier.linguistics.calendar import MONTHS
from verifier.linguistics.words import Span, fold
from verifier.model.mentions import Measure, Quantity

_MOST_QUANTITIES = 40
_SMALL = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty"""
SMALL_NUMBERS = tuple(_SMALL.split())
_WORDS = {word: value for value, word in enumerate(SMALL_NUMBERS, 1)}
_SCALES = {"thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_SCALES |= {"k": 1e3, "m": 1e6, "bn": 1e9, "b": 1e9, "tn": 1e12}

# Looking at a word's first letters spares most words the whole pattern.
_OPENINGS = "|".join(sorted({word[:2] for word in (*_WORDS, "half", "a dozen")}))
_NUMBER = re.compile(
    rf"(?<![\w.:,/])(?=[\d$£€¥]|{_OPENINGS})(?:"
    r"(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d))? ?(?P<half>[ap])\.?m\b"
    r"|(?P<home>\d{1,3})[-–](?P<away>\d{1,3})(?![\w-])"
    r"|(?P<currency>[$£€¥])?(?P<digits>\d{1,3}(?:,\d{3}){1,4}|\d{1,15})(?P<decimals>\.\d{1,6})?(?!\d)"
    r"(?: (?P<scale>thousand|[mb]illion|trillion)\b|(?(currency)(?P<letter>k|m|bn|b|tn)\b|(?!)))?"
    r"|(?P<dozens>half a|a|two|three|four|five) dozen\b"
    rf"|(?P<word>{'|'.join(_WORDS)})\b)",
    re.IGNORECASE,
)
_SERIAL = re.compile(
    r"\b(?:(?P<code>[A-Z]{2,5})-?(?=\d\d)"
    r"|(?P<label>(?i:chapter|day|episode|flight|game|issue|part|puzzle|round|season|stage|week)"
    r"|No\.?) #?|(?P<title>[A-Z][a-z]+) #)(?P<number>\d{1,6}(?:[-,]\d{3,7})?)\b"
)
_SERIALS_READ = 600
_WHO = r"(?: (?:[a-z]+ )?(?:people|person|(?:wo)?m[ae]n|child(?:ren)?|[a-z]+s))?"
_WERE = r"(?: (?:were|was|are|is|ha(?:ve|d|s) been))?(?: [a-z]+ly| found| shot(?: and)?)?"
_AGE_AFTER = re.compile(r"[- ]years?[- ]olds?\b", re.IGNORECASE)
_AGE_BEFORE = re.compile(r"\b(?:aged?|Aged?) $")
_NAME_BEFORE = re.compile(r"\b([A-Za-z]+)\.?, $")
_DEAD_AFTER = re.compile(
    rf"{_WHO}{_WERE} (?:killed|dead|died|dies?|slain|deaths|fatalities)\b", re.I
)
_INJURED_AFTER = re.compile(rf"{_WHO}{_WERE} (?:injured|wounded|hurt|hospitali[sz]ed)\b", re.I)
_ABOUT = r"(?: at least| more than| about| nearly| some)? $"
_DEAD_BEFORE = re.compile(
    rf"\b(?:kill(?:ed|ing|s)?|toll (?:\w+ ){{0,4}}(?:to|at|of|past)){_ABOUT}", re.I
)
_INJURED_BEFORE = re.compile(rf"\b(?:injur(?:ed|ing|es)|wound(?:ed|ing|s)){_ABOUT}", re.I)
_HEDGE = re.compile(
    r"\b(?:(?P<above>at least|more than|over|above|tops?|topped|pass(?:es|ed)|exceed(?:s|ed)?)"
    r"|(?P<below>up to|as many as|fewer than|less than|under"
    r"|(?:rise[sn]?|rose|climb\w*|jump\w*) to)"
    r"|about|around|nearly|almost|some|roughly|approximately|estimated) $",
    re.IGNORECASE,
)
_ABOUT_AS_MUCH = 1.25
_CURRENCY_AFTER = re.compile(r" (?:dollars|pounds|euros)\b")


def find_quantities(page: Page) -> tuple[Quantity, ...]:
    found: dict[tuple[Measure, float], Quantity] = {}
    for match in _NUMBER.finditer(page.text):
        if reading := _read(match, page.text):
            measure, value, span = reading
            bounds = _bounds(match, measure, value)
            quantity = Quantity(measure, value, span, page.zone(span[0]), bounds)
            found.setdefault((measure, value), quantity)
            if len(found) == _MOST_QUANTITIES:
                break
    return *found.values(), *_serials(page)


def _serials(page: Page) -> Iterator[Quantity]:
    """Only those at the top say which of a series the item is about."""
    for match in _SERIAL.finditer(page.text, 0, min(page.lead_end, _SERIALS_READ)):
        series = fold(match["code"] or match["label"] or match["title"])
        number = float(re.sub(r"\D", "", match["number"]))
        yield Quantity(Measure.SERIAL, number, match.span(), page.zone(match.start()), None, series)


def _bounds(match: re.Match[str], measure: Measure, value: float) -> tuple[float, float] | None:
    hedge = _HEDGE.search(match.string, max(match.start() - 16, 0), match.start())
    if hedge and hedge["above"]:
        # A toll may rise to anything, but nobody calls a billion "more than a million".
        return value, math.inf if measure in (Measure.DEAD, Measure.INJURED) else 2 * value
    if hedge and hedge["below"]:
        return 0.0, value
    return (value / _ABOUT_AS_MUCH, value * _ABOUT_AS_MUCH) if hedge or match["dozens"] else None


def _read(match: re.Match[str], text: str) -> tuple[Measure, float, Span] | None:
    start, end = match.span()
    if match["hour"]:
        hour = int(match["hour"]) % 12 + 12 * (match["half"].lower() == "p")
        return Measure.CLOCK, 60.0 * hour + int(match["minute"] or 0), (start, end)
    if match["home"]:
        low, high = sorted((int(match["home"]), int(match["away"])))
        return Measure.SCORE, 1000.0 * high + low, (start, end)
    if dozens := (match["dozens"] or "").lower():
        value = 12.0 * {"half a": 0.5, "a": 1}.get(dozens, _WORDS.get(dozens, 0))
    elif match["word"]:
        value = float(_WORDS.get(match["word"].lower(), 0))
    else:
        value = float(match["digits"].replace(",", "") + (match["decimals"] or ""))
        value *= _SCALES.get((match["scale"] or match["letter"] or "").lower(), 1)
    if match["currency"] or _CURRENCY_AFTER.match(text, end):
        return Measure.SUM, value, (start, end)
    before = max(start - 40, 0), start
    if after := _AGE_AFTER.match(text, end):
        return Measure.AGE, value, (start, after.end())
    if value < 110 and match["digits"] and _is_an_age_beside_a_name(text, before, end):
        return Measure.AGE, value, (start, end)
    for measure, pattern in ((Measure.DEAD, _DEAD_AFTER), (Measure.INJURED, _INJURED_AFTER)):
        if after := pattern.match(text, end):
            return measure, value, (start, after.end())
    for measure, pattern in ((Measure.DEAD, _DEAD_BEFORE), (Measure.INJURED, _INJURED_BEFORE)):
        if verb := pattern.search(text, *before):
            return measure, value, (verb.start(), end)
    is_year = 1900 <= value <= 2100 and len(match[0]) == 4
    is_telling = value > 31 or bool(match["decimals"])
    return (Measure.FIGURE, value, (start, end)) if is_telling and not is_year else None


def _is_an_age_beside_a_name(text: str, before: Span, end: int) -> bool:
    name = _NAME_BEFORE.search(text, *before) if text[end : end + 1] in (",", ".", ";") else None
    return bool(name and name[1].lower() not in MONTHS) or bool(_AGE_BEFORE.search(text, *before))
