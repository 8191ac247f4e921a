"""`verifier demo`: the main job on a fictional week of news."""

import shlex
import shutil
import sys
from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from verifier.commands.display.terminal import console, note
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

    screen = console()
    with Verifier(db, models=models, pixels=False) as verifier:

        def explain(why: str, seed: str, candidate: str) -> None:
            screen.print(f"Why {why}:\n", waterfall(verifier.explain(seed, candidate)))

        verifier.run(SAMPLE)
        verifier.run(SAMPLE_PICTURES)
        screen.print("\nThe front page of a fictional week. No person, outlet or event is real.\n")
        print_front_page(verifier.top(hours=7 * 24))
        screen.print()
        explain("this photo is attached", "fire-leeds-1", "fire-leeds-photo")
        explain("two look-alike fires stay apart", "fire-bristol-1", "fire-leeds-1")
        screen.print(
            "To open it in the editors' console, run this and visit "
            f"http://127.0.0.1:8000/?hours=168\n\n    {_command()} serve --db {shlex.quote(db)}\n",
            soft_wrap=True,
        )
        note("Other languages come last. The first time they download 470 MB; Ctrl+C skips them.")
        verifier.run(SAMPLE_IN_OTHER_LANGUAGES)
        explain("a German and a Spanish report are one story", "ferry-bergen-es", "ferry-bergen-de")


def _command() -> str:
    """As it must be typed here: after `make demo`, no `verifier` is on the PATH."""
    if shutil.which("verifier"):
        return "verifier"
    is_script = Path(sys.argv[0]).stem == "verifier"
    return shlex.join([sys.argv[0]] if is_script else [sys.executable, "-m", "verifier"])
