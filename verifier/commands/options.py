"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from verifier.display.terminal import Format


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
Db = Annotated[
    str | None, Option(help="A SQLite file or a postgresql:// URL.", show_default="verifier.db")
]
WeightsFile = Annotated[Path | None, Option(help="Weights to use instead of the shipped ones.")]
TaxonomyFile = Annotated[Path | None, Option(help="A taxonomy to use instead of the shipped one.")]
ModelFolder = Annotated[Path | None, Option(help="The folder that holds the models.")]
IndexSize = Annotated[
    int | None, Option(help="How many recent items are searched.", show_default="50000")
]
OutputFormat = Annotated[Format, Option("--format", help="json gives JSON Lines.")]
