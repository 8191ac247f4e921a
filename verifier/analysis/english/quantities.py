"""Ages, tolls, sums, scores, times of day and other figures."""

import re

from verifier.analysis.page import Page
from verifier.linguistics.calendar import MONTHS
from verifier.linguistics.words import Span
from verifier.model.profile import Measure, Quantity

_MOST_QUANTITIES = 40
_SMALL = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty"""
_WORDS = {word: value for value, word in enumerate(_SMALL.split(), 1)}
_SCALES = {"thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_SCALES |= {"k": 1e3, "m": 1e6, "bn": 1e9, "b": 1e9, "tn": 1e12}

_NUMBER = re.compile(
    r"(?<![\w.:,/])(?:"
    r"(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d))? ?(?P<half>[ap])\.?m\b"
    r"|(?P<home>\d{1,3})[-–](?P<away>\d{1,3})(?![\w-])"
    r"|(?P<currency>[$£€¥])?(?P<digits>\d{1,3}(?:,\d{3}){1,4}|\d{1,15})(?P<decimals>\.\d{1,6})?(?!\d)"
    r"(?: (?P<scale>thousand|[mb]illion|trillion)\b|(?(currency)(?P<letter>k|m|bn|b|tn)\b|(?!)))?"
    rf"|(?P<word>{'|'.join(_WORDS)})\b)",
    re.IGNORECASE,
)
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
    rf"\b(?:kill(?:ed|ing|s)?|death toll (?:\w+ ){{0,2}}(?:to|at|of)){_ABOUT}", re.I
)
_INJURED_BEFORE = re.compile(rf"\b(?:injur(?:ed|ing|es)|wound(?:ed|ing|s)){_ABOUT}", re.I)
_CURRENCY_AFTER = re.compile(r" (?:dollars|pounds|euros)\b")


def find_quantities(page: Page) -> tuple[Quantity, ...]:
    found: dict[tuple[Measure, float], Quantity] = {}
    for match in _NUMBER.finditer(page.text):
        if reading := _read(match, page.text):
            measure, value, span = reading
            found.setdefault((measure, value), Quantity(measure, value, span, page.zone(span[0])))
            if len(found) == _MOST_QUANTITIES:
                break
    return tuple(found.values())


def _read(match: re.Match[str], text: str) -> tuple[Measure, float, Span] | None:
    start, end = match.span()
    if match["hour"]:
        hour = int(match["hour"]) % 12 + 12 * (match["half"].lower() == "p")
        return Measure.CLOCK, 60.0 * hour + int(match["minute"] or 0), (start, end)
    if match["home"]:
        low, high = sorted((int(match["home"]), int(match["away"])))
        return Measure.SCORE, 1000.0 * high + low, (start, end)
    if match["word"]:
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
