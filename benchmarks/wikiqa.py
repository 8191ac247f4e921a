"""Fit the reranker on WikiQA's train split, and report MAP on its shuffled dev split.

python benchmarks/wikiqa.py WIKIQA [--save]
"""

import argparse
import random
from collections import defaultdict

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from verifier.analysis.knowledge.taxonomy import Taxonomy
from verifier.engine import Engine
from verifier.readers import read_table
from verifier.retrieval.search.features import compare
from verifier.retrieval.search.ranking import WEIGHTS, Ranker
from verifier.settings import Settings

PENALTY = 0.1
# The papers' two scores keep a small say, whatever encyclopedia questions make of them.
FLOORS = {"generalization": 0.1, "taxonomy": 0.1, "words": 0.0}
ANSWER_FORM = (
    "answer_type name_given definition defines_the_subject names_the_subject refers_back "
    "whole_sentence length"
)


def questions(path, split):
    """The answerable ones, with their sentences shuffled: the file's order gives answers away."""
    grouped = defaultdict(list)
    for row in read_table(path, ["question", "answer", "correct", "split"]):
        if row.cells["split"] == split:
            answer = row.cells["answer"], row.cells["correct"] == "1"
            grouped[row.cells["question"]].append(answer)
    shuffle = random.Random(0).shuffle
    for question, answers in grouped.items():
        if any(correct for _, correct in answers):
            shuffle(answers)
            yield question, answers


def measure(ranker, labelled):
    for question, answers in labelled:
        found = compare(ranker.read(question), [ranker.read(text) for text, _ in answers])
        yield [one.features for one in found], np.array([correct for _, correct in answers])


def tables(measured, names):
    return [
        (np.array([[row.get(name, 0) for name in names] for row in rows], float), correct)
        for rows, correct in measured
    ]


def fit(measured, names):
    """The weights under which a softmax over each question's sentences finds a right one."""
    train = tables(measured, names)

    def loss(weights):
        total, gradient = PENALTY * weights @ weights, 2 * PENALTY * weights
        for table, correct in train:
            scores = table @ weights
            total += logsumexp(scores) - scores[correct].mean()
            gradient += softmax(scores) @ table - table[correct].mean(axis=0)
        return total, gradient

    bounds = [(FLOORS.get(name), None) for name in names]
    return minimize(loss, np.zeros(len(names)), jac=True, bounds=bounds).x.round(3)


def mean_average_precision(measured, names, weights):
    precisions = []
    for table, correct in tables(measured, names):
        ranks = np.flatnonzero(correct[np.argsort(-table @ weights, kind="stable")]) + 1
        precisions.append(np.mean(np.arange(1, len(ranks) + 1) / ranks))
    return np.mean(precisions)


def report(train, dev):
    """Print each variant's MAP; return the two that ship, as TOML."""
    names = list(dict.fromkeys(name for rows, _ in train for name in rows[0]))
    lines = ["# Fitted on WikiQA's train split by benchmarks/wikiqa.py."]
    print(f"{len(train)} train and {len(dev)} dev questions\nembeddings\tleft out\ttrain\tdev")
    for embeddings in ("without", "with"):
        for left_out in ("nothing", "generalization", "taxonomy", "answer form"):
            dropped = (ANSWER_FORM if left_out == "answer form" else left_out).split()
            used = [n for n in names if n not in dropped + ["meaning"] * (embeddings != "with")]
            weights = fit(train, used)
            figures = (f"{mean_average_precision(s, used, weights):.3f}" for s in (train, dev))
            print(embeddings, left_out, *figures, sep="\t")
            if left_out == "nothing":
                lines += ["", f"[{embeddings}_embeddings]"]
                lines += [f"{name} = {weight}" for name, weight in zip(used, weights, strict=True)]
    return "\n".join(lines) + "\n"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tsv")
    parser.add_argument("--save", action="store_true", help="replace the shipped weights")
    arguments = parser.parse_args()
    ranker = Ranker(Engine.load(Settings()), Taxonomy.load())
    train, dev = (list(measure(ranker, questions(arguments.tsv, s))) for s in ("train", "dev"))
    fitted = report(train, dev)
    if arguments.save:
        WEIGHTS.write_text(fitted, "utf-8")


if __name__ == "__main__":
    main()
