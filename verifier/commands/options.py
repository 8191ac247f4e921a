"""Options that several commands share."""

from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from verifier.commands.display.terminal import Format
from verifier.errors import VerifierError


def check_output(out: Path | None, inputs: Iterable[str | Path]) -> None:
    """Refuse, before any work, a file that is also read or that cannot be made."""
    if out is None:
        return
    for name in inputs:
        if out.resolve().is_relative_to(Path(name).resolve()):
            raise VerifierError(f"--out would overwrite or join the input {name}.")
    if not out.parent.is_dir():
        raise VerifierError(f"Cannot write {out}: its folder does not exist.")


class Panel(StrEnum):
    """The headings of `verifier --help`."""

    JUDGE = "Judge"
    LOOK_UP = "Look up"
    OPERATE = "Operate"
    TUNE = "Measure and tune"
    LEARN = "Learn"


Inputs = Annotated[
    list[str], Argument(metavar="INPUT...", help="Files or folders; - is standard input.")
]
Kinds = Annotated[list[str] | None, Option("--kind", help="Only this kind; may be repeated.")]
Db = Annotated[
    str | None, Option(help="A SQLite file or a postgresql:// URL.", show_default="verifier.db")
]
WeightsFile = Annotated[Path | None, Option(help="Weights to use instead of the shipped ones.")]
TaxonomyFile = Annotated[Path | None, Option(help="A taxonomy to use instead of the shipped one.")]
ModelFolder = Annotated[Path | None, Option(help="The folder that holds the models.")]
IndexSize = Annotated[
    int | None, Option(help="How many recent items are searched.", show_default="200000")
]
OutputFormat = Annotated[Format, Option("--format", help="json gives JSON Lines.")]
