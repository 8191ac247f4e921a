"""What learners read: a store's live items, files of items, or plain text."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from xopen import xopen

from verifier.errors import VerifierError
from verifier.model.item import Item, Status
from verifier.model.profile import FIELD_SEPARATOR
from verifier.readers import Record, Refusal, read_inputs
from verifier.readers.lines import (
    TOO_LONG,
    UNDECODABLE,
    is_decoded,
    read_lines,
)
from verifier.store import Store
from verifier.store.items import Route

Refuse = Callable[[Refusal], None]
Progress = Callable[[int, int | None], None]

_MOST_ITEMS = 200_000
_ITEMS_A_QUERY = 500
_LONGEST_TEXT = 60_000


class Text(NamedTuple):
    """`content` has the offsets of `Profile.content`. Plain text has no `item`."""

    item: str
    content: str

    @classmethod
    def of(cls, item: Item) -> "Text":
        return cls(item.id, f"{item.title}{FIELD_SEPARATOR}{item.text}"[:_LONGEST_TEXT])


def stored_texts(store: Store) -> Iterator[Text]:
    """The most recent first, and copies of one text once."""
    with store.reading() as session:
        states = session.items.most_recent(_MOST_ITEMS, (Route.NEWS, Route.ARCHIVE))
    states.sort(key=lambda state: -state.recency)
    ids = list({state.original: state.id for state in states}.values())
    for start in range(0, len(ids), _ITEMS_A_QUERY):
        wanted = ids[start : start + _ITEMS_A_QUERY]
        with store.reading() as session:
            items = session.documents.items(wanted)
        yield from (Text.of(items[item_id]) for item_id in wanted if item_id in items)


def given_texts(inputs: Sequence[str], refuse: Refuse) -> Iterator[Text]:
    """A `.txt` file holds one text a line; anything else is read as items."""
    return chain.from_iterable(
        [
            (Text("", line[:_LONGEST_TEXT]) for line in plain_lines(Path(name), refuse))
            if ".txt" in Path(name).suffixes
            else _usable(read_inputs([name]), refuse)
            for name in inputs
        ]
    )


def plain_lines(path: Path, refuse: Refuse) -> Iterator[str]:
    """The lines of a text file that say something. It may be compressed."""
    try:
        with xopen(path, "rb", threads=0) as stream:
            for line in read_lines(stream, "utf-8-sig"):
                if line.too_long or not is_decoded(line.text) or "\0" in line.text:
                    cause = TOO_LONG if line.too_long else UNDECODABLE
                    refuse(Refusal(f"{path}:{line.number}", f"the line {cause}"))
                elif line.text.strip():
                    yield line.text.strip()
    except (OSError, EOFError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise VerifierError(f"cannot read {path}: {cause.lower()}") from None


def first_words(texts: Iterable[Text], most: int, progress: Progress) -> Iterator[Text]:
    """Whole texts, until there are that many words."""
    words = 0
    for text in texts:
        yield text
        words += len(text.content.split())
        progress(words, None)
        if words >= most:
            return


def _usable(outcomes: Iterable[object], refuse: Refuse) -> Iterator[Text]:
    for outcome in outcomes:
        if isinstance(outcome, Refusal):
            refuse(outcome)
        elif isinstance(outcome, Record) and _is_public(outcome.item):
            yield Text.of(outcome.item)


def _is_public(item: Item) -> bool:
    is_embargoed = item.embargoed_until and item.embargoed_until > datetime.now(UTC)
    has_expired = item.expires and item.expires <= datetime.now(UTC)
    return item.status is Status.USABLE and not (is_embargoed or has_expired)
