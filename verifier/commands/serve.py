"""`verifier serve` and `verifier key`: the console, the API, and who may use them."""

import json
import secrets
import signal
from contextlib import suppress
from typing import Annotated

from typer import Argument, Option, Typer

from verifier.commands.display.terminal import note
from verifier.commands.options import Db, IndexSize, ModelFolder, Panel, TaxonomyFile, WeightsFile
from verifier.errors import VerifierError

app = Typer()


@app.command(rich_help_panel=Panel.OPERATE)
def serve(
    feeds: Annotated[
        list[str] | None,
        Argument(metavar="[FEED]...", help="Feeds' addresses, files of them, or folders to watch."),
    ] = None,
    interval: Annotated[float, Option(min=1, help="Seconds between polls of a feed.")] = 300,
    db: Db = None,
    host: Annotated[
        str | None, Option(help="Any but loopback needs accounts.", show_default="127.0.0.1")
    ] = None,
    port: Annotated[int | None, Option(help="0 takes any free one.", show_default="8000")] = None,
    allowed_host: Annotated[
        list[str] | None, Option(help="A host name under which the console is reached.")
    ] = None,
    weights: WeightsFile = None,
    taxonomy: TaxonomyFile = None,
    models: ModelFolder = None,
    index_size: IndexSize = None,
) -> None:
    """Serve the front page and the editors' console, the HTTP API under /api, and /metrics."""
    from verifier.console.feeds import feed_addresses
    from verifier.console.server import Server
    from verifier.console.services import Services
    from verifier.console.settings import ConsoleSettings
    from verifier.serving.opening import open_store

    settings = ConsoleSettings.load(
        db=db,
        host=host,
        port=port,
        allowed_hosts=allowed_host or None,
        weights=weights,
        taxonomy=taxonomy,
        models=models,
        index_size=index_size,
    )
    settings.check_exposure()
    addresses = feed_addresses(feeds or [])
    with open_store(settings.db) as store:
        server = Server(Services(settings, store), addresses, interval)
        note(f"Serving {store.name} at {server.url} (Ctrl+C stops it)")
        # Uvicorn finishes the requests at hand, and then raises the signal again.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            server.serve_until_stopped()


@app.command(rich_help_panel=Panel.OPERATE)
def key(
    name: Annotated[str, Argument(help="The person or program; actions are recorded under it.")],
    right: Annotated[list[str], Option(help="reader, editor, ops or sender; may be repeated.")],
) -> None:
    """Make a key for the console and the API, and print its account for verifier.toml."""
    from verifier.console.settings import ConsoleSettings, Right, digest

    if unknown := set(right) - set(Right):
        raise VerifierError(f"{min(unknown)!r} is no right. Choose from {', '.join(Right)}.")
    if not (name.strip() and name.isprintable()):
        raise VerifierError("The name must be printable, and not empty.")
    if name in ConsoleSettings.load().accounts:
        raise VerifierError(f"{name} has an account. To replace its key, remove the account first.")
    secret = secrets.token_urlsafe(32)
    print(f"\n[accounts.{json.dumps(name, ensure_ascii=False)}]")
    print(f'rights = {json.dumps(right)}\nkey_sha256 = "{digest(secret)}"')
    note("\nAdd that to verifier.toml, and restart a running server: it reads accounts only once.")
    note(f"The key for {name} is shown only now:\n{secret}")
