"""`verifier report`: how often decisions are wrong, by the audits."""

from typing import Annotated

from typer import Option, Typer

from verifier.commands.display.terminal import Format, note, print_json, print_rows
from verifier.commands.options import Db, OutputFormat, Panel

WindowDays = Annotated[
    float | None, Option("--days", help="How many days of audits count.", show_default="30")
]

_MOST_BLAMED = 5

app = Typer()


@app.command(rich_help_panel=Panel.TUNE)
def report(
    db: Db = None,
    days: WindowDays = None,
    all_weights: Annotated[
        bool, Option("--all-weights", help="Include decisions by weights no longer in force.")
    ] = False,
    output: OutputFormat = Format.TABLE,
) -> None:
    """Estimate the false-positive and miss rates from audits, and what other thresholds give."""
    from dataclasses import asdict

    from verifier.audit import phrasing
    from verifier.audit import report as reporting
    from verifier.audit.blame import Blame
    from verifier.audit.dial import dial
    from verifier.audit.settings import QualitySettings
    from verifier.serving.opening import open_store

    settings = QualitySettings.load(db=db, window_days=days)
    with open_store(settings.db, create=False) as store:
        found = reporting.report(store, settings)
        parts = [(part, part.estimates(all_weights=all_weights)) for part in found.kinds]
        with store.reading() as session:
            dials = {part.kind: dial(session, part.kind, settings) for part in found.kinds}
            blames = {
                (part.kind, outcome): Blame.of(session, sample.audits)
                for part, estimates in parts
                for outcome, sample in (("PASSED", estimates.passes), ("FAILED", estimates.fails))
            }
    if not parts:
        note(f"No decision was made in the last {settings.window_days:g} days.")
        return
    if found.awaiting_replay:
        note(phrasing.awaiting_in_words(found.awaiting_replay))
    if not any(estimates.passes.audits for _, estimates in parts):
        note("No pass has been audited, so the rates are unknown. `verifier serve` has /audit.")

    def blamed(
        table: str, kind: str | None = None, limit: int | None = None
    ) -> list[dict[str, object]]:
        return [
            {"kind": of_kind, "outcome": outcome, **asdict(row)}
            for (of_kind, outcome), blame in blames.items()
            if kind in (None, of_kind)
            for row in getattr(blame, table)[:limit]
        ]

    scope = "all" if all_weights else found.weights
    figures = [{"weights": scope} | phrasing.kind_in_figures(*part) for part in parts]
    if output is Format.JSON:
        print_json(
            row
            | {table: blamed(table, str(row["kind"])) for table in ("rules", "sources")}
            | {
                "languages": {
                    k: phrasing.rates_in_figures(v) for k, v in estimates.by_language.items()
                },
                "thresholds": list(map(phrasing.point_in_figures, dials[part.kind])),
            }
            for row, (part, estimates) in zip(figures, parts, strict=True)
        )
    elif output is Format.TSV:
        print_rows(list(figures[0]), figures, output)
    else:
        by_language = [
            {
                "kind": part.kind,
                "language": phrasing.languages_in_words(language),
                **phrasing.rates_in_words(rates),
            }
            for part, estimates in parts
            for language, rates in estimates.by_language.items()
        ]
        heading = f"Last {settings.window_days:g} days, {scope} weights; 95% intervals"
        for title, rows in (
            (heading, [phrasing.kind_in_words(*part) for part in parts]),
            ("By language", by_language),
            *(
                (f"Thresholds for the kind {kind}", list(map(phrasing.point_in_words, points)))
                for kind, points in dials.items()
            ),
            ("Rules that pushed wrong decisions hardest", blamed("rules", limit=_MOST_BLAMED)),
            ("Sources of wrong decisions", blamed("sources", limit=_MOST_BLAMED)),
        ):
            if rows:
                print_rows(list(rows[0]), rows, output, title)
