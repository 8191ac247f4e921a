"""`verifier search` and `rerank`: results ordered by what they share with the query."""

from collections import defaultdict
from dataclasses import asdict, fields
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from verifier.commands.display.branches import print_branches
from verifier.commands.display.terminal import Format, Refusals, note, print_rows, progress
from verifier.commands.look_up import label
from verifier.commands.options import Db, ModelFolder, OutputFormat, Panel, TaxonomyFile
from verifier.errors import VerifierError

if TYPE_CHECKING:
    from verifier.model.item import Kind
    from verifier.retrieval.search.by_meaning import Intent
    from verifier.store import Session

_BY_MEANING = "By meaning, with learned senses"

Embeddings = Annotated[bool, Option(help="Also compare meanings, with MiniLM.")]

Sense = Annotated[
    list[str] | None,
    Option(metavar="WORD=N", help="Narrow a word to a sense.", rich_help_panel=_BY_MEANING),
]
Examples = Annotated[
    list[str] | None,
    Option(metavar="ID", help="An item to go by; repeatable.", rich_help_panel=_BY_MEANING),
]
Group = Annotated[
    str, Option(metavar="NAME", help="A saved group to go by.", rich_help_panel=_BY_MEANING)
]
Meaning = Annotated[
    float | None,
    Option(min=0, max=1, help="From 0, keywords alone, to 1.", rich_help_panel=_BY_MEANING),
]

app = Typer()


@app.command(rich_help_panel=Panel.LOOK_UP)
def search(
    query: Annotated[str, Argument()] = "",
    db: Db = None,
    kind: Annotated[list[str] | None, Option(help="Only items of this kind; repeatable.")] = None,
    limit: Annotated[int, Option(min=1, max=100, help="How many results to show.")] = 10,
    groups: Annotated[bool, Option("--groups", help="Group results by what they share.")] = False,
    sense: Sense = None,
    more_like: Examples = None,
    less_like: Examples = None,
    like_group: Group = "",
    meaning: Meaning = None,
    embeddings: Embeddings = True,
    output: OutputFormat = Format.TABLE,
    taxonomy: TaxonomyFile = None,
    models: ModelFolder = None,
) -> None:
    """Find stored items, and rank them by generalization and taxonomy, or by meaning."""
    from verifier.engine import Engine
    from verifier.model.item import Kind
    from verifier.retrieval.search.branches import branches_of
    from verifier.retrieval.search.by_meaning import EVEN, Intent, parse_senses
    from verifier.retrieval.search.finder import OneOffFinder
    from verifier.retrieval.search.ranking import Ranker
    from verifier.retrieval.search.results import RERANKED, SearchResult, rerank
    from verifier.serving.opening import open_store
    from verifier.settings import Settings
    from verifier.vocabulary.taxonomy.edits import in_force

    if set(kind or ()) - set(Kind):
        raise VerifierError(f"A kind is one of {', '.join(Kind)}.")
    if not (query or sense or more_like or like_group):
        raise VerifierError("Give a query, or else --sense, --more-like or --like-group.")
    settings = Settings.load(db=db, taxonomy=taxonomy, models=models)
    with open_store(settings.db, create=False) as store, store.reading() as session:
        kinds = [Kind(name) for name in kind or ()]
        if sense or more_like or less_like or like_group or meaning is not None:
            senses, weight = parse_senses(sense or ()), EVEN if meaning is None else meaning
            intent = Intent(query, senses, more_like or (), less_like or (), like_group, weight)
            _search_by_meaning(session, intent, kinds, limit, output, groups=groups)
            return
        found = OneOffFinder().find(session, query, kinds=kinds, limit=max(limit, RERANKED))
        if not found:
            note(f"No stored {' or '.join(kinds) or 'item'} has any of these words.")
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
            print_rows([field.name for field in fields(SearchResult)], map(asdict, hits), output)


def _search_by_meaning(
    session: "Session",
    intent: "Intent",
    kinds: list["Kind"],
    limit: int,
    output: Format,
    *,
    groups: bool,
) -> None:
    from verifier.retrieval.search.branches import branches_of
    from verifier.retrieval.search.by_meaning import MeaningSearch
    from verifier.retrieval.search.finder import OneOffFinder
    from verifier.serving.items import shown
    from verifier.store.learned import learned_senses

    if not (senses := learned_senses().active(session)):
        raise VerifierError("This needs active senses: run `verifier senses learn --activate`.")
    for example in (*intent.more_like, *intent.less_like):
        shown(session, example)
    found = MeaningSearch(session, senses, intent).find(OneOffFinder(), kinds, limit)
    titles = {one.item.id: label(one.item) for one in found}
    if not found:
        note(f"No stored {' or '.join(kinds) or 'item'} has these words, or is close in meaning.")
    elif groups:
        print_branches(branches_of(session, [one.item for one in found]), titles, output)
    else:
        rows = [
            {
                "rank": rank,
                "score": score,
                "id": item.id,
                "kind": item.kind,
                "title": titles[item.id],
            }
            for rank, (item, _, score) in enumerate(found, 1)
        ]
        print_rows(list(rows[0]), rows, output)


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
    from verifier.analysis.knowledge.taxonomy import SHIPPED, Taxonomy
    from verifier.engine import Engine
    from verifier.readers import TableRow, read_table
    from verifier.retrieval.search.ranking import Ranker
    from verifier.settings import Settings

    refusals = Refusals()
    rows: list[dict[str, object]] = []
    by_question: dict[str, list[dict[str, object]]] = defaultdict(list)
    for row in read_table(table, ["question", "answer"]):
        if isinstance(row, TableRow):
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
