"""The days that a text speaks of, read against the day that it was published."""

import re
from calendar import monthrange
from datetime import date

from verifier.analysis.page import Page
from verifier.linguistics.calendar import MONTHS, WEEKDAYS
from verifier.model.mentions import DateMention

_MOST_DATES = 12
_READ_CHARACTERS = 2500
_MONTH = "|".join(sorted(map(str.capitalize, MONTHS), key=len, reverse=True))
_YEAR = r"(?:19|20)\d\d"
_DATE = re.compile(
    r"(?=[\dA-Z]|yes|las|to[dn]|thi)(?:"
    rf"\b(?:(?P<day_first>\d\d?)(?:st|nd|rd|th)? )?(?P<month>{_MONTH})\b\.?"
    rf"(?: (?P<day>\d\d?)(?:st|nd|rd|th)?\b)?(?:,? (?P<year>{_YEAR})\b)?"
    rf"|\b(?P<weekday>{'|'.join(map(str.capitalize, WEEKDAYS))})\b(?!,? (?:\d\d? )?(?:{_MONTH})\b)"
    r"|\b(?P<relative>[Yy]esterday|[Ll]ast night|[Tt]oday|[Tt]onight|[Tt]his morning)\b"
    rf"|(?<=\b[Ii]n )(?P<lone_year>{_YEAR})\b)"
)
_AHEAD = re.compile(r"\b(?:will|next|due|scheduled|set for|expected|planned)\b[^.]*$")


def find_dates(page: Page, published: date | None) -> tuple[DateMention, ...]:
    mentions: dict[object, DateMention] = {}
    for match in _DATE.finditer(page.text, 0, _READ_CHARACTERS):
        is_ahead = bool(_AHEAD.search(page.text, max(match.start() - 40, 0), match.start()))
        try:
            days = _days(match, published, is_ahead)
        except ValueError:
            continue
        weekday = WEEKDAYS.get((match["weekday"] or "").lower())
        if days or weekday is not None:
            mention = DateMention(days, weekday, match.span(), page.zone(match.start()))
            mentions.setdefault(days or weekday, mention)
    return tuple(mentions.values())[:_MOST_DATES]


def _days(match: re.Match[str], published: date | None, is_ahead: bool) -> tuple[int, int] | None:
    if year := int(match["lone_year"] or 0):
        return date(year, 1, 1).toordinal(), date(year, 12, 31).toordinal()
    if match["month"]:
        return _calendar_days(match, published)
    if not published:
        return None
    if match["relative"]:
        ago = int(match["relative"].lower() in ("yesterday", "last night"))
    else:
        ago = (published.weekday() - WEEKDAYS[match["weekday"].lower()]) % 7
        # Six days ago is "last week"; such a weekday is tomorrow, or today in another time zone.
        ago -= 7 if ago == 6 or (is_ahead and ago > 0) else 0
    return published.toordinal() - ago, published.toordinal() - ago


def _calendar_days(match: re.Match[str], published: date | None) -> tuple[int, int] | None:
    month, day = MONTHS[match["month"].lower()], int(match["day"] or match["day_first"] or 0)
    year = int(match["year"] or 0)
    if not year and day and published:
        months_ahead = (month - published.month + 9) % 12 - 9
        year = published.year + (published.month - 1 + months_ahead) // 12
    if not year:
        return None
    first, last = (day, day) if day else (1, monthrange(year, month)[1])
    return date(year, month, first).toordinal(), date(year, month, last).toordinal()
