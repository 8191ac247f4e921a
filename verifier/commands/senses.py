"""`verifier senses`: learn word senses from raw text, and look at them."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from verifier.commands.display.terminal import (
    Format,
    Refusals,
    note,
    print_json,
    print_rows,
    progress,
)
from verifier.commands.learning import (
    GivenText,
    Sources,
    VersionNumber,
    given_text,
    named_store,
    read_texts,
)
from verifier.commands.options import Db, OutputFormat, Panel
from verifier.commands.versions import Author, author_or_login
from verifier.errors import VerifierError

if TYPE_CHECKING:
    from verifier.analysis.knowledge.senses import Senses

_SAMPLE = 6_000_000
_LABEL = 80
_SUMMARY_CONCEPTS = 5
_SHOWN_MEMBERS = 3

Words = Annotated[int, Option(min=1, help="Read this many words; from a store, the most recent.")]

app = Typer()
senses = Typer(help="Learn word senses from raw text, and look at them.", no_args_is_help=True)
app.add_typer(senses, name="senses", rich_help_panel=Panel.LEARN)


@senses.command()
def learn(
    inputs: Sources = None,
    db: Db = None,
    words: Words = _SAMPLE,
    activate: Annotated[
        bool, Option("--activate", help="Use them at once, without a review in the console.")
    ] = False,
    author: Author = None,
) -> None:
    """Learn senses, keep them as a new version, and put that up for review."""
    from verifier.vocabulary import review
    from verifier.vocabulary.senses.learner import learn_senses

    refusals = Refusals()
    texts = read_texts(inputs, db, words, refusals)
    with named_store(db, create=True) as store:
        with progress("Words learned") as advance:
            learned = learn_senses((text.content for text in texts), progress=advance)
        summary = (
            f"{len(learned.space.words) - 1:,} words and {len(learned.semantic.exemplars):,} "
            f"concepts from {len(texts):,} texts"
        )
        with store.writing() as session:
            number = review.propose_senses(session, learned, summary, author_or_login(author))
            if activate:
                review.accept_senses(session, str(number), author_or_login(author))
    state = "is active" if activate else "awaits review in the console"
    note(f"Learned {summary}. Version {number} {state}.")
    refusals.exit()


@senses.command()
def show(
    word: str, db: Db = None, version: VersionNumber = None, output: OutputFormat = Format.TABLE
) -> None:
    """Show a word as a mixture of semantic exemplars, and of syntactic ones."""
    model = _load(db, version)
    row = _row(model, word)
    rows = [
        {
            "kind": kind,
            "exemplar": part.exemplar,
            "share": part.share,
            "words": ", ".join(part.words),
        }
        for kind, mixtures in (("semantic", model.semantic), ("syntactic", model.syntactic))
        for part in mixtures.of(row)
    ]
    print_rows(["kind", "exemplar", "share", "words"], rows, output)


@senses.command()
def exemplars(
    db: Db = None, version: VersionNumber = None, output: OutputFormat = Format.TABLE
) -> None:
    """List the semantic exemplars, or concepts, and the syntactic ones."""
    model = _load(db, version)
    rows = [
        {"kind": kind, "exemplar": number, "words": ", ".join(words)}
        for kind, mixtures in (("semantic", model.semantic), ("syntactic", model.syntactic))
        for number, words in enumerate(mixtures.exemplars)
    ]
    print_rows(["kind", "exemplar", "words"], rows, output)


@senses.command()
def network(
    word: Annotated[str | None, Argument(help="Only the concepts of this word.")] = None,
    db: Db = None,
    version: VersionNumber = None,
    output: OutputFormat = Format.TABLE,
) -> None:
    """List each concept's strongest links to others."""
    from verifier.vocabulary.senses.network import Network

    model = _load(db, version)
    links, mixtures = Network(model).links, model.semantic
    concepts = list(range(len(mixtures.exemplars)))
    if word is not None:
        concepts = [sense.exemplar for sense in mixtures.of(_row(model, word))]
    columns = ["concept", "words", "linked", "strength", "linked_words"]
    rows = (
        dict(zip(columns, (concept, mixtures.gloss(concept), *link), strict=True))
        for concept in concepts
        for link in links(concept)
    )
    print_rows(columns, rows, output)


@senses.command()
def tag(
    text: GivenText,
    db: Db = None,
    version: VersionNumber = None,
    output: OutputFormat = Format.TABLE,
) -> None:
    """Pick the sense of each word in its context."""
    from verifier.linguistics.words import FUNCTION_WORDS

    model, text = _load(db, version), given_text(text)
    reading = model.read(text)
    concepts = model.semantic.parts[reading.chosen].tolist()
    columns = ["word", "start", "concept", "probability", "sense"]
    picks = (
        (text[start:end], start, concept, float(odds.max()), model.semantic.gloss(concept))
        for (start, end), concept, odds in zip(reading.spans, concepts, reading.odds, strict=True)
        if text[start:end].lower() not in FUNCTION_WORDS
    )
    print_rows(columns, (dict(zip(columns, pick, strict=True)) for pick in picks), output)


@senses.command()
def summary(
    text: GivenText,
    db: Db = None,
    version: VersionNumber = None,
    output: OutputFormat = Format.TABLE,
) -> None:
    """Show the concepts closest to a text's summary vector; as JSON, the vector too."""
    model = _load(db, version)
    vector = model.summary(given_text(text))
    if not vector.any():
        raise VerifierError("None of the text's words has been learned.")
    rows = [
        {
            "concept": concept,
            "closeness": float(model.concept_vectors[concept] @ vector),
            "words": model.semantic.gloss(concept),
        }
        for concept in model.concepts_near(vector, _SUMMARY_CONCEPTS)
    ]
    if output is Format.JSON:
        print_json([{"concepts": rows, "vector": vector.tolist()}])
    else:
        print_rows(list(rows[0]), rows, output)


@senses.command()
def groups(
    inputs: Sources = None,
    db: Db = None,
    count: Annotated[int, Option(min=1, max=500, help="How many groups to form.")] = 20,
    words: Words = _SAMPLE // 2,
    version: VersionNumber = None,
    output: OutputFormat = Format.TABLE,
) -> None:
    """Form soft groups of documents. A table shows the most typical members, other formats all."""
    import numpy as np

    from verifier.vocabulary.senses.soft_groups import soft_groups

    refusals, model, summaries = Refusals(), _load(db, version), []
    if not (texts := read_texts(inputs, db, words, refusals)):
        raise VerifierError("There is no text to group.")
    with progress("Texts") as advance:
        for text in texts:
            summaries.append(model.summary(text.content))
            advance(len(summaries), len(texts))
    shown = _SHOWN_MEMBERS if output is Format.TABLE else None
    columns = ["group", "about", "size", "item", "share", "opening"]
    members = (
        (number, about, len(shares), texts[row].item, shares[row], _opening(texts[row].content))
        for number, (about, shares) in enumerate(soft_groups(model, np.array(summaries), count), 1)
        for row in list(shares)[:shown]
    )
    print_rows(columns, (dict(zip(columns, member, strict=True)) for member in members), output)
    refusals.exit()


def _load(db: str | None, version: int | None) -> "Senses":
    from verifier.store.learned import learned_senses

    with named_store(db) as store, store.reading() as session:
        return learned_senses().for_inspection(session, version)


def _row(model: "Senses", word: str) -> int:
    if not (row := model.row_of(word)):
        raise VerifierError(f"“{word[:_LABEL]}” is not among the words that were learned.")
    return row


def _opening(text: str) -> str:
    return text.strip().partition("\n")[0][:_LABEL]
