"""`verifier purge`: erases items' text."""

import time
from typing import Annotated

from typer import Argument, Option, Typer

from verifier.commands.display.terminal import Refusals, note
from verifier.commands.options import Db, Panel
from verifier.errors import VerifierError

app = Typer()


@app.command(rich_help_panel=Panel.OPERATE)
def purge(
    ids: Annotated[list[str] | None, Argument(metavar="[ID]...")] = None,
    older_than: Annotated[
        float | None,
        Option(metavar="DAYS", min=0, help="Items last published or changed this long ago."),
    ] = None,
    source: Annotated[str | None, Option(help="Items from this source.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Only list the ids.")] = False,
    db: Db = None,
) -> None:
    """Withdraw items and erase their text, quoted evidence included. This cannot be undone."""
    from verifier.lifecycle import purge as purging
    from verifier.lifecycle.retention import DAY
    from verifier.readers import Refusal
    from verifier.serving.opening import open_store
    from verifier.settings import Settings

    if bool(ids) == (older_than is not None or source is not None):
        raise VerifierError("Name ids, or else give --older-than, --source or both.")
    refusals = Refusals()
    with open_store(Settings.load(db=db).db, create=False) as store:
        with store.reading() as session:
            if ids:
                chosen = list(session.items.get(ids))
                refusals.add(
                    *(Refusal(key, "no item has this id") for key in ids if key not in chosen)
                )
            else:
                before = None if older_than is None else time.time() - older_than * DAY
                chosen = session.items.with_text(source=source, before=before)
            if dry_run:
                print(*sorted(purging.purged_with(session, set(chosen))), sep="\n")
        if not dry_run:
            note(f"{purging.purge(store, chosen, for_age=older_than is not None)} items purged.")
    refusals.exit()
