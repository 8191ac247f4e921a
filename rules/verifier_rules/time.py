"""How far apart the items were published, and how far apart the events that they date."""

import re
from collections.abc import Iterator

from verifier.linguistics.words import Span
from verifier.model.item import Kind
from verifier.model.look import recycled_from
from verifier.model.mentions import DateMention, Zone
from verifier.model.profile import Profile
from verifier.rule import FOR, Finding, Pair, Signal, quoted, quoted_in_both, rule

_NEWS_CYCLE_DAYS = 1.0
_SAME_EVENT_DAYS = 1.0
_FOLLOW_UP_DAYS = 2
_LEADING_DATES = 2
_ENDS_A_SENTENCE = re.compile(r" ?(?:[.(]|$)", re.MULTILINE)
# A look back says less within days, when most reports speak of yesterday.
_NEXT_DAYS = 0.5


@rule(
    published_apart=Signal(
        "against",
        _NEWS_CYCLE_DAYS,
        knots=(0, 1, 2, 4, 10, 120, 365),
        reach=4,
        tells_look_alikes=True,
    ),
    events_apart=Signal("against", _SAME_EVENT_DAYS, knots=(0, 2, 7, 30, 365)),
    looks_back=Signal("for", kin="time.same_weekday", knots=(_NEXT_DAYS, 1), reach=2),
    same_weekday=FOR,
    other_weekday=Signal("against"),
    file_photo=Signal("against", kin="time.other_weekday"),
    recycled=Signal("against", kin="generalization.template"),
)
def time(pair: Pair) -> Iterator[Finding]:
    seed, candidate = pair.seed.profile, pair.candidate.profile
    is_file_photo = bool(candidate.file_photo) and not pair.is_between_seeds
    if first := recycled_from(candidate.item, seed.item.published):
        reason = f"First seen on {first.at.day} {first.at:%B %Y}, with an earlier item"
        yield Finding("recycled", 1.0, reason, reports=[first.id])
        return
    yield _publication(pair, is_file_photo)
    if is_file_photo and candidate.file_photo:
        yield Finding(
            "file_photo", 1.0, "It is marked as archive material", (), [candidate.file_photo]
        )

    if look_back := _look_back(seed, candidate):
        yield look_back
        if look_back.value == 1:
            return

    ours, theirs = _leading(seed), _leading(candidate)
    gaps = [
        (max(a.days[0] - b.days[1], b.days[0] - a.days[1], 0), a.span, b.span)
        for a in ours
        for b in theirs
        if a.days and b.days and (_is_a_day(a) or _is_a_day(b))
    ]
    if gaps and (min(gaps)[0] or any(map(_is_a_day, ours)) == any(map(_is_a_day, theirs))):
        gap, a_span, b_span = min(gaps)
        nearest = [(a, b) for days, a, b in gaps if days == gap]
        if all(_is_its_own_day(seed, a) and _is_its_own_day(candidate, b) for a, b in nearest):
            return
        dates = f"{quoted(pair.seed, [a_span])} and {quoted(pair.candidate, [b_span])}"
        reason = f"{dates} are {_duration(gap)} apart" if gap else f"{dates} are the same day"
        yield Finding("events_apart", gap, reason, [a_span], [b_span])
    else:
        yield from _weekdays(pair, ours, theirs)


def _publication(pair: Pair, is_file_photo: bool) -> Finding:
    seed, candidate = pair.seed.profile, pair.candidate.profile
    if not seed.item.published:
        return Finding("published_apart", None, "They do not both have a date")
    if taken := _taken(seed.item.published.toordinal(), candidate, is_file_photo):
        return taken
    if not candidate.item.published:
        return Finding("published_apart", None, "They do not both have a date")
    days = pair.days_apart
    reason = (
        f"Published {_duration(days)} apart"
        if days >= 1
        else "Published within a day of each other"
    )
    return Finding("published_apart", days, reason)


