"""`verifier taxonomy`: look at, grow, import and export the tree of subjects."""

import getpass
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from verifier.commands.display.terminal import Format, Refusals, note, print_rows, progress
from verifier.commands.options import Db, ModelFolder, OutputFormat, Panel, TaxonomyFile
from verifier.errors import VerifierError

if TYPE_CHECKING:
    from verifier.analysis.knowledge.taxonomy import Taxonomy
    from verifier.settings import Settings

Out = Annotated[Path | None, Option(help="Write a taxonomy file, and leave the store alone.")]
Paths = Annotated[list[str], Argument(metavar="PATH...", help="Such as 'weather > storms'.")]

commands = Typer(no_args_is_help=True, help="Look at, grow, import and export the taxonomy.")
app = Typer()
app.add_typer(commands, name="taxonomy", rich_help_panel=Panel.LEARN)


@commands.command()
def show(
    under: Annotated[str, Argument(metavar="[PATH]", help="Only this node and below.")] = "",
    proposed: Annotated[bool, Option("--proposed", help="Only what awaits an editor.")] = False,
    db: Db = None,
    taxonomy: TaxonomyFile = None,
    output: OutputFormat = Format.TABLE,
) -> None:
    """List the nodes and their terms."""
    from verifier.analysis.knowledge.taxonomy import written
    from verifier.settings import Settings

    tree = _current(Settings.load(db=db, taxonomy=taxonomy))
    top = _node_at(under, tree)
    paths = [p for p in (tree.proposals() if proposed else tree.nodes) if p[: len(top)] == top]
    rows = [{"path": written(path), **tree.nodes[path].model_dump(mode="json")} for path in paths]
    if output is not Format.JSON:
        rows = [r | {"terms": ", ".join(r["terms"]), "support": r["support"] or None} for r in rows]
    print_rows(["path", "status", "support", "terms"], rows, output)


@commands.command()
def learn(
    inputs: Annotated[
        list[str] | None, Argument(metavar="[INPUT]...", help="Search these files, not the store.")
    ] = None,
    db: Db = None,
    taxonomy: Annotated[Path | None, Option(help="A seed to grow; needs --out.")] = None,
    under: Annotated[str, Option(help="Grow only this path and what is below it.")] = "",
    rounds: Annotated[int, Option(min=1, max=10, help="Each round adds one level.")] = 2,
    support: Annotated[int, Option(min=2, help="How many results must share a phrase.")] = 3,
    accept: Annotated[bool, Option("--accept", help="Put new nodes in force unseen.")] = False,
    searxng: Annotated[str | None, Option(help="Search this SearXNG, not the store.")] = None,
    out: Out = None,
    output: OutputFormat = Format.TABLE,
    models: ModelFolder = None,
) -> None:
    """Propose children for each node: what the search results for its path share."""
    from contextlib import ExitStack

    from verifier.analysis.knowledge.taxonomy import Approval, written
    from verifier.analysis.models import embedder
    from verifier.engine import Engine
    from verifier.readers import Refusal, read_inputs
    from verifier.serving.opening import open_store
    from verifier.vocabulary.taxonomy import sources
    from verifier.vocabulary.taxonomy.learner import Learner, Nodes, grafted

    settings = sources.LearningSettings.load(
        db=db, taxonomy=taxonomy, models=models, searxng=searxng
    )
    _check_destination(settings, out)
    seed = _current(settings)
    top = _node_at(under, seed)
    status = {"status": Approval.ACCEPTED if accept else Approval.PROPOSED}
    found: Nodes = {}
    refusals = Refusals()
    with ExitStack() as stack:
        source: sources.Source
        if inputs:
            source = sources.CorpusSource(refusals.sift(read_inputs(inputs)))
        elif settings.searxng:
            source = sources.WebSource(settings.searxng, settings.searxng_pause)
        else:
            source = sources.StoreSource(stack.enter_context(open_store(settings.db, create=False)))
        parse, embed = Engine.load(settings).analyzer.parse, embedder().embed
        advance = stack.enter_context(progress("Searching paths"))
        learner = Learner(source, parse, embed, support)
        # Each round is kept as it ends, so that a failure in the next does not lose it.
        try:
            for number, nodes in enumerate(learner.grow(seed, rounds, top, advance), 1):
                note(f"Round {number}: {len(nodes)} new nodes.")
                found |= {path: node.model_copy(update=status) for path, node in nodes.items()}
                if nodes or out:
                    remark = f"Learned {len(nodes)} nodes in round {number}"
                    _keep(settings, out, partial(grafted, found=found), remark, seed)
        except sources.SearchLimitError as error:
            refusals.add(Refusal("SearXNG", str(error)))
    rows = (
        {"path": written(path), "support": node.support, "examples": " ".join(node.examples)}
        for path, node in found.items()
    )
    print_rows(["path", "support", "examples"], rows, output)
    refusals.exit()


