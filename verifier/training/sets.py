"""Reads labelled sets: folders with `items.jsonl` and `pairs.tsv`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from verifier.engine import Engine
from verifier.errors import VerifierError
from verifier.readers import Record, Refusal, TableRow, read_inputs, read_table
from verifier.retrieval.collection import Collection, Progress
from verifier.rule import Pair
from verifier.training.made_up import abridged_pairs, lone_pairs, look_alike_pairs
from verifier.training.measurements import Measurements, measure_pairs

_LABELS = dict.fromkeys(("1", "1.0", "true", "yes"), True) | dict.fromkeys(
    ("0", "0.0", "false", "no"), False
)

Refuse = Callable[[Refusal], None]


def check_layout(folders: Sequence[Path]) -> None:
    for path in (folder / name for folder in folders for name in ("items.jsonl", "pairs.tsv")):
        if not path.is_file():
            raise VerifierError(f"{path.parent} is not a labelled set: it has no {path.name}.")


def measure_set(
    folder: Path, engine: Engine, refuse: Refuse, progress: Progress, *, to_fit: bool = False
) -> Sequence[Measurements]:
    """`to_fit` adds the pairs that are made from the labelled ones."""
    rows = read_table(str(folder / "pairs.tsv"), ["seed", "candidate", "relevant"])
    records = []
    for outcome in read_inputs([str(folder / "items.jsonl")]):
        if isinstance(outcome, Record):
            records.append(outcome)
        elif isinstance(outcome, Refusal):
            refuse(outcome)
    collection = Collection(records, engine.analyzer, progress)
    for refusal in collection.refusals:
        refuse(refusal)

    def labelled() -> Iterator[tuple[Pair, bool]]:
        for row in rows:
            try:
                if isinstance(row, TableRow):
                    yield collection.pair(row.cells["seed"], row.cells["candidate"]), _label(row)
                else:
                    refuse(row)
            except VerifierError as error:
                refuse(Refusal(row.origin, str(error)))

    name, rules, pairs = folder.resolve().name, engine.chain.rules, list(labelled())
    tables = measure_pairs(name, pairs, rules)
    if not to_fit:
        return tables
    wrong = look_alike_pairs(pairs, engine.analyzer, collection.corpus)
    alone, look_alikes = (
        {table.kind: table for table in measure_pairs(name, made, rules)}
        for made in (lone_pairs(pairs), wrong)
    )
    abridged = measure_pairs(name, abridged_pairs(pairs, engine.analyzer), rules)
    return [
        *(replace(t, alone=alone.get(t.kind), look_alikes=look_alikes.get(t.kind)) for t in tables),
        *(replace(table, is_abridged=True) for table in abridged),
    ]


def _label(row: TableRow) -> bool:
    if (label := row.cells["relevant"].lower()) not in _LABELS:
        raise VerifierError(f"relevant must be 1 or 0, not {label!r}")
    return _LABELS[label]
