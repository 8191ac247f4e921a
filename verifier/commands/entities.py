"""`verifier entities`: new names from readers' queries, and the names that are accepted."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from verifier.analysis.knowledge.known_names import NameKind
from verifier.commands.display.terminal import (
    Format,
    Refusals,
    note,
    print_json,
    print_rows,
    printable,
    progress,
)
from verifier.commands.learning import named_store
from verifier.commands.options import Db, OutputFormat, Panel
from verifier.commands.versions import Author, author_or_login
from verifier.errors import VerifierError

app = Typer()
entities = Typer(help="Find new names in readers' queries, and accept them.", no_args_is_help=True)
app.add_typer(entities, name="entities", rich_help_panel=Panel.LEARN)


@entities.command()
def harvest(
    queries: Annotated[
        Path, Argument(help="A text file with one query a line, or a table with a query column.")
    ],
    known: Annotated[Path, Option(metavar="FILE", help="Names of one category, one a line.")],
    top: Annotated[int, Option(min=1, help="How many new names to print.")] = 20,
    contexts: Annotated[int, Option(min=1, help="How many of the best contexts to use.")] = 20,
    propose: Annotated[
        NameKind | None, Option(help="Also put them up for review in the console, as this kind.")
    ] = None,
    db: Db = None,
    output: OutputFormat = Format.TABLE,
) -> None:
    """Print new names of a category, best first, each with its contexts after a tab."""
    from verifier.analysis.knowledge.gazetteer import shipped_gazetteer
    from verifier.vocabulary.names import harvest as harvesting
    from verifier.vocabulary.names.queries import read_queries
    from verifier.vocabulary.review import propose_names
    from verifier.vocabulary.texts import plain_lines

    refusals = Refusals()
    if not (names := list(plain_lines(known, refusals.add))):
        raise VerifierError(f"{known} has no names.")
    with progress("Queries") as advance:
        found = harvesting.harvest(read_queries(queries, refusals.add), names, contexts, advance)
    if not found.contexts:
        note("No query has a known name beside other words, so there are no contexts to go by.")
    best = found.names[:top]
    if propose:
        places = shipped_gazetteer()
        with named_store(db) as store, store.writing() as session:
            best = propose_names(session, propose, found.names, top, places)
        note(f"{len(best)} names await review in the console.")
    if output is Format.JSON:
        print_json(
            {"name": new.name, "contexts": {str(c): found.contexts[c] for c in new.contexts}}
            for new in best
        )
    else:
        for new in best:
            print(printable(new.name), printable(" | ".join(map(str, new.contexts))), sep="\t")
    refusals.exit()


@entities.command()
def add(
    name: str,
    kind: Annotated[NameKind, Option(help="Which rule is to recognise it.")],
    alias: Annotated[
        list[str] | None, Option(help="Another form of the name; may be repeated.")
    ] = None,
    author: Author = None,
    db: Db = None,
) -> None:
    """Accept a name, or give an accepted one more aliases. Workers pick it up."""
    from verifier.vocabulary.names.accepted import add_name

    with named_store(db, create=True) as store, store.writing() as session:
        added = add_name(session, kind, name, alias or [], author_or_login(author))
    note(f"Accepted the {kind} {' = '.join((added.name, *added.aliases))}.")


@entities.command()
def remove(name: str, author: Author = None, db: Db = None) -> None:
    """Forget an alias, or a name with all its aliases."""
    from verifier.vocabulary.names.accepted import remove_name

    with named_store(db) as store, store.writing() as session:
        remove_name(session, name, author_or_login(author))
    note(f"Removed {name}.")


@entities.command("list")
def list_names(db: Db = None, output: OutputFormat = Format.TABLE) -> None:
    """Show the accepted names."""
    from verifier.vocabulary.names.accepted import accepted_names

    with named_store(db) as store, store.reading() as session:
        names = accepted_names(session).names
    if output is Format.JSON:
        print_json(names)
    else:
        rows = [{"kind": n.kind, "name": n.name, "aliases": "; ".join(n.aliases)} for n in names]
        print_rows(["kind", "name", "aliases"], rows, output)
