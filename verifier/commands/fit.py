"""`verifier fit` and `evaluate`: weights from, and measured on, labelled sets."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from verifier.commands.options import ModelFolder, OutputFormat, Panel, TaxonomyFile, WeightsFile
from verifier.display.terminal import Format, Refusals, note, print_rows, progress
from verifier.errors import VerifierError

if TYPE_CHECKING:
    from verifier.fitting.measurements import Measurements
    from verifier.pipeline.engine import Engine

Sets = Annotated[
    list[Path], Argument(metavar="SET...", help="Folders that hold items.jsonl and pairs.tsv.")
]

app = Typer()


@app.command(rich_help_panel=Panel.TUNE)
def fit(
    sets: Sets,
    out: Annotated[
        Path | None, Option(help="Write the weights here, not to standard output.")
    ] = None,
    taxonomy: TaxonomyFile = None,
    models: ModelFolder = None,
) -> None:
    """Make a weights file from labelled pairs."""
    from verifier.chain.registry import signals_of
    from verifier.fitting import fit as fitting
    from verifier.pipeline.engine import Engine
    from verifier.settings import Settings

    if out and not out.parent.is_dir():
        raise VerifierError(f"Cannot write {out}: its folder does not exist.")
    refusals = Refusals()
    engine = Engine.load(Settings.load(taxonomy=taxonomy, models=models))
    tables = measure_sets(sets, engine, refusals)
    weights = fitting.fit(tables, signals_of(engine.chain.rules)).as_toml()
    if out:
        out.write_text(weights, "utf-8")
    else:
        print(weights, end="")
    note(f"Fitted on {sum(map(len, tables))} pairs.")
    refusals.exit()


@app.command(rich_help_panel=Panel.TUNE)
def evaluate(
    sets: Sets,
    output: OutputFormat = Format.TABLE,
    weights: WeightsFile = None,
    taxonomy: TaxonomyFile = None,
    models: ModelFolder = None,
) -> None:
    """Measure weights on labelled pairs: by set and kind, and without each rule."""
    from verifier.fitting.evaluate import figures, mean_figures
    from verifier.pipeline.engine import Engine
    from verifier.settings import Settings

    refusals = Refusals()
    engine = Engine.load(Settings.load(weights=weights, taxonomy=taxonomy, models=models))
    tables = [table for table in measure_sets(sets, engine, refusals) if table.relevant.any()]
    if not tables:
        raise VerifierError("There is no relevant pair to measure.")
    used = engine.chain.weights
    by_set = [
        {"set": t.name, "kind": t.kind, "pairs": len(t), **asdict(figures(t, used))} for t in tables
    ]
    for kind in [*dict.fromkeys(table.kind for table in tables), "all"]:
        alike = [table for table in tables if kind in (table.kind, "all")]
        if len(alike) > 1 or kind == "all":
            means = asdict(mean_figures(alike, used))
            by_set.append({"set": "mean", "kind": kind, "pairs": sum(map(len, alike)), **means})
    by_rule = [
        {"without": name or "nothing", **asdict(mean_figures(tables, used, name))}
        for name in ("", *(rule.name for rule in engine.chain.rules))
    ]
    print_rows(list(by_set[0]), by_set, output, "By set and kind; ece is the calibration error")
    print_rows(list(by_rule[0]), by_rule, output, "Means with one rule's points left out")
    refusals.exit()


def measure_sets(folders: list[Path], engine: "Engine", refusals: Refusals) -> list["Measurements"]:
    from verifier.fitting.sets import check_layout, measure_set

    check_layout(folders)
    tables: list[Measurements] = []
    for folder in folders:
        with progress(folder.name) as advance:
            tables += measure_set(folder, engine, refusals.add, advance)
    return tables
