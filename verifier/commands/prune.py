"""`verifier prune`: deletes old FAILED decisions."""

from typing import Annotated

from typer import Option, Typer

from verifier.commands.display.terminal import note
from verifier.commands.options import Db, Panel

app = Typer()


@app.command(rich_help_panel=Panel.OPERATE)
def prune(
    older_than: Annotated[
        float, Option(metavar="DAYS", min=0, help="Pairs last decided more than this long ago.")
    ],
    dry_run: Annotated[bool, Option("--dry-run", help="Only count them.")] = False,
    db: Db = None,
) -> None:
    """Delete old FAILED decisions, except where a pair once passed or an editor judged it."""
    from verifier.lifecycle import retention
    from verifier.serving.opening import open_store
    from verifier.settings import Settings

    with open_store(Settings.load(db=db).db, create=False) as store:
        count = retention.prune(store, older_than, dry_run=dry_run)
    note(f"{count} decisions {'would be pruned' if dry_run else 'pruned'}.")
