"""Editors' changes to the saved groups of items. Under the write lock."""

from verifier.errors import AlreadyDoneError
from verifier.serving.items import shown
from verifier.store import Session
from verifier.store.amendments import Amendment, Amendments
from verifier.store.groups import Groups


def save_to_group(session: Session, name: str, item: str, editor: str) -> None:
    groups = session.of(Groups)
    name = groups.spelled(name)
    if shown(session, item).id in groups.members(name):
        raise AlreadyDoneError(f"The group “{name}” has this item.")
    groups.add(name, [item])
    summary = f"added to the group “{name}”"
    session.of(Amendments).record(Amendment(editor, summary, group=name, added=(item,)))


def remove_from_group(session: Session, name: str, item: str | None, editor: str) -> None:
    """Without an item, the whole group goes."""
    if not (removed := session.of(Groups).remove(name, [item] if item else [])):
        raise AlreadyDoneError(f"There is nothing to remove from the group “{name}”.")
    summary = f"{'removed from' if item else 'deleted'} the group “{name}”"
    session.of(Amendments).record(Amendment(editor, summary, group=name, removed=removed))
