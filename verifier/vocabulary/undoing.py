"""Undoes one change to the knowledge or to a group, and keeps what was changed after it."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from msgspec.structs import replace

from verifier.analysis.knowledge.known_names import KnownName, KnownNames, name_words
from verifier.analysis.knowledge.taxonomy import Subject, Taxonomy
from verifier.errors import AlreadyDoneError, VerifierError
from verifier.store import Session
from verifier.store.amendments import Amendment, Amendments
from verifier.store.groups import Groups
from verifier.store.proposals import Proposals
from verifier.store.versions import Asset
from verifier.vocabulary.names.accepted import stored_names
from verifier.vocabulary.taxonomy.edits import stored_taxonomy

Key = TypeVar("Key")
Value = TypeVar("Value")

_BUILT_UPON = "A later change builds on this one. Undo that first; Activity lists it."


def undo_amendment(session: Session, editor: str, number: int) -> None:
    """Under the write lock."""
    amendments = session.of(Amendments)
    undone = amendments.get([number]).get(number)
    if not (undone and undone.can_be_undone):
        error = AlreadyDoneError if undone and undone.is_undone else VerifierError
        raise error(f"No change {number} can be undone.")
    if undone.asset:
        _revert(session, editor, undone.asset, undone)
    if undone.proposal:
        session.of(Proposals).reopen(undone.proposal)
    if undone.group and undone.added:
        session.of(Groups).remove(undone.group, undone.added)
    elif undone.group:
        session.of(Groups).add(undone.group, undone.removed)
    amendments.save(replace(undone, is_undone=True))
    amendments.record(Amendment(editor, "", undoes=number))


def _revert(session: Session, editor: str, asset: Asset, undone: Amendment) -> None:
    active, restored = session.versions.active().get(asset), undone.before
    if active not in (undone.before, undone.after):
        content = _without(session, asset, undone.before, undone.after, active)
        restored = session.versions.add(asset, content, editor, f"Undid: {undone.summary}")
    if restored != active:
        session.versions.activate(asset, restored, editor, is_rollback=restored == undone.before)


def _without(session: Session, asset: Asset, *numbers: int | None) -> bytes:
    """The third version, less the step from the first to the second."""
    if asset is Asset.NAMES:
        lists = (stored_names(session, number).names for number in numbers)
        by_words = ({name_words(known.name): known for known in names} for names in lists)
        return KnownNames(list(_reverted(_name_without, *by_words).values())).to_bytes()
    if asset is not Asset.TAXONOMY:
        raise VerifierError(_BUILT_UPON)
    nodes = _reverted(_node_without, *(stored_taxonomy(session, n).nodes for n in numbers))
    try:
        return Taxonomy(nodes).as_toml().encode()
    except ValueError:
        raise VerifierError(_BUILT_UPON) from None


def _reverted(
    blend: Callable[[Value, Value, Value], Value], *versions: Mapping[Key, Value]
) -> dict[Key, Value]:
    """`blend` settles an entry that has changed again since."""
    before, after, now = versions
    entries = {}
    for key in {**now, **before, **after}:
        old, new, entry = before.get(key), after.get(key), now.get(key)
        if entry == new:
            entry = old
        elif old not in (new, entry):
            if old is None or new is None or entry is None:
                raise VerifierError(_BUILT_UPON)
            entry = blend(old, new, entry)
        if entry is not None:
            entries[key] = entry
    return entries


def _name_without(old: KnownName, new: KnownName, now: KnownName) -> KnownName:
    return replace(now, aliases=_words_without(old.aliases, new.aliases, now.aliases))


def _node_without(old: Subject, new: Subject, now: Subject) -> Subject:
    restored = {name: was for name, was in old if getattr(now, name) == getattr(new, name)}
    restored["terms"] = _words_without(old.terms, new.terms, now.terms)
    restored["removed"] = _words_without(old.removed, new.removed, now.removed)
    return now.model_copy(update=restored)


def _words_without(*versions: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(_reverted(max, *(dict.fromkeys(words, True) for words in versions)))