@commands.command()
def accept(paths: Paths, db: Db = None) -> None:
    """Put proposed or rejected nodes in force."""
    _decide("accept", paths, db)


@commands.command()
def reject(paths: Paths, db: Db = None) -> None:
    """Take nodes, and all below them, out of force. They are never proposed again."""
    _decide("reject", paths, db)


@commands.command("import")
def import_(
    files: Annotated[list[Path], Argument(metavar="FILE...", help="SKOS, or one .toml file.")],
    language: Annotated[str, Option(help="The language that names the nodes.")] = "en",
    db: Db = None,
    out: Out = None,
) -> None:
    """Replace the taxonomy with one in SKOS. The one before stays as a version."""
    from verifier.analysis.knowledge.skos import read_skos
    from verifier.analysis.knowledge.taxonomy import Taxonomy
    from verifier.settings import Settings

    settings = Settings.load(db=db)
    _check_destination(settings, out)
    is_ours = len(files) == 1 and files[0].suffix == ".toml"
    tree = Taxonomy.load(files[0]) if is_ours else read_skos(files, language)
    note(f"Read {len(tree.nodes)} nodes.")
    _keep(settings, out, lambda _: tree, f"Imported {', '.join(f.name for f in files)}", tree)


@commands.command()
def export(
    out: Annotated[Path | None, Option(help="A .ttl, .rdf or .nt file for SKOS, or .toml.")] = None,
    db: Db = None,
    taxonomy: TaxonomyFile = None,
) -> None:
    """Write the taxonomy in force as SKOS; without --out, as Turtle on standard output."""
    from verifier.analysis.knowledge.skos import syntax_of, write_skos
    from verifier.settings import Settings

    tree = _current(Settings.load(db=db, taxonomy=taxonomy))
    if out is None:
        print(write_skos(tree), end="")
    else:
        is_ours = out.suffix == ".toml"
        out.write_text(tree.as_toml() if is_ours else write_skos(tree, syntax_of(out)), "utf-8")


def _current(settings: "Settings") -> "Taxonomy":
    """Where no store has been named or made, the shipped taxonomy is in force."""
    from verifier.analysis.knowledge.taxonomy import SHIPPED, Taxonomy
    from verifier.serving.opening import open_store
    from verifier.vocabulary.taxonomy.edits import in_force

    has_no_store = "db" not in settings.model_fields_set and not Path(settings.db).exists()
    if settings.taxonomy or has_no_store:
        return Taxonomy.load(settings.taxonomy or SHIPPED)
    with open_store(settings.db, create=False) as store, store.reading() as session:
        return in_force(session, settings)


def _node_at(text: str, tree: "Taxonomy") -> tuple[str, ...]:
    from verifier.analysis.knowledge.taxonomy import path_of

    if (path := path_of(text)) and path not in tree.nodes:
        raise VerifierError(f"The taxonomy has no node “{text}”.")
    return path


def _check_destination(settings: "Settings", out: Path | None) -> None:
    if out and not out.parent.is_dir():
        raise VerifierError(f"Cannot write {out}: its folder does not exist.")
    if settings.taxonomy and not out:
        raise VerifierError("A taxonomy file is in use, so name the file to write with --out.")


def _keep(
    settings: "Settings",
    out: Path | None,
    change: Callable[["Taxonomy"], "Taxonomy"],
    remark: str,
    seed: "Taxonomy",
) -> None:
    """Write the changed seed to a file, or change what is in force in the store by now."""
    from verifier.serving.opening import open_store
    from verifier.vocabulary.taxonomy.edits import revise

    if out:
        out.write_text(change(seed).as_toml(), "utf-8")
        return
    with open_store(settings.db) as store, store.writing() as session:
        number = revise(session, settings, change, getpass.getuser(), remark)
    note(f"Version {number} of the taxonomy is in force.")


def _decide(action: str, paths: list[str], db: str | None) -> None:
    from verifier.serving.opening import open_store
    from verifier.settings import Settings
    from verifier.vocabulary.taxonomy.edits import Edit, save_edits

    settings = Settings.load(db=db)
    tree = _current(settings)
    nodes = [_node_at(text, tree) for text in paths]
    if not all(nodes):
        raise VerifierError("A path cannot be empty.")
    edits = [Edit.model_validate({"action": action, "path": path}) for path in nodes]
    with open_store(settings.db, create=False) as store, store.writing() as session:
        number = save_edits(session, settings, edits, getpass.getuser())
    note(f"Version {number} of the taxonomy is in force.")
