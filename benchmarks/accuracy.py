"""What readers get on labelled sets, with default settings.

    python -m benchmarks.accuracy SET... [--batch-size 16]

A set has `items.jsonl` and `stories.tsv`, with the columns `id`, `story` and, if it knows them,
`thread`. `verifier evaluate` gives the figures for given pairs.
"""

import csv
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import fmean, harmonic_mean

import typer

from tests.chaos import b_cubed
from verifier import Verifier
from verifier.store import Store

SHOWN = 5


def mates_by(labels):
    groups = defaultdict(set)
    for key, label in labels.items():
        groups[label].add(key)
    return {key: groups[label] - {key} for key, label in labels.items()}


def agreement(found, true, acceptable):
    """F1 of how many of an item's found mates are acceptable, and of its true mates are found."""

    def share(mates, among):
        return fmean([len(m & among[key]) / len(m) for key, m in mates.items() if m] or [0])

    return harmonic_mean([share(found, acceptable), share(true, found)])


def figures(folder, db, batch_size):
    with (folder / "stories.tsv").open(encoding="utf-8") as lines:
        rows = list(csv.DictReader(lines, delimiter="\t"))
    stories = {row["id"]: row["story"] for row in rows}
    mates = mates_by(stories)
    kin = mates_by({row["id"]: row.get("thread") or row["story"] for row in rows})
    with Verifier(db, batch_size=batch_size) as news:
        news.run(folder / "items.jsonl")
        formed = {key: story for story, keys in news.stories().items() for key in keys}
        boxes = {k: {d.other_than(k) for d in news.related(k, limit=SHOWN)} for k in formed}
    with Store(db) as store, store.reading() as session:
        threads = session.threads.served(set(formed.values()))
    formed = {key: formed.get(key, key) for key in stories}
    return {
        "wrong": sum(len(box - kin[key]) for key, box in boxes.items())
        / max(sum(map(len, boxes.values())), 1),
        "found": sum(len(box & mates[key]) for key, box in boxes.items())
        / sum(min(len(mates[key]), SHOWN) for key in boxes),
        "B-cubed": b_cubed(formed, stories),
        "mates": agreement(mates_by(formed), mates, kin),
        "threads": agreement(mates_by({k: threads.get(s, s) for k, s in formed.items()}), kin, kin),
    }


def main(sets: list[Path], batch_size: int = 1024):
    for folder in sets:
        with tempfile.TemporaryDirectory() as scratch:
            found = figures(folder, f"{scratch}/news.db", batch_size)
        print(folder.name, *(f"{name} {value:.3f}" for name, value in found.items()), sep="\t")


if __name__ == "__main__":
    typer.run(main)
