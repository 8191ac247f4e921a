"""`verifier terms`: a map of terms by their syntax, and concepts for those the taxonomy lacks."""

from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from verifier.commands.display.terminal import Format, Refusals, note, print_rows, progress
from verifier.commands.learning import (
    GivenText,
    Sources,
    VersionNumber,
    given_text,
    named_store,
    read_texts,
)
from verifier.commands.options import Db, ModelFolder, OutputFormat, Panel, TaxonomyFile
from verifier.commands.versions import Author, author_or_login

if TYPE_CHECKING:
    from pathlib import Path

    from verifier.vocabulary.terms.tagging import Tagger

_READ_FOR_EACH_PARSED = 8

app = Typer()
terms = Typer(help="Map terms by their syntax, and tag them with concepts.", no_args_is_help=True)
app.add_typer(terms, name="terms", rich_help_panel=Panel.LEARN)


@terms.command()
def learn(
    inputs: Sources = None,
    db: Db = None,
    words: Annotated[
        int, Option(min=1, help="Parse this many words, chosen from eight times as many.")
    ] = 3_000_000,
    author: Author = None,
    models: ModelFolder = None,
) -> None:
    """Train a term map, and make it the active one. No decision depends on it."""
    from verifier.analysis.models import parser as load_parser
    from verifier.settings import Settings
    from verifier.store.versions import Asset
    from verifier.vocabulary.terms.learner import gather, learn_map
    from verifier.vocabulary.terms.sampling import parse_sample

    refusals = Refusals()
    texts = read_texts(inputs, db, words * _READ_FOR_EACH_PARSED, refusals)
    with named_store(db, create=True) as store:
        parser = load_parser(Settings.load(models=models).models)
        with progress("Texts parsed") as advance:
            evidence = gather(parse_sample(texts, parser, words, advance))
        with progress("Passes over the map") as advance:
            learned = learn_map(evidence, advance)
        summary = (
            f"{len(learned.terms):,} terms in {len(learned.codebook)} cells "
            f"from {len(texts):,} texts"
        )
        with store.writing() as session:
            number = session.versions.add(
                Asset.TERM_MAP, learned.to_bytes(), author_or_login(author), summary
            )
            session.versions.activate(Asset.TERM_MAP, number, author_or_login(author))
    note(f"Mapped {summary}. Version {number} is active.")
    refusals.exit()


@terms.command()
def tag(
    text: GivenText,
    db: Db = None,
    version: VersionNumber = None,
    output: OutputFormat = Format.TABLE,
    taxonomy: TaxonomyFile = None,
    models: ModelFolder = None,
) -> None:
    """Tag a text's terms with concepts: the taxonomy's own, or else the map's best guess."""
    from verifier.analysis.models import parser as load_parser
    from verifier.settings import Settings
    from verifier.vocabulary.terms.sampling import passages

    text, tagger = given_text(text), _tagger(db, version, taxonomy)
    parser = load_parser(Settings.load(models=models).models)
    (tokens,) = parser.parse([(text, list(passages(text)))])
    rows = (
        {
            "term": text[slice(*found.span)],
            "start": found.span[0],
            "concept": " > ".join(found.concept) or None,
            "source": "taxonomy" if found.cell is None else "map",
            "support": found.support,
            "cell": found.cell,
        }
        for found in tagger.tag(text, tokens)
    )
    print_rows(["term", "start", "concept", "source", "support", "cell"], rows, output)


@terms.command()
def propose(
    db: Db = None,
    top: Annotated[int, Option(min=1, help="How many terms to propose.")] = 30,
    version: VersionNumber = None,
    output: OutputFormat = Format.TABLE,
    taxonomy: TaxonomyFile = None,
) -> None:
    """Propose concepts for terms that the taxonomy lacks, for review in the console."""
    from verifier.vocabulary.review import propose_terms

    lacking = _tagger(db, version, taxonomy).lacking()
    with named_store(db) as store, store.writing() as session:
        proposed = propose_terms(session, lacking, top)
    rows = (
        {
            "term": text,
            "concept": " > ".join(found.concept),
            "support": found.support,
            "like": ", ".join(found.witnesses),
        }
        for text, found in proposed
    )
    print_rows(["term", "concept", "support", "like"], rows, output)
    note(f"{len(proposed)} terms await review in the console.")


def _tagger(db: str | None, version: int | None, taxonomy: "Path | None") -> "Tagger":
    from verifier.settings import Settings
    from verifier.store.learned import learned_term_map
    from verifier.vocabulary.taxonomy.edits import in_force
    from verifier.vocabulary.terms.tagging import Tagger

    settings = Settings.load(taxonomy=taxonomy)
    with named_store(db) as store, store.reading() as session:
        term_map = learned_term_map().for_inspection(session, version)
        return Tagger(term_map, in_force(session, settings))