def _taken(day: int, photo: Profile, is_file_photo: bool) -> Finding | None:
    """A photo is as old as its caption says, whenever it was sent again.

    A caption may also recall an earlier event, so its latest day counts.
    """
    if not (photo.item.kind is Kind.IMAGE or is_file_photo):
        return None
    dated = [
        (date.days[1], date.span)
        for date in photo.dates
        if date.days and (is_file_photo or _dates_a_caption(photo, date))
    ]
    if not dated:
        return None
    last, span = dated[0] if is_file_photo else max(dated)
    sent = photo.item.published.toordinal() if photo.item.published else day
    if min(day, sent) - last <= _FOLLOW_UP_DAYS:
        return None
    reason = f"By its caption, it was taken {_duration(day - last)} before the article"
    return Finding("published_apart", day - last, reason, (), [span])


def _dates_a_caption(photo: Profile, date: DateMention) -> bool:
    """A day does. A month or a year may be recalled, as in "She was elected in 2019".

    A bare year dates a scene, but a portrait of some years ago still shows that person.
    """
    start, end = date.span
    if _is_a_day(date):
        return True
    is_a_year = photo.quote(date.span).isdigit()
    if is_a_year and (photo.people or not _ENDS_A_SENTENCE.match(photo.content, end)):
        return False
    return not any(token.tag == "VBD" and token.start < start for token in photo.tokens)


def _look_back(seed: Profile, candidate: Profile) -> Finding | None:
    """A follow-up, however late, names the day on which the first report appeared."""
    if not (seed.item.published and candidate.item.published):
        return None
    ours, theirs = seed.item.published.toordinal(), candidate.item.published.toordinal()
    if ours == theirs:
        return None
    is_late = abs(ours - theirs) > _FOLLOW_UP_DAYS
    later = seed if ours > theirs else candidate
    for date in filter(_is_a_day, later.dates):
        if date.days and 0 <= min(ours, theirs) - date.days[0] <= _FOLLOW_UP_DAYS * is_late:
            reason = f"One looks back to “{later.quote(date.span)}”, when the other was news"
            spans: tuple[list[Span], list[Span]] = [date.span], []
            value = 1.0 if is_late else _NEXT_DAYS
            return Finding("looks_back", value, reason, *(spans if later is seed else spans[::-1]))
    return None


def _leading(profile: Profile) -> list[DateMention]:
    """The event's own date comes early; later ones are background."""
    in_lead = [date for date in profile.dates if date.zone < Zone.BODY]
    return in_lead if len(in_lead) >= _LEADING_DATES else list(profile.dates[:_LEADING_DATES])


def _is_its_own_day(profile: Profile, span: Span) -> bool:
    """Then the text only repeats the date of publication, which has been counted."""
    day = profile.item.published and profile.item.published.toordinal()
    return any(date.span == span and date.days == (day, day) for date in profile.dates)


def _is_a_day(date: DateMention) -> bool:
    return date.days is not None and date.days[0] == date.days[1]


def _weekdays(pair: Pair, ours: list[DateMention], theirs: list[DateMention]) -> Iterator[Finding]:
    """Without publication dates, a weekday is all that dates an event."""
    here = {date.weekday: date for date in reversed(ours) if date.weekday is not None}
    there = {date.weekday: date for date in reversed(theirs) if date.weekday is not None}
    if shared := here.keys() & there.keys():
        a, b = here[min(shared)], there[min(shared)]
        share = len(shared) / len(here.keys() | there.keys())
        yield Finding(
            "same_weekday",
            share,
            f"Both say {quoted_in_both(pair, [a.span], [b.span])}",
            [a.span],
            [b.span],
        )
    elif here and there:
        gap, a_span, b_span = min(
            (min((x - y) % 7, (y - x) % 7), here[x].span, there[y].span)
            for x in here
            for y in there
        )
        days = f"{quoted(pair.seed, [a_span])}, the other {quoted(pair.candidate, [b_span])}"
        yield Finding("other_weekday", min(gap, 2) / 2, f"One says {days}", [a_span], [b_span])


def _duration(days: float) -> str:
    unit, length = ("year", 365) if days >= 350 else ("month", 30) if days >= 60 else ("day", 1)
    count = round(days / length)
    return f"{count} {unit}{'s' * (count != 1)}"
