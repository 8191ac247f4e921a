"""Dates as people and programs spell them, in UTC. What could mean two days is refused."""

import re
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo

from dateutil import parser, tz

from verifier.linguistics.language_names import LANGUAGES, language_code
from verifier.readers.outcome import quoted

# Also the latest time there is, with months to spare for time zones and arithmetic.
FURTHER_NOTICE = datetime(9999, 1, 1, tzinfo=UTC)

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_ADVICE = "write it as in 2024-03-15T09:30:00Z"
_UNKNOWN_ZONE = "is in an unknown or ambiguous time zone"
_LONGEST = 100
_LEFT_OUT = {"ku"}  # dateparser does not know it

# RFC 822's zones, and others that have one meaning in news copy. IST, for one, has three.
_ZONE_HOURS = {
    "UT": 0, "UTC": 0, "GMT": 0, "Z": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2,
    "EET": 2, "EEST": 3, "MSK": 3, "HKT": 8, "SGT": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11,
    "NZST": 12, "NZDT": 13, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6,
    "PST": -8, "PDT": -7, "AKST": -9, "AKDT": -8, "HST": -10, "BRT": -3, "ART": -3, "WAT": 1,
    "MEZ": 1, "MESZ": 2, "CAT": 2, "SAST": 2, "EAT": 3, "TRT": 3, "IDT": 3, "IRST": 3.5, "PKT": 5,
    "NPT": 5.75, "ICT": 7, "WIB": 7, "MYT": 8, "PHT": 8, "AWST": 8, "ACST": 9.5, "ACDT": 10.5,
}  # fmt: skip
# India has far more feeds than Ireland or Israel, and its reading makes no news seem newer.
_LIKELIEST_HOURS = {"IST": 5.5}
_ZONES_WITH_SUMMER_TIME = {
    "ET": "America/New_York", "CT": "America/Chicago", "MT": "America/Denver",
    "PT": "America/Los_Angeles",
}  # fmt: skip

_NEVER_SET = re.compile(r"0000-00-00|0001-01-01")  # MySQL's, Go's and .NET's null
_UNIX_TIME = re.compile(r"\d{9,10}(\.\d+)?|(?P<milliseconds>\d{12,13})")
_BARE_NUMBER = re.compile(r"(?!\d{8}$|\d{14}$)[-+]?\d+([.,]\d*)?")
_WEEKDAY = re.compile(r"^[^\W\d]+\.?, (?=\d\d? [^\W\d])")  # in whatever language
_ZONE_NAME = re.compile(r"(?::\d\d|[AaPp][Mm]) (?![AP]M$)([A-Z]{2,5})$")
_YEAR_AMONG_WORDS = re.compile(r"^(?=.*[^\W\d]).*\d{4}")
_DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d\d?)([-/. ])(\d\d?)\2\d{2,4}(?![\d:])")


class _DateError(ValueError):
    """A cause in our own words, as against a library's."""


class UnknownZoneError(ValueError):
    """All but the time zone could be read."""

    def __init__(self, message: str, likeliest: datetime) -> None:
        super().__init__(message)
        self.likeliest = likeliest


def parse_date(value: object, language: str | None = None) -> datetime | None:
    """The moment meant, or None for a database's zero date. Raises ValueError with the cause."""
    if isinstance(value, list | dict):
        raise ValueError(f"must be a date, not {quoted(value)}")
    spelling = value.isoformat() if isinstance(value, date) else str(value).strip()
    if _NEVER_SET.match(spelling):
        return None
    zone = named[1] if (named := _ZONE_NAME.search(spelling[-9:])) else "UTC"
    is_zone_known = zone in _ZONE_HOURS or zone in _ZONES_WITH_SUMMER_TIME
    try:
        moment = _read(spelling if is_zone_known else spelling.removesuffix(zone), language)
        if moment.year < 1000:
            raise _DateError("is before the year 1000")
        if moment.year == FURTHER_NOTICE.year:
            return FURTHER_NOTICE
        moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, ArithmeticError) as error:
        cause = error if isinstance(error, _DateError) else "is not a date"
        raise ValueError(f"{quoted(value)} {cause}; {_ADVICE}") from None
    if not is_zone_known:
        moment -= timedelta(hours=_LIKELIEST_HOURS.get(zone, 0))
        raise UnknownZoneError(f"{quoted(value)} {_UNKNOWN_ZONE}, {zone}; {_ADVICE}", moment)
    return moment


def _read(spelling: str, language: str | None) -> datetime:
    if len(spelling) > _LONGEST:
        raise _DateError("is too long for a date")
    if unix := _UNIX_TIME.fullmatch(spelling):
        return _EPOCH + timedelta(seconds=float(spelling) / (1000 if unix["milliseconds"] else 1))
    if _BARE_NUMBER.fullmatch(spelling):
        raise _DateError("is a number, not a date")
    try:
        return datetime.fromisoformat(spelling)
    except ValueError:
        return _read_loosely(spelling, language)


def _read_loosely(spelling: str, language: str | None) -> datetime:
    day_first = False
    if numbers := _DAY_AND_MONTH.search(spelling):
        first, second = int(numbers[1]), int(numbers[3])
        day_first = numbers[2] == "."  # nobody who writes dots puts the month first
        if not day_first and first != second and max(first, second) <= 12:
            raise _DateError("is ambiguous: the day or the month may come first")
    # dateutil reads GMT+2 as POSIX does, two hours behind. People mean two ahead.
    spelling = re.sub(r"(?:GMT|UTC)(?=[-+]\d)|\([A-Za-z ]+\)$", "", spelling)
    spelling = _WEEKDAY.sub("", spelling)
    try:
        # dateutil fills gaps from a default, so two defaults show whether there were any.
        one, other = (
            parser.parse(spelling, default=default, dayfirst=day_first, tzinfos=_zone)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))  # noqa: DTZ001
        )
    except parser.ParserError as error:
        if isinstance(error.__cause__, _DateError) or not _YEAR_AMONG_WORDS.search(spelling):
            raise
        return _read_in_another_language(spelling, language)
    if one != other:
        raise _DateError("lacks a day, a month or a year")
    return one


def _read_in_another_language(spelling: str, language: str | None) -> datetime:
    """The stated language comes first: listopad is October in Zagreb, and November in Warsaw."""
    import dateparser  # slow to load, and most runs never need it

    stated = language_code(language or "")
    named = _ZONE_NAME.search(spelling)
    moment: datetime | None = dateparser.parse(
        spelling[: named.start(1)] if named else spelling,
        languages=sorted(LANGUAGES.keys() - _LEFT_OUT, key=lambda code: (code != stated, code)),
        settings={
            "STRICT_PARSING": True,
            "PARSERS": ["absolute-time"],
            "USE_GIVEN_LANGUAGE_ORDER": True,
        },
    )
    if not moment:
        raise _DateError("is not a date")
    return moment.replace(tzinfo=_zone(named[1], None)) if named else moment


def _zone(name: str | None, offset: int | None) -> tzinfo | None:
    if offset is not None or name is None:
        return timezone(timedelta(seconds=offset or 0))
    if name in _ZONES_WITH_SUMMER_TIME:
        return tz.gettz(_ZONES_WITH_SUMMER_TIME[name])
    if name not in _ZONE_HOURS:
        raise _DateError(f"{_UNKNOWN_ZONE}, {name}")
    return timezone(timedelta(hours=_ZONE_HOURS[name]))
