"""Drafts, which may lack an id, be marked as drafts, or be bare text."""

import json
from collections.abc import Mapping
from contextlib import suppress

from verifier.errors import VerifierError
from verifier.model.item import Item
from verifier.readers.fields import parse_item
from verifier.readers.formats import UNKNOWN_FORMAT, read_message
from verifier.readers.outcome import ItemError, Record, Refusal

_LONGEST_HEADLINE = 250


def drafts_in(content: bytes, origin: str, most: int) -> list[Item]:
    """Raises for any that cannot be read."""
    with suppress(ValueError, RecursionError, ItemError):
        if isinstance(fields := json.loads(content), dict) and "id" not in fields:
            return [as_draft(fields)]
    outcomes = read_message(content, origin)
    if outcomes == [Refusal(origin, UNKNOWN_FORMAT)]:
        return [as_draft(content.decode("utf-8-sig", "replace"))]
    for refusal in (outcome for outcome in outcomes if isinstance(outcome, Refusal)):
        raise VerifierError(f"{refusal.origin}: {refusal.cause}")
    drafts = [each.item for each in outcomes if isinstance(each, Record) and not each.inside]
    if not 1 <= len(drafts) <= most:
        raise VerifierError(f"{origin} must hold from 1 to {most:,} drafts.")
    return drafts


def as_draft(given: Item | Mapping[str, object] | str) -> Item:
    """Of bare text, a short first line is the headline."""
    if isinstance(given, str):
        first, _, rest = given.strip().partition("\n")
        given = (
            {"title": first, "text": rest} if len(first) <= _LONGEST_HEADLINE else {"text": given}
        )
    return given if isinstance(given, Item) else parse_item({"id": "draft", **given})
