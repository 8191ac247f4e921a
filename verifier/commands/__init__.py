"""The `verifier` command. Each command imports what it needs when it runs, so help is quick."""

import gc
import logging
import os
import sys
from importlib import import_module
from importlib.metadata import entry_points
from pkgutil import iter_modules

import typer

from verifier.commands.display.terminal import COULD_NOT_RUN, printable
from verifier.errors import VerifierError

app = typer.Typer(
    help="Decides which articles, photos and videos belong together, and shows why.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def _attach_commands() -> None:
    """Every module here that has a Typer `app` adds its commands, and so does every entry point."""
    modules = (import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__))
    groups = [module.app for module in modules if hasattr(module, "app")]
    for group in (*groups, *(entry.load() for entry in entry_points(group="verifier.commands"))):
        app.add_typer(group)


def main() -> None:
    # The work is many small products, which threads only slow down.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Profiles and decisions are many small objects without cycles; seldom look for any.
    gc.set_threshold(200_000, 20, 20)
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    logging.basicConfig(format="%(message)s")
    logging.getLogger("verifier").setLevel(logging.INFO)
    _attach_commands()
    try:
        app(prog_name="verifier")
    except (VerifierError, OSError) as error:
        print(f"verifier: {printable(str(error))}", file=sys.stderr)
        sys.exit(COULD_NOT_RUN)
    finally:
        gc.freeze()  # Spares the interpreter a last look at every object.
