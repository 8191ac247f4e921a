"""The log as programs read it, by the API or by webhook."""

from collections.abc import Iterable

from msgspec.structs import asdict

from verifier.model.decision import Decision
from verifier.model.events import Change, Event, ItemChange
from verifier.store import Session


class DecisionEvent(Decision, frozen=True, tag="decision"):
    """A decision, as an entry of the log."""


def tagged(events: Iterable[Event]) -> list[Change | DecisionEvent]:
    return [DecisionEvent(**asdict(e)) if isinstance(e, Decision) else e for e in events]


def public_page(
    session: Session, after: int, limit: int, *, with_quiet: bool = True
) -> tuple[list[Change | DecisionEvent], int]:
    """The entries, and where the next page starts. An item that was never live is not named."""
    entries, end = session.log.page(after, limit, with_quiet=with_quiet)
    changed = session.items.get(e.item for e in entries if isinstance(e, ItemChange))
    secret = {key for key, item in changed.items() if item.arrival is None}
    return tagged(e for e in entries if not (isinstance(e, ItemChange) and e.item in secret)), end
