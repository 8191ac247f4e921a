"""`verifier search` and `rerank`: results ordered by what they share with the query."""

from collections import defaultdict
from dataclasses import asdict, fields
from typing import Annotated

from typer import Argument, Option, Typer

from verifier.commands.look_up import label
from verifier.commands.options import Db, ModelFolder, OutputFormat, Panel, TaxonomyFile
from verifier.display.branches import print_branches
from verifier.display.terminal import Format, Refusals, note, print_rows, progress
from verifier.errors import VerifierError

Embeddings = Annotated[bool, Option(help="Also compare meanings, with MiniLM.")]

app = Typer()


@app.command(rich_help_panel=Panel.LOOK_UP)
def search(
    query: str,
    db: Db = None,
    kind: Annotated[list[str] | None, Option(help="Only items of this kind; repeatable.")] = None,
    limit: Annotated[int, Option(min=1, max=100, help="How many results to show.")] = 10,
    groups: Annotated[bool, Option("--groups", help="Group results by what they share.")] = False,
    embeddings: Embeddings = True,
    output: OutputFormat = Format.TABLE,
    taxonomy: TaxonomyFile = None,
    models: ModelFolder = None,
) -> None:
    """Find stored items, and rank them by generalization and taxonomy."""
    from verifier.item import Kind
    from verifier.learning.taxonomy.edits import in_force
    from verifier.pipeline.engine import Engine
    from verifier.search import Finder
    from verifier.search.branches import branches_of
    from verifier.search.ranking import Ranker
    from verifier.search.results import RERANKED, Hit, rerank
    from verifier.settings import Settings
    from verifier.store import Store

    if set(kind or ()) - set(Kind):
        raise VerifierError(f"A kind is one of {', '.join(Kind)}.")
    settings = Settings.load(db=db, taxonomy=taxonomy, models=models)
    with Store(settings.db, create=False) as store, store.reading() as session:
        kinds = [Kind(name) for name in kind or ()]
        found = Finder().find(session, query, kinds=kinds, limit=max(limit, RERANKED))
        if not found:
            note("No stored item has any of these words.")
            return
        engine = Engine.load(settings, session)
        ranker = Ranker(engine, in_force(session, settings), embeddings=embeddings)
        hits = rerank(ranker, query, found)[:limit]
        items = {one.item.id: one.item for one in found}
        titles = {hit.id: label(items[hit.id]) for hit in hits}
        if groups:
            print_branches(branches_of(session, [items[key] for key in titles]), titles, output)
        elif output is Format.TABLE:
            columns = [
                "rank",
                "original_rank",
                "score",
                "generalization",
                "taxonomy",
                "id",
                "title",
            ]
            print_rows(columns, (asdict(hit) | {"title": titles[hit.id]} for hit in hits), output)
        else:
            print_rows([field.name for field in fields(Hit)], map(asdict, hits), output)


@app.command(rich_help_panel=Panel.LOOK_UP)
def rerank(
    table: Annotated[str, Argument(metavar="TSV", help="Has columns question and answer.")],
    explain: Annotated[
        bool, Option("--explain", help="Sort each question's rows, and add ranks and both scores.")
    ] = False,
    embeddings: Embeddings = True,
    output: OutputFormat = Format.TSV,
    taxonomy: TaxonomyFile = None,
    models: ModelFolder = None,
) -> None:
    """Add a score to another engine's results; the higher, the better the answer."""
    from verifier.knowledge.taxonomy import SHIPPED, Taxonomy
    from verifier.pipeline.engine import Engine
    from verifier.readers import Row, read_table
    from verifier.search.ranking import Ranker
    from verifier.settings import Settings

    refusals = Refusals()
    rows: list[dict[str, object]] = []
    by_question: dict[str, list[dict[str, object]]] = defaultdict(list)
    for row in read_table(table, ["question", "answer"]):
        if isinstance(row, Row):
            rows.append({**row.cells, "score": None})
            by_question[row.cells["question"]].append(rows[-1])
        else:
            refusals.add(row)

    settings = Settings.load(taxonomy=taxonomy, models=models)
    subjects = Taxonomy.load(settings.taxonomy or SHIPPED)
    ranker = Ranker(Engine.load(settings), subjects, embeddings=embeddings)
    ranked = []
    with progress("Questions") as advance:
        for done, (question, answers) in enumerate(by_question.items(), 1):
            scores = ranker.score(question, [str(answer["answer"]) for answer in answers])
            order = sorted(range(len(scores)), key=[-score.total for score in scores].__getitem__)
            for rank, at in enumerate(order, 1):
                details = asdict(scores[at])
                answers[at]["score"] = details.pop("total")
                ranked.append({**answers[at], "rank": rank, "original_rank": at + 1, **details})
            advance(done, len(by_question))
    shown = ranked if explain else rows
    columns = dict.fromkeys(name for row in shown for name in row)
    print_rows(list(columns) or ["question", "answer", "score"], shown, output)
    refusals.exit()
