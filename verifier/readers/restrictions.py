"""Whether and when an item may be shown, under whatever names its source has for that."""

import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import NamedTuple

from verifier.model.item import Status
from verifier.readers.dates import FURTHER_NOTICE, parse_date
from verifier.readers.outcome import ItemError, quoted

_WORDS = {
    Status.USABLE: "usable published publish live public",
    Status.WITHHELD: "withheld draft unpublished private hidden pending hold held",
    Status.CANCELED: "canceled cancelled killed kill deleted removed withdrawn retracted takedown "
    "takendown trash",
}
_STATUSES = {word: status for status, words in _WORDS.items() for word in words.split()}
_STRICTNESS = list(_WORDS)
_YES = {"true", "yes", "y", "1", "embargoed", "untilfurthernotice"}
_NO = {"false", "no", "n", "0", "", "none", "null", "na", "nil", "never", "lifted"}
_NO |= {"noembargo", "immediate", "immediaterelease", "forimmediaterelease"}

# These match a folded name.
_STATUS = re.compile(
    r"(?:pub|publish(?:ing|ed)?|publication|post|item|article|story|content|editorial|workflow)?"
    r"status|(?:pub|publish(?:ing)?|publication)state"
)
_PERHAPS_STATUS = re.compile(r"(?:workflow)?state|visibility|privacy(?:status)?")  # or Texas
_FLAG = re.compile(rf"(?:is)?({'|'.join(_STATUSES)})(at|on|date)?")
_WHEN = "(?:date|time|timestamp|at|on|utc|gmt)*"
_EMBARGO = re.compile(
    rf"(?:(?:is|has|under)?embargo(?:ed)?(?:until|till?|to|ends?|lifts?|expires|expiry|flag)?"
    rf"|(?:hold|held)until|(?:donotpublish|not)before|publishafter|(?:valid|available)from){_WHEN}"
)
_REMARK = re.compile(r".*(?:notes?|reason|comments?|text|type|by)")
_EXPIRY = re.compile(rf"(?:expires?|expiry|expiration|(?:valid|available)(?:until|to)){_WHEN}")
# How agencies open the caption of a picture that they take back. Only capitals make it a notice.
_KILL_NOTICE = re.compile(
    r"\W*(?:(?i:attention editors|att(?:n|ention)|editors?'?s? note|eds)\W+)?(?:"
    r"(?:PICTURE|PHOTO|IMAGE|VIDEO|CAPTION|MANDATORY|KILL) +"
    r"(?:KILL\b|(?:KILLED|WITHDRAW(?:N|AL)|ELIMINATION|RETRACT(?:ED|ION))\b(?! [A-Z]{2}))"
    r"|KILL\W+(?:NOTICE|NOTIFICATION|PICTURE|PHOTO|IMAGE|VIDEO)\b"
    r"|(?:KILL|WITHDRAWN|DO NOT (?:USE|PUBLISH))\s*(?:[-–—.:!*/]|$))"
)
_TIME_OF_DAY = re.compile(r"\d\d?(?::\d\d|\s*[ap]m\b)", re.IGNORECASE)


class Restrictions(NamedTuple):
    """None is what the source did not say."""

    status: Status | None
    embargoed_until: datetime | None
    expires: datetime | None

    def within(self, outer: "Restrictions") -> "Restrictions":
        """The stricter of each."""
        return Restrictions(
            max(filter(None, (self.status, outer.status)), key=_STRICTNESS.index, default=None),
            max(filter(None, (self.embargoed_until, outer.embargoed_until)), default=None),
            min(filter(None, (self.expires, outer.expires)), default=None),
        )

    @property
    def withdraws(self) -> bool:
        return self.status not in (None, Status.USABLE)


def folded(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def is_restriction(name: str) -> bool:
    """Whether the field can mean nothing else."""
    name = folded(name)
    return any(pattern.fullmatch(name) for pattern in (_STATUS, _EMBARGO, _EXPIRY))


def may_restrict(name: str) -> bool:
    return is_restriction(name) or "embargo" in name.lower() or may_withdraw(name)


def may_withdraw(name: str) -> bool:
    name = folded(name)
    return name != "published" and any(p.fullmatch(name) for p in (_STATUS, _PERHAPS_STATUS, _FLAG))


def is_a_kill_notice(caption: str) -> bool:
    return bool(_KILL_NOTICE.match(caption[:200]))


def restrictions_in(fields: Mapping[str, object]) -> Restrictions:
    """Where fields disagree the strictest holds. Raises ItemError for one that cannot be read."""
    given = {
        name: value
        for name, value in fields.items()
        if may_restrict(name) and value not in (None, "")
    }
    expiries = {n: v for n, v in given.items() if _EXPIRY.fullmatch(folded(n))}
    return Restrictions(
        max(_statuses(given), key=_STRICTNESS.index, default=None),
        _embargo(given),
        min(_dates(expiries), default=None),
    )


def _statuses(fields: Mapping[str, object]) -> Iterator[Status]:
    for name, value in fields.items():
        if not may_withdraw(name):
            continue
        key, word = folded(name), _word(value)
        if flag := _FLAG.fullmatch(key):
            if status := _flagged(name, flag, value):
                yield status
        elif word in _STATUSES:
            yield _STATUSES[word]
        elif _STATUS.fullmatch(key):
            raise ItemError(f"{name} {quoted(value)} is not one of {', '.join(Status)}")


def _flagged(name: str, flag: re.Match[str], value: object) -> Status | None:
    """What `deleted: true`, `is_published: 0` or `deleted_at: 2024-03-15` says."""
    status, word = _STATUSES[flag[1]], _word(value)
    if flag[2]:
        return status if status is Status.CANCELED and any(_dates({name: value})) else None
    is_toll = folded(name) == "killed" and word.isdigit()
    if is_toll or word not in _YES | _NO or flag[1] == "live":  # a live blog, or a broadcast
        return None
    if status is Status.USABLE:
        return status if word in _YES else Status.WITHHELD
    if word in _YES:
        return status
    return Status.USABLE if status is Status.WITHHELD else None


def _embargo(fields: Mapping[str, object]) -> datetime | None:
    known = {name: value for name, value in fields.items() if _EMBARGO.fullmatch(folded(name))}
    for name, value in fields.items():
        is_unknown = "embargo" in name.lower() and name not in known and _word(value) not in _NO
        if is_unknown and not (known and _REMARK.fullmatch(folded(name))):
            raise ItemError(
                f"{quoted(name)} seems to set an embargo; give its end as embargoed_until, "
                "or move the field into extra"
            )
    dates = {name: value for name, value in known.items() if _word(value) not in _YES}
    return max(_dates(dates), default=FURTHER_NOTICE if len(dates) < len(known) else None)


def _dates(fields: Mapping[str, object]) -> Iterator[datetime]:
    given = {name: value for name, value in fields.items() if _word(value) not in _NO}
    days = [name for name, value in given.items() if not _TIME_OF_DAY.match(str(value))]
    if len(given) == 2 and len(days) == 1:  # a spreadsheet's two columns
        day = given.pop(days[0])
        given = {days[0]: f"{day} {given.popitem()[1]}"}
    for name, value in given.items():
        try:
            if moment := parse_date(value):
                yield moment
        except ValueError as error:
            raise ItemError(f"{name} {error}") from None


def _word(value: object) -> str:
    whole = int(value) if isinstance(value, float) and value.is_integer() else value
    return folded(str(whole).removesuffix(".0")[:100])
