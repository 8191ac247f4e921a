"""`verifier demo`: the main job on a fictional week of news."""

import shlex
import shutil
import sys
from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from verifier.commands.display.terminal import console
from verifier.commands.options import ModelFolder, Panel
from verifier.commands.top import print_front_page

SAMPLE = Path(__file__).parent / "sample.jsonl"
SAMPLE_IN_OTHER_LANGUAGES = SAMPLE.with_name("sample-languages.jsonl")
SAMPLE_PICTURES = SAMPLE.with_name("sample-pictures")

app = Typer()


@app.command(rich_help_panel=Panel.JUDGE)
def demo(
    db: Annotated[str, Option(help="Where to keep the demo's store.")] = "demo.db",
    models: ModelFolder = None,
) -> None:
    """Run a fictional sample, and show its front page and three breakdowns."""
    from verifier.api import Verifier
    from verifier.commands.display.waterfall import waterfall
    from verifier.readers import Record, read_inputs

    records = read_inputs([str(SAMPLE), str(SAMPLE_IN_OTHER_LANGUAGES)])
    items = {r.item.id: r.item for r in records if isinstance(r, Record)}
    screen = console()
    with Verifier(db, models=models, pixels=False) as verifier:
        verifier.add(items.values())
        verifier.run(SAMPLE_PICTURES)
        screen.print(
            f"\n{len(items)} fictional items. No person, outlet or event in them is real.\n"
        )
        screen.print("The week's front page:\n")
        print_front_page(verifier.top(hours=7 * 24))
        screen.print()
        screen.print(
            "Why this photo is attached:\n",
            waterfall(verifier.explain("fire-leeds-1", "fire-leeds-photo")),
        )
        screen.print(
            "Why two look-alike fires stay apart:\n",
            waterfall(verifier.explain("fire-bristol-1", "fire-leeds-1")),
        )
        screen.print(
            "Why a German and a Spanish report are one story:\n",
            waterfall(verifier.explain("ferry-bergen-es", "ferry-bergen-de")),
        )
    screen.print(
        "To open it in the editors' console, run this and visit http://127.0.0.1:8000/?hours=168\n\n"
        f"    {_command()} serve --db {shlex.quote(db)}",
        soft_wrap=True,
    )


def _command() -> str:
    """As it must be typed here: after `make demo`, no `verifier` is on the PATH."""
    if shutil.which("verifier"):
        return "verifier"
    is_script = Path(sys.argv[0]).stem == "verifier"
    return shlex.join([sys.argv[0]] if is_script else [sys.executable, "-m", "verifier"])
