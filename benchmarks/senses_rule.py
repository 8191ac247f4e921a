"""What the `senses` rule does to fp80, cross-validated on the two halves of each labelled set."""

import argparse
from dataclasses import replace
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import numpy as np

from verifier.engine import Engine
from verifier.scoring.registry import signals_of
from verifier.settings import Settings
from verifier.store import Store
from verifier.store.versions import Asset
from verifier.training.figures import Figures
from verifier.training.fit import fit
from verifier.training.sets import measure_set
from verifier.vocabulary.senses.learner import SAMPLE_WORDS, learn_senses
from verifier.vocabulary.texts import first_words, given_texts


def engine_with_senses(corpus):
    texts = first_words(given_texts([corpus], print), SAMPLE_WORDS, lambda *_: None)
    learned = learn_senses(text.content for text in texts).to_bytes()
    with TemporaryDirectory() as folder, Store(Path(folder, "db")) as store, store.writing() as db:
        db.versions.activate(Asset.SENSES, db.versions.add(Asset.SENSES, learned, "", ""), "")
        return Engine.load(Settings(), db)


def unseen(table):
    """As if no model had been active, so that fitting borrows the curves."""
    blank = np.full(len(table), np.nan)
    values = {name: blank if name.startswith("senses.") else v for name, v in table.values.items()}
    return replace(table, values=values)


def report(tables, signals):
    halves = [np.arange(len(table)) * 2 // len(table) for table in tables]
    scores = {way: [np.zeros(len(t)) for t in tables] for way in ("without", "borrowed", "fitted")}
    for held_out in (0, 1):
        train = [table.subset(half != held_out) for table, half in zip(tables, halves, strict=True)]
        borrowed = fit(list(map(unseen, train)), signals)
        ways = (borrowed, "senses"), (borrowed, ""), (fit(train, signals), "")
        for columns, (weights, without) in zip(scores.values(), ways, strict=True):
            for table, half, column in zip(tables, halves, columns, strict=True):
                column[half == held_out] = table.subset(half == held_out).scores(weights, without)
    print("curves", "mean", *(table.name for table in tables), sep="\t")
    for way, columns in scores.items():
        fp80 = [
            Figures.of(t.relevant, c, c >= 0).fp80 for t, c in zip(tables, columns, strict=True)
        ]
        print(way, f"{mean(fp80):.4f}", *(f"{value:.3f}" for value in fp80), sep="\t")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="unlabelled items to learn the senses from")
    parser.add_argument("sets", type=Path, nargs="+")
    arguments = parser.parse_args()
    engine = engine_with_senses(arguments.corpus)
    tables = [t for s in arguments.sets for t in measure_set(s, engine, print, lambda *_: None)]
    report(tables, signals_of(engine.chain.rules))


if __name__ == "__main__":
    main()
