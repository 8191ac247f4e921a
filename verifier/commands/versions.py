"""`verifier versions`: the weights and the learned knowledge that a store keeps."""

import getpass
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from verifier.commands.display import terminal
from verifier.commands.display.terminal import Format
from verifier.commands.options import Db, OutputFormat, Panel
from verifier.errors import VerifierError

if TYPE_CHECKING:
    from verifier.store import Session
    from verifier.store.versions import Asset

_ASSETS = "weights, taxonomy, names, senses or term_map"

AssetName = Annotated[str, Argument(metavar="ASSET", help=f"One of {_ASSETS}.")]
VersionName = Annotated[str, Argument(metavar="VERSION", help="Such as v3, or shipped.")]
Author = Annotated[str | None, Option(help="Who to record.", show_default="your login name")]

app = Typer()
versions = Typer(no_args_is_help=True, help="List, add, activate and roll back versions.")
app.add_typer(versions, name="versions", rich_help_panel=Panel.OPERATE)


@versions.command("list")
def list_versions(
    asset: Annotated[str | None, Argument(metavar="[ASSET]", help=f"One of {_ASSETS}.")] = None,
    db: Db = None,
    output: OutputFormat = Format.TABLE,
) -> None:
    """Show every version, and which are in force."""
    from verifier.store.versions import Asset

    rows: list[dict[str, object]] = []
    with _session(db, writes=False) as session:
        for one in [_asset(asset)] if asset else Asset:
            history = session.versions.history(one)
            is_shipped = not any(version.is_active for version in history)
            rows.append({"asset": one, "version": "shipped", "in_force": is_shipped})
            rows += (
                {
                    "asset": one,
                    "version": f"v{version.number}",
                    "in_force": version.is_active,
                    "added": datetime.fromtimestamp(int(version.at), UTC).isoformat(),
                    "author": version.author,
                    "note": version.note,
                }
                for version in history
            )
    if output is Format.TABLE:
        rows = [row | {"in_force": "yes" if row["in_force"] else ""} for row in rows]
    terminal.print_rows(["asset", "version", "in_force", "added", "author", "note"], rows, output)


@versions.command()
def add(
    asset: AssetName,
    file: Path,
    note: Annotated[str | None, Option(help="Why.", show_default="the file's name")] = None,
    activate: Annotated[bool, Option("--activate", help="Also put it in force.")] = False,
    author: Author = None,
    db: Db = None,
) -> None:
    """Check a file, keep it as a new version, and print the version's name."""
    from verifier.audit import versions as stored

    which, author = _asset(asset), author_or_login(author)
    content = stored.checked(which, file.read_bytes())
    with _session(db) as session:
        number = session.versions.add(which, content, author, note or file.name)
        if activate:
            stored.activate(session, which, number, author)
    print(f"v{number}")
    if activate:
        _announce(which, number)


@versions.command()
def activate(asset: AssetName, version: VersionName, author: Author = None, db: Db = None) -> None:
    """Put a version in force. Workers and consoles take it up with their next batch."""
    from verifier.audit import versions as stored

    which, number = _asset(asset), stored.number_of(version)
    with _session(db) as session:
        stored.activate(session, which, number, author_or_login(author))
    _announce(which, number)


@versions.command()
def rollback(asset: AssetName = "weights", author: Author = None, db: Db = None) -> None:
    """Go back to the version that was in force before; again, to the one before that."""
    from verifier.audit.versions import roll_back

    with _session(db) as session:
        number = roll_back(session, _asset(asset), author_or_login(author))
    _announce(_asset(asset), number)


@versions.command()
def export(
    asset: AssetName,
    version: VersionName,
    out: Annotated[Path | None, Option(help="Write here, not to standard output.")] = None,
    db: Db = None,
) -> None:
    """Write a version out as the file that `add` takes."""
    from verifier.audit.versions import content_of, number_of

    with _session(db, writes=False) as session:
        content = content_of(session, _asset(asset), number_of(version))
    if out:
        out.write_bytes(content)
    else:
        sys.stdout.buffer.write(content)


def author_or_login(author: str | None) -> str:
    try:
        return author or getpass.getuser()
    except (KeyError, OSError):
        return "operator"


@contextmanager
def _session(db: str | None, *, writes: bool = True) -> Iterator["Session"]:
    from verifier.serving.opening import open_store
    from verifier.settings import Settings

    with (
        open_store(Settings.load(db=db).db, create=False) as store,
        store.writing() if writes else store.reading() as session,
    ):
        yield session


def _asset(name: str) -> "Asset":
    from verifier.store.versions import Asset

    if name not in list(Asset):
        raise VerifierError(f"The asset must be one of {', '.join(Asset)}, not {name!r}.")
    return Asset(name)


def _announce(asset: "Asset", number: int | None) -> None:
    from verifier.audit.versions import name_of

    terminal.note(f"In force now: {asset} {name_of(number)}.")
    if asset == "weights":
        terminal.note(
            "Stored decisions stay as they are; `verifier replay` shows which would flip."
        )
