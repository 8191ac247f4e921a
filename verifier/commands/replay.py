"""`verifier replay`: what other weights make of the stored pairs."""

import time
from collections import Counter
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from verifier.commands.display.terminal import Format, note, print_json, print_rows, progress
from verifier.commands.options import Db, IndexSize, ModelFolder, OutputFormat, Panel
from verifier.commands.versions import Author, author_or_login

if TYPE_CHECKING:
    from verifier.audit.settings import QualitySettings
    from verifier.scoring.weights import Weights
    from verifier.store import Store

_FLIPS_SHOWN = 20

app = Typer()


@app.command(rich_help_panel=Panel.TUNE)
def replay(
    weights: Annotated[
        Path | None, Option(help="The weights to try.", show_default="those in force")
    ] = None,
    apply: Annotated[
        bool, Option("--apply", help="Activate them, judge again, and publish what changes.")
    ] = False,
    newer_than: Annotated[
        float | None, Option(metavar="DAYS", min=0, help="Only seeds received this recently.")
    ] = None,
    db: Db = None,
    output: OutputFormat = Format.TABLE,
    author: Author = None,
    models: ModelFolder = None,
    index_size: IndexSize = None,
) -> None:
    """Show which stored decisions would flip under other weights. Editors' verdicts stand."""
    from verifier.audit import versions
    from verifier.audit.settings import DAY, QualitySettings
    from verifier.scoring.weights import Weights
    from verifier.serving.opening import open_store

    settings = QualitySettings.load(db=db, models=models, index_size=index_size)
    since = None if newer_than is None else time.time() - newer_than * DAY
    given = Weights.load(weights) if weights else None
    with open_store(settings.db, create=False) as store:
        if not apply:
            with store.reading() as session:
                tried = given or versions.in_force(session, settings)
            _preview(store, tried, since, settings, output)
            return
        if given and weights:
            with store.writing() as session:
                number = versions.put_in_force(
                    session, given, author_or_login(author), weights.name
                )
            note(f"The weights in force are {versions.name_of(number)}.")
            settings = settings.model_copy(update={"weights": None})
        _apply(store, since, settings)


def _preview(
    store: "Store",
    weights: "Weights",
    since: float | None,
    settings: "QualitySettings",
    output: Format,
) -> None:
    from verifier.audit import preview
    from verifier.audit.phrasing import effect_in_figures, effect_in_words

    columns = ["seed", "candidate", "kind", "becomes", "old_score", "new_score"]
    with progress("Seeds") as advance:
        flips = [
            dict(
                zip(
                    columns,
                    (d.seed, d.candidate, d.kind, d.decision, was.score, d.score),
                    strict=True,
                )
            )
            for was, d in preview.flips(store, weights, since, advance)
        ]
    effects = preview.effects(store, weights, settings)
    if output is Format.JSON:
        print_json({"type": "flip"} | flip for flip in flips)
        print_json({"type": "effect"} | effect_in_figures(effect) for effect in effects)
    elif output is Format.TSV:
        print_rows(columns, flips, output)
    else:
        counts = Counter((flip["kind"], flip["becomes"]) for flip in flips)
        summary = [
            {
                "kind": kind,
                "would pass": counts[kind, "PASSED"],
                "would fail": counts[kind, "FAILED"],
            }
            for kind in dict.fromkeys(kind for kind, _ in counts)
        ]
        for title, rows in (
            ("Flips", summary),
            ("The latest flips; --format tsv lists all", flips[-_FLIPS_SHOWN:]),
            ("On audits, less those that made the weights", list(map(effect_in_words, effects))),
        ):
            if rows:
                print_rows(list(rows[0]), rows, output, title)
    unaudited = "" if effects else " With no audits, the effect on the rates is unknown."
    note(f"{len(flips):,} decisions would flip; --apply carries that out.{unaudited}")


def _apply(store: "Store", since: float | None, settings: "QualitySettings") -> None:
    from verifier.audit.replaying import replay_stored
    from verifier.engine import Engine
    from verifier.ingest import Ingest

    with store.reading() as session:
        engine = Engine.load(settings, session)
    ingest = Ingest(store, engine, settings.index_size)
    with progress("Seeds") as advance:
        outcome = replay_stored(lambda: nullcontext(ingest), since, advance)
    note(outcome)
