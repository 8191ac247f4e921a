"""`verifier generalize`, `models` and `background`: what the analysis knows and does."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from verifier.commands.display.terminal import Format, Refusals, note, print_rows, printable
from verifier.commands.options import Inputs, ModelFolder, OutputFormat, Panel
from verifier.errors import VerifierError

_LONGEST_GENERALIZED = 5000

app = Typer()


@app.command(rich_help_panel=Panel.LOOK_UP)
def generalize(
    first: Annotated[str, Argument(metavar="TEXT")],
    second: Annotated[str, Argument(metavar="TEXT")],
    thickets: Annotated[bool, Option(help="Also follow arcs from sentence to sentence.")] = True,
    output: OutputFormat = Format.TABLE,
    models: ModelFolder = None,
) -> None:
    """Show the phrases that two sentences or paragraphs share."""
    from verifier.engine import Engine
    from verifier.linguistics import generalization
    from verifier.linguistics.thicket import Thicket, generalize_thickets
    from verifier.model.item import Item
    from verifier.model.mentions import Zone
    from verifier.model.thicket import sorts_in
    from verifier.settings import Settings

    if not all(text.strip() and len(text) <= _LONGEST_GENERALIZED for text in (first, second)):
        raise VerifierError(f"A text must have 1 to {_LONGEST_GENERALIZED} characters.")
    analyzer = Engine.load(Settings.load(models=models)).analyzer

    def read(text: str) -> tuple[generalization.Parse, Thicket]:
        parse, (profile,) = analyzer.parse(text), analyzer.analyze([Item(id="text", title=text)])
        return parse, Thicket(parse, sorts_in(profile, Zone.BODY))

    left, right = read(first), read(second)
    shared = (
        generalize_thickets(*left, *right)
        if thickets
        else generalization.generalize(left[0], right[0])
    )
    rows = [
        {"phrase": generalization.notation([g], first, second), "score": round(g.score, 2)}
        for g in shared
    ]
    if output is Format.TABLE:
        print(*(printable(f"{row['score']:5.2f}  {row['phrase']}") for row in rows), sep="\n")
        print(f"{sum(found.score for found in shared):5.2f}  in all")
    else:
        print_rows(["phrase", "score"], rows, output)


@app.command(rich_help_panel=Panel.OPERATE)
def models(
    models: ModelFolder = None,
    multilingual: Annotated[
        bool, Option("--multilingual", help="Also the one for other languages, 470 MB.")
    ] = False,
    pixels: Annotated[bool, Option("--pixels", help="Also the one for photos, 810 MB.")] = False,
) -> None:
    """Download the models if they are missing, and print their folder."""
    from verifier.analysis.downloads import multilingual_folder, vision_folder
    from verifier.engine import Engine
    from verifier.settings import Settings

    settings = Settings.load(models=models)
    Engine.load(settings)
    if multilingual:
        multilingual_folder(settings.models)
    if pixels:
        vision_folder(settings.models)
    print(settings.models)


@app.command(rich_help_panel=Panel.LEARN)
def background(inputs: Inputs, out: Annotated[Path, Option(help="The file to write.")]) -> None:
    """Count the word statistics that ship with the package, from a large corpus."""
    from verifier.analysis.knowledge.background import Background
    from verifier.readers import read_inputs

    refusals = Refusals()
    counted = Background.count(record.item.text for record in refusals.sift(read_inputs(inputs)))
    counted.save(out)
    note(f"Counted {counted.documents} texts.")
    refusals.exit()
