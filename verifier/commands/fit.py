"""`verifier fit` and `evaluate`: weights from labelled pairs, and measured on them."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option, Typer

from verifier.commands.display.terminal import (
    SOME_REFUSED,
    Format,
    Refusals,
    note,
    print_rows,
    progress,
)
from verifier.commands.options import ModelFolder, OutputFormat, Panel, TaxonomyFile, WeightsFile
from verifier.commands.report import WindowDays
from verifier.errors import VerifierError

if TYPE_CHECKING:
    from verifier.engine import Engine
    from verifier.scoring.weights import Weights
    from verifier.training.measurements import Measurements

Sets = Annotated[
    list[Path], Argument(metavar="SET...", help="Folders that hold items.jsonl and pairs.tsv.")
]

app = Typer()


@app.command(rich_help_panel=Panel.TUNE)
def fit(
    sets: Annotated[
        list[Path] | None,
        Argument(metavar="[SET]...", help="Folders that hold items.jsonl and pairs.tsv."),
    ] = None,
    db: Annotated[
        str | None, Option(help="Learn from this store's verdicts and audits, not from sets.")
    ] = None,
    max_fp: Annotated[
        float | None,
        Option(
            metavar="RATE",
            min=0.001,
            max=0.999,
            help="Pick thresholds that keep the false-positive rate under this, 95% surely.",
        ),
    ] = None,
    weights: Annotated[
        Path | None, Option(help="With --db: start from these weights, not the shipped ones.")
    ] = None,
    out: Annotated[
        Path | None, Option(help="Write the weights here, not to standard output.")
    ] = None,
    days: WindowDays = None,
    taxonomy: TaxonomyFile = None,
    models: ModelFolder = None,
) -> None:
    """Make a weights file from labelled sets, or from what editors have said."""
    if out and not out.parent.is_dir():
        raise VerifierError(f"Cannot write {out}: its folder does not exist.")
    if sets and (db or max_fp or weights or days):
        raise VerifierError("--db, --max-fp, --weights and --days do not go with labelled sets.")
    if sets:
        _fit_sets(sets, out, taxonomy, models)
    else:
        _fit_store(db, max_fp, weights, out, days)


def _fit_sets(
    sets: list[Path], out: Path | None, taxonomy: Path | None, models: Path | None
) -> None:
    from verifier.engine import Engine
    from verifier.scoring.registry import signals_of
    from verifier.settings import Settings
    from verifier.training import fit as fitting

    refusals = Refusals()
    engine = Engine.load(Settings.load(taxonomy=taxonomy, models=models))
    tables = measure_sets(sets, engine, refusals, to_fit=True)
    _write(fitting.fit(tables, signals_of(engine.chain.rules)), out)
    note(f"Fitted on {sum(len(table) for table in tables if not table.is_abridged)} pairs.")
    refusals.exit()


def _fit_store(
    db: str | None, max_fp: float | None, weights: Path | None, out: Path | None, days: float | None
) -> None:
    from verifier.audit.learning import learn, learned_weights
    from verifier.audit.phrasing import describe_lesson
    from verifier.audit.settings import QualitySettings
    from verifier.audit.thresholds import Promise
    from verifier.scoring.weights import SHIPPED, Weights
    from verifier.serving.opening import open_store

    settings = QualitySettings.load(db=db, window_days=days)
    start = Weights.load(weights or SHIPPED)
    with open_store(settings.db, create=False) as store:
        lessons = learn(store, start, settings, max_fp)
    for lesson in lessons:
        note(describe_lesson(lesson, max_fp))
    _write(learned_weights(start, lessons, max_fp), out)
    note(f"See what they would change: verifier replay --weights {out or 'FILE'}")
    if max_fp and not all(isinstance(lesson.promise, Promise) for lesson in lessons):
        raise Exit(SOME_REFUSED)


def _write(weights: "Weights", out: Path | None) -> None:
    if out:
        out.write_text(weights.as_toml(), "utf-8")
    else:
        print(weights.as_toml(), end="")


@app.command(rich_help_panel=Panel.TUNE)
def evaluate(
    sets: Sets,
    output: OutputFormat = Format.TABLE,
    weights: WeightsFile = None,
    taxonomy: TaxonomyFile = None,
    models: ModelFolder = None,
) -> None:
    """Measure weights on labelled pairs: by set and kind, and without each rule."""
    from verifier.engine import Engine
    from verifier.settings import Settings
    from verifier.training.evaluate import figures, mean_figures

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
    by_languages = [
        {
            "set": t.name,
            "kind": t.kind,
            "languages": name,
            "pairs": len(part),
            **asdict(figures(part, used)),
        }
        for t in tables
        for name, rows in t.by_languages.items()
        if not t.by_languages["english"].all() and (part := t.subset(rows)).relevant.any()
    ]
    if by_languages:
        title = "In English, within another language, and across two"
        print_rows(list(by_languages[0]), by_languages, output, title)
    print_rows(list(by_rule[0]), by_rule, output, "Means with one rule's points left out")
    refusals.exit()


def measure_sets(
    folders: list[Path], engine: "Engine", refusals: Refusals, *, to_fit: bool = False
) -> list["Measurements"]:
    from verifier.training.sets import check_layout, measure_set

    check_layout(folders)
    tables: list[Measurements] = []
    for folder in folders:
        with progress(folder.name) as advance:
            tables += measure_set(folder, engine, refusals.add, advance, to_fit=to_fit)
    return tables
