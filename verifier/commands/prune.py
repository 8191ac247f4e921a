"""`verifier prune`: deletes old FAILED decisions."""

import time
from typing import Annotated

from typer import Option, Typer

from verifier.commands.display.terminal import note
from verifier.commands.options import Db, Panel

_SECONDS_A_DAY = 86_400
_PAIRS_A_TRANSACTION = 500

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
    from verifier.settings import Settings
    from verifier.store import Store
    from verifier.store.pruning import Pruning

    moment, count, page = time.time() - older_than * _SECONDS_A_DAY, 0, [""]
    with Store(Settings.load(db=db).db, create=False) as store:
        while page:
            with store.reading() as session:
                page = session.of(Pruning).failed_before(moment, page[-1], _PAIRS_A_TRANSACTION)
            with store.reading() if dry_run else store.writing() as session:
                pruning = session.of(Pruning)
                pair_of = pruning.dispensable(page, moment)
                if not dry_run:
                    pruning.delete(pair_of.keys(), pair_of.values())
            count += len(pair_of)
    note(f"{count} decisions {'would be pruned' if dry_run else 'pruned'}.")
