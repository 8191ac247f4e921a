"""Reads labelled sets: folders with `items.jsonl` and `pairs.tsv`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from verifier.engine import Engine
from verifier.errors import VerifierError
from verifier.readers import Record, Refusal, TableRow, read_inputs, read_table
from verifier.retrieval.collection import Collection, Progress
from verifier.rule import Pair
from verifier.training.look_alikes import look_alikes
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
    folder: Path, engine: Engine, refuse: Refuse, progress: Progress
) -> Sequence[Measurements]:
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
    right = [pair for pair, relevant in pairs if relevant]
    moved = ((pair, False) for pair in look_alikes(right, engine.analyzer, collection.corpus))
    made = {table.kind: table for table in measure_pairs(name, moved, rules)}
    return [
        replace(table, look_alikes=made.get(table.kind))
        for table in measure_pairs(name, pairs, rules)
    ]


def _label(row: TableRow) -> bool:
    if (label := row.cells["relevant"].lower()) not in _LABELS:
        raise VerifierError(f"relevant must be 1 or 0, not {label!r}")
    return _LABELS[label]
