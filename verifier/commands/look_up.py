"""`verifier explain`, `related` and `stories`: what the store holds."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from verifier.commands.display.branches import print_branches
from verifier.commands.display.terminal import Format, console, note, print_json, print_rows
from verifier.commands.options import (
    Db,
    Kinds,
    ModelFolder,
    OutputFormat,
    Panel,
    TaxonomyFile,
    WeightsFile,
)
from verifier.errors import VerifierError

if TYPE_CHECKING:
    from verifier.model.item import Item

_LONGEST_LABEL = 80
_MOST_IN_A_TABLE = 10_000

app = Typer()


@app.command(rich_help_panel=Panel.LOOK_UP)
def explain(
    seed: str,
    candidate: str,
    signals: Annotated[bool, Option("--signals", help="Open each rule to its signals.")] = False,
    db: Db = None,
    output: OutputFormat = Format.TABLE,
    weights: WeightsFile = None,
    taxonomy: TaxonomyFile = None,
    models: ModelFolder = None,
) -> None:
    """Show the decision in force on a pair, then its history, newest first."""
    from msgspec.structs import asdict

    from verifier.commands.display.waterfall import waterfall
    from verifier.model.decision import pair_id
    from verifier.scoring.summary import naming_reports
    from verifier.serving.items import live_items, shown
    from verifier.serving.opening import open_store
    from verifier.settings import Settings

    if seed == candidate:
        raise VerifierError("Name two different items.")
    settings = Settings.load(db=db, weights=weights, taxonomy=taxonomy, models=models)
    with open_store(settings.db, create=False) as store:
        with store.reading() as session:
            decisions = session.decisions.history(pair_id(seed, candidate))[::-1]
            for item_id in () if decisions else (seed, candidate):
                shown(session, item_id)
        if not decisions:
            from verifier.engine import Engine
            from verifier.ingest import Ingest

            note("This pair was never judged. This decision is fresh, and is not stored.")
            decisions = [
                Ingest(store, Engine.load(settings), settings.index_size).judge(seed, candidate)
            ]
        with store.reading() as session:
            reports = live_items(session, decisions[0].reports)
    decisions[0] = naming_reports(decisions[0], reports)

    if output is Format.JSON:
        print_json(decisions)
    elif output is Format.TSV:
        print_rows(
            ["rule", "signal", "value", "score", "reason"],
            map(asdict, decisions[0].breakdown),
            output,
        )
    else:
        console().print(waterfall(decisions[0], signals=signals))
        if len(decisions) > 1:
            print_rows(
                ["seq", "decision", "score", "gate", "chain"],
                map(asdict, decisions),
                output,
                "History",
            )


@app.command(rich_help_panel=Panel.LOOK_UP)
def related(
    item_id: Annotated[str, Argument(metavar="ID")],
    language: Annotated[str | None, Option(help="Only items in this language, such as fr.")] = None,
    kind: Kinds = None,
    source: Annotated[list[str] | None, Option(help="Only this source; may be repeated.")] = None,
    not_source: Annotated[list[str] | None, Option(help="Not this source.")] = None,
    days: Annotated[
        float | None, Option(min=0, help="At most so far from the item's date.")
    ] = None,
    min_score: Annotated[float | None, Option(help="Only links that score this or more.")] = None,
    limit: Annotated[int | None, Option(min=1)] = None,
    db: Db = None,
    output: OutputFormat = Format.TABLE,
) -> None:
    """List what belongs with an item now, best first, copies collapsed."""
    from verifier.model.item import kinds_named
    from verifier.serving.box import Wanted, related_box, related_decisions
    from verifier.serving.items import live_items, shown
    from verifier.serving.opening import open_store
    from verifier.settings import Settings

    wanted = Wanted(kinds_named(kind), language, source or (), not_source or (), days, min_score)
    with open_store(Settings.load(db=db).db, create=False) as store, store.reading() as session:
        if output is Format.JSON:
            print_json(related_decisions(session, item_id, wanted, limit))
            return
        box = related_box(session, shown(session, item_id), wanted, limit)
        items = live_items(session, (entry.id for entry in box))
    rows = (
        {"id": item.id, "kind": item.kind, "score": entry.score, "title": label(item)}
        for entry in box
        if (item := items.get(entry.id))
    )
    print_rows(["id", "kind", "score", "title"], rows, output)


@app.command(rich_help_panel=Panel.LOOK_UP)
def stories(
    story: Annotated[str | None, Argument(metavar="[ID]", help="A story's id.")] = None,
    db: Db = None,
    output: OutputFormat = Format.TABLE,
) -> None:
    """List each article's story, or show what one story's reports share and how they branch."""
    from verifier.model.events import story_age
    from verifier.serving.opening import open_store
    from verifier.settings import Settings

    with open_store(Settings.load(db=db).db, create=False) as store, store.reading() as session:
        if story is not None:
            from verifier.retrieval.search.branches import story_branches

            top, reports = story_branches(session, story)
            print_branches(top, {key: label(item) for key, item in reports.items()}, output)
            return
        rows = [{"id": item, "story": story} for item, story in session.stories.membership()]
        if output is Format.TABLE and len(rows) > _MOST_IN_A_TABLE:
            note(f"The latest {_MOST_IN_A_TABLE:,} of {len(rows):,}; --format tsv lists all.")
            rows = rows[-_MOST_IN_A_TABLE:]
        threads = session.threads.served(row["story"] for row in rows)
        rows = [row | {"thread": threads[row["story"]]} for row in rows]
        if output is not Format.TABLE:
            print_rows(["id", "story", "thread"], rows, output)
            return
        items = session.documents.items(row["id"] for row in rows)
    rows.sort(key=lambda row: story_age(row["story"]))
    print_rows(
        ["story", "thread", "id", "title"],
        (row | {"title": label(items[row["id"]])} for row in rows),
        output,
    )


def label(item: "Item") -> str:
    text = " ".join((item.title or item.text[: 2 * _LONGEST_LABEL] or ", ".join(item.tags)).split())
    return text if len(text) <= _LONGEST_LABEL else f"{text[: _LONGEST_LABEL - 1]}…"
