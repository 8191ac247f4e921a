"""What the learners' commands share."""

import sys
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from verifier.commands.display.terminal import Refusals, progress
from verifier.errors import VerifierError

if TYPE_CHECKING:
    from verifier.store import Store
    from verifier.vocabulary.texts import Text

LONGEST_TEXT = 50_000

Sources = Annotated[
    list[str] | None,
    Argument(
        metavar="[INPUT]...",
        help="Files of items, or .txt files with one text a line. Without any, the store's items.",
    ),
]
GivenText = Annotated[str, Argument(metavar="TEXT", help="The text, or - for standard input.")]
VersionNumber = Annotated[
    int | None,
    Option("--version", min=1, max=10**9, help="Another version than the active, or else newest."),
]


def named_store(db: str | None, *, create: bool = False) -> "Store":
    from verifier.serving.opening import open_store
    from verifier.settings import Settings

    return open_store(Settings.load(db=db).db, create=create)


def given_text(text: str) -> str:
    if text == "-":
        text = sys.stdin.buffer.read(4 * LONGEST_TEXT + 1).decode(errors="replace")
    if len(text) > LONGEST_TEXT:
        raise VerifierError(f"A text may have at most {LONGEST_TEXT:,} characters.")
    return text.encode(errors="replace").decode()


def read_texts(
    inputs: list[str] | None, db: str | None, most_words: int, refusals: Refusals
) -> list["Text"]:
    from verifier.vocabulary.texts import first_words, given_texts, stored_texts

    with progress("Words read") as advance:
        if inputs:
            return list(first_words(given_texts(inputs, refusals.add), most_words, advance))
        with named_store(db) as store:
            return list(first_words(stored_texts(store), most_words, advance))
