"""What the newsroom formats share: an item's fields, and the items that came inside it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import reduce
from typing import Any

from verifier.model.item import MAX_ID, Item, Kind, Status
from verifier.readers.dates import UnknownZoneError, parse_date
from verifier.readers.fields import to_outcome
from verifier.readers.markup import storable, words_of
from verifier.readers.outcome import Feed, ItemError, Marks, Outcome, Record, Refusal, Skip
from verifier.readers.restrictions import Restrictions, restrictions_in

Fields = dict[str, Any]


_WORDS = ("title", "text", "tags")
_LONGEST_LEAD = 300


@dataclass(slots=True)
class Draft:
    origin: str
    fields: Fields
    children: list["Draft"] | None = None  # None in a format that does not nest
    not_ours: str | None = None  # the reason to skip it
    is_package: bool = False  # it only wraps its children, and is never shown
    refers_to: list[str] = field(default_factory=list)  # media that it holds, but did not bring
    packages: list[Fields] = field(default_factory=list)  # their restrictions are its own
    belongs_to: str | None = None  # a parent that it names, and did not come inside
    marks: Marks | None = None
    feed: Feed | None = None


def outcomes(draft: Draft, inside: Item | None = None) -> Iterator[Outcome]:
    """The draft's outcome, then those of the items inside it."""
    outcome = _outcome(draft, inside)
    is_parent = isinstance(outcome, Record) and not draft.is_package
    if isinstance(outcome, Record) and is_parent:
        inside = outcome.item
        # A withdrawal need not list its media, so it says nothing of them.
        if draft.children is not None and not is_withdrawal(draft.fields):
            outcome = replace(outcome, holds=tuple(dict.fromkeys(_held(draft))))
    yield outcome
    if isinstance(outcome, Record) and (notice := draft.fields.get("date_notice")):
        yield Skip(draft.origin, f"its date only: {notice}")
    for child in draft.children or ():
        if isinstance(outcome, Refusal):
            # It may be under an embargo that could not be read.
            yield Refusal(child.origin, "it came inside an item that was refused")
        elif is_parent:
            yield from outcomes(replace(child, marks=draft.marks, feed=draft.feed), inside)
        else:
            # The store never sees this container, so its restrictions travel with the child.
            packages = [
                *child.packages,
                *draft.packages,
                as_container(draft),
            ]
            yield from outcomes(replace(child, packages=packages), inside)


def _outcome(draft: Draft, inside: Item | None) -> Outcome:
    if draft.not_ours:
        return Skip(draft.origin, draft.not_ours)
    try:
        each = map(restrictions_in, (draft.fields, *draft.packages))
        restrictions = reduce(Restrictions.within, each)
    except ItemError as error:
        return Refusal(draft.origin, str(error))
    if not restrictions.withdraws:
        if draft.is_package:
            return Skip(draft.origin, "it is a package, which only lists other items")
        if not has_words(draft.fields):
            return Skip(draft.origin, "it has no headline, text or keywords to judge it by")
    content = {name: value for name, value in draft.fields.items() if name in Item.model_fields}
    fields = (
        content | restrictions._asdict() | {"parent": inside.id if inside else draft.belongs_to}
    )
    outcome = to_outcome(fields, draft.origin)
    if isinstance(outcome, Record):
        packages = tuple(_package(each) for each in draft.packages if _is_a_package(each))
        return replace(
            outcome, inside=inside, marks=draft.marks, feed=draft.feed, packages=packages
        )
    return outcome


def as_container(draft: Draft) -> Fields:
    """What its members take along."""
    with suppress(ItemError):
        is_marked_usable = restrictions_in(draft.fields).status is Status.USABLE
        return draft.fields | {"is_package": draft.is_package, "is_marked_usable": is_marked_usable}
    return draft.fields


def _is_a_package(container: Fields) -> bool:
    """Other containers, such as an event, are not ours to follow."""
    return bool(container.get("is_package")) and 0 < len(container["id"]) <= MAX_ID


def _package(fields: Fields) -> Item:
    said: Fields = {"status": Status.USABLE} if fields.get("is_marked_usable") else {}
    return Item.model_construct(
        id=storable(fields["id"]),
        version=storable(as_text(fields.get("version"))) or None,
        updated=first_date(fields.get("updated")),
        **said,
    )


def _held(draft: Draft) -> Iterator[str]:
    """Also those that were refused or only named: the source has not dropped them."""
    yield from draft.refers_to
    for child in draft.children or ():
        if child.not_ours or child.is_package:
            yield from _held(child)
        else:
            yield storable(child.fields["id"])


def is_withdrawal(fields: Fields) -> bool:
    with suppress(ItemError):
        return restrictions_in(fields).withdraws
    return False


def has_words(fields: Fields) -> bool:
    return any(map(fields.get, _WORDS))


def is_medium(draft: Draft) -> bool:
    return draft.fields.get("kind") in (Kind.IMAGE, Kind.VIDEO)


def lend_words(lenders: Iterable[Draft], members: Iterable[Draft]) -> None:
    """A wordless photo or video takes the words of the first lender that has any."""
    words = next((lender.fields for lender in lenders if has_words(lender.fields)), {})
    for member in filter(is_medium, members):
        if not has_words(member.fields) and not is_withdrawal(words):
            lead = "" if words.get("title") else words_of(words.get("text", ""))[:_LONGEST_LEAD]
            member.fields.update(title=words.get("title"), text=lead, tags=words.get("tags"))
            for name in ("published", "language", "location"):
                member.fields[name] = member.fields.get(name) or words.get(name)


def first_date(*spellings: object) -> datetime | None:
    """The first that can be read. A publisher's odd date is no reason to lose its story."""
    for spelling in spellings:
        with suppress(ValueError):
            if isinstance(spelling, str | int | datetime) and (moment := parse_date(spelling)):
                return moment
    return None


def dated(*spellings: object, language: str | None = None) -> Fields:
    """`published`, from the first that can be read. If none can, a `date_notice` says why."""
    notice = None
    for spelling in (s for s in spellings if s and isinstance(s, str | int | datetime)):
        try:
            if moment := parse_date(spelling, language):
                return {"published": moment}
        except ValueError as error:
            notice = notice or error
    # An unknown zone leaves a date less than a day off, where none would make old news new.
    moment = notice.likeliest if isinstance(notice, UnknownZoneError) else None
    outcome = f"its time is taken as {moment:%H:%M} UTC" if moment else "it is taken as undated"
    return {"published": moment, "date_notice": notice and f"{outcome}, since {notice}"}


def as_text(value: object) -> str:
    """A JSON scalar as text. Anything else counts as absent."""
    return str(value).strip() if type(value) in (str, int) else ""


def as_object(value: object) -> Fields:
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def as_objects(value: object) -> list[Fields]:
    return [member for member in as_list(value) if isinstance(member, dict)]
