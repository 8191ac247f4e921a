"""Drafts, which may lack an id, be marked as drafts, or be bare text."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress

from verifier.errors import VerifierError
from verifier.model.item import Item
from verifier.readers.fields import parse_item
from verifier.readers.formats import UNKNOWN_FORMAT, read_message
from verifier.readers.markup import plain_text
from verifier.readers.outcome import ItemError, Record, Refusal

_LONGEST_HEADLINE = 250
# A piece of HTML as an editor gives it, or a label such as [DRAFT], which opens no JSON.
_PROSE = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:<(?:h[1-3]|p|div|article|section|figure|!-- wp:\w+)[\s>]|\[[A-Za-z])"
)


def drafts_in(content: bytes, origin: str, most: int) -> list[Item]:
    """Raises for any that cannot be read."""
    with suppress(ValueError, RecursionError, ItemError):
        given = json.loads(content)
        if isinstance(given, dict) and "id" not in given:
            return [as_draft(given)]
        if isinstance(given, list) and 0 < len(given) <= most and all(map(_lacks_an_id, given)):
            return [as_draft(each | {"id": f"draft-{n}"}) for n, each in enumerate(given, 1)]
    bare = [Refusal(origin, UNKNOWN_FORMAT)]
    if _PROSE.match(content) or (outcomes := read_message(content, origin)) == bare:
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
        with suppress(ValueError):  # `parse_item` names the cause.
            given = plain_text(given)
        first, _, rest = given.partition("\n")
        given = (
            {"title": first, "text": rest} if len(first) <= _LONGEST_HEADLINE else {"text": given}
        )
    return given if isinstance(given, Item) else parse_item({"id": "draft", **given})


def _lacks_an_id(value: object) -> bool:
    return isinstance(value, dict) and "id" not in value
