"""What the newsroom formats share: an item's fields, and the items that came inside it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from verifier.readers.dates import parse_date
from verifier.readers.fields import to_outcome
from verifier.readers.outcome import Outcome, Record, Refusal, Skip

Fields = dict[str, Any]


@dataclass(slots=True)
class Draft:
    origin: str
    fields: Fields
    children: list["Draft"] = field(default_factory=list)
    not_ours: str | None = None  # the reason to skip it


def outcomes(draft: Draft) -> Iterator[Outcome]:
    """The draft's outcome, then those of the items inside it."""
    outcome = _outcome(draft)
    yield outcome
    for child in draft.children:
        if isinstance(outcome, Refusal):
            # It may be under an embargo that could not be read.
            yield Refusal(child.origin, "it came inside an item that was refused")
            continue
        if isinstance(outcome, Record):
            child.fields["parent"] = outcome.item.id
        else:
            # The store never sees this container, so its restrictions travel with the child.
            child.fields["parent"] = draft.fields.get("id")
            _restrict(child.fields, draft.fields)
        yield from outcomes(child)


def _outcome(draft: Draft) -> Outcome:
    fields = draft.fields
    if draft.not_ours:
        return Skip(draft.origin, draft.not_ours)
    if not (_is_withdrawn(fields) or any(map(fields.get, ("title", "text", "tags")))):
        return Skip(draft.origin, "it has no headline, text or keywords to judge it by")
    return to_outcome(fields, draft.origin)


def _is_withdrawn(fields: Fields) -> bool:
    return str(fields.get("status") or "usable").lower() != "usable"


def _restrict(child: Fields, container: Fields) -> None:
    if _is_withdrawn(container):
        child["status"] = container["status"]
    share_embargo(child, container)


def share_embargo(member: Fields, container: Fields) -> None:
    """Hold the member for at least as long as its container."""
    own, shared = member.get("embargoed_until"), container.get("embargoed_until")
    if not own or not shared:
        member["embargoed_until"] = own or shared
    elif own_time := first_date(own):
        shared_time = first_date(shared)
        # An unreadable embargo is passed on too: it refuses the member.
        member["embargoed_until"] = max(own_time, shared_time) if shared_time else shared


def first_date(*spellings: object) -> datetime | None:
    """The first that can be read. A publisher's odd date is no reason to lose its story."""
    for spelling in spellings:
        with suppress(ValueError):
            if isinstance(spelling, str | int | datetime) and (moment := parse_date(spelling)):
                return moment
    return None


def as_text(value: object) -> str:
    """A JSON scalar as text. Anything else counts as absent."""
    return str(value).strip() if type(value) in (str, int) else ""


def as_object(value: object) -> Fields:
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def as_objects(value: object) -> list[Fields]:
    return [member for member in as_list(value) if isinstance(member, dict)]
