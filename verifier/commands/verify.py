"""`verifier verify`: judges given pairs, without a store."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from verifier.commands.display.terminal import Format, Refusals, print_json, print_rows, progress
from verifier.commands.options import (
    Inputs,
    ModelFolder,
    Panel,
    TaxonomyFile,
    WeightsFile,
    check_output,
)
from verifier.errors import VerifierError

app = Typer()


@app.command(rich_help_panel=Panel.JUDGE)
def verify(
    inputs: Inputs,
    pairs: Annotated[Path, Option(help="A table with the columns seed and candidate.")],
    out: Annotated[Path | None, Option(help="Write the decisions to this JSON Lines file.")] = None,
    output: Annotated[
        Format | None, Option("--format", help="Without --out: a table on a terminal, else json.")
    ] = None,
    weights: WeightsFile = None,
    taxonomy: TaxonomyFile = None,
    models: ModelFolder = None,
) -> None:
    """Judge given pairs, without a store. Word statistics come from the input."""
    import msgspec

    from verifier.engine import Engine
    from verifier.model.decision import Decision
    from verifier.readers import Refusal, read_inputs, read_table
    from verifier.retrieval.collection import Collection
    from verifier.scoring.summary import naming_reports
    from verifier.settings import Settings

    check_output(out, [*inputs, pairs])
    refusals = Refusals()
    outcomes = read_inputs(inputs)
    rows = list(read_table(str(pairs), ["seed", "candidate"]))
    engine = Engine.load(Settings.load(weights=weights, taxonomy=taxonomy, models=models))
    with progress("Items") as advance:
        collection = Collection(refusals.sift(outcomes), engine.analyzer, advance)
    refusals.add(*collection.refusals)
    items = {profile.item.id: profile.item for profile in collection.profiles}

    def decisions() -> Iterator[Decision]:
        with progress("Pairs") as advance:
            for number, row in enumerate(rows, 1):
                try:
                    if isinstance(row, Refusal):
                        refusals.add(row)
                    else:
                        pair = collection.pair(row.cells["seed"], row.cells["candidate"])
                        yield naming_reports(engine.chain.judge(pair), items)
                except VerifierError as error:
                    refusals.add(Refusal(row.origin, str(error)))
                advance(number, len(rows))

    output = output or (Format.TABLE if sys.stdout.isatty() else Format.JSON)
    if out:
        with out.open("wb") as file:
            file.writelines(msgspec.json.encode(decision) + b"\n" for decision in decisions())
    elif output is Format.JSON:
        print_json(decisions())
    else:
        columns = ["seed", "candidate", "kind", "decision", "score", "probability"]
        # Three decimals would round the surest up to 1.
        capped = (
            msgspec.structs.replace(d, probability=min(d.probability, 0.999)) for d in decisions()
        )
        print_rows(columns, map(msgspec.structs.asdict, capped), output)
    refusals.exit()
