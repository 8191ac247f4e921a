"""`verifier suggest`: photos, videos and articles for a draft."""

from typing import Annotated

from typer import Argument, Option, Typer

from verifier.commands.display.terminal import Format, note, print_json, print_rows
from verifier.commands.options import Db, Kinds, ModelFolder, OutputFormat, Panel

_MOST_DRAFTS = 100_000

app = Typer()


@app.command(rich_help_panel=Panel.LOOK_UP)
def suggest(
    drafts: Annotated[
        list[str], Argument(metavar="DRAFT...", help="Files of items or of bare text, or -.")
    ],
    kind: Kinds = None,
    limit: Annotated[int, Option(min=1, max=100, help="For each draft.")] = 10,
    archive: Annotated[bool, Option("--archive", help="Add what fits but for its age.")] = False,
    db: Db = None,
    output: OutputFormat = Format.TABLE,
    models: ModelFolder = None,
) -> None:
    """List what would go with items that are not stored, best first. Nothing is kept."""
    from msgspec.structs import asdict
    from xopen import xopen

    from verifier import suggestions
    from verifier.engine import Engine
    from verifier.ingest import Ingest
    from verifier.model.item import kinds_named
    from verifier.readers.unfinished import drafts_in
    from verifier.serving.opening import open_store
    from verifier.settings import Settings

    settings, kinds, items = Settings.load(db=db, models=models), kinds_named(kind), []
    for name in drafts:
        with xopen(name, "rb", threads=0) as file:
            items += drafts_in(file.read(), name, _MOST_DRAFTS)
    with open_store(settings.db, create=False) as store:
        ingest = Ingest(store, Engine.load(settings), settings.index_size)
        found = [s for i in items for s in suggestions.suggest(ingest, i, kinds, limit, archive)]
    if output is Format.JSON:
        print_json(found)
    elif found or output is Format.TSV:
        columns = ["draft", "rank", "fit", "kind", "id", "score", "title", "why"]
        print_rows(columns, map(asdict, found), output)
    else:
        note("Nothing in the store fits." + " Try --archive." * (not archive))
