"""The share of 100 random learned nodes of the shipped taxonomy that make sense.

python benchmarks/learned_nodes.py

The labels in learned_nodes.tsv are a model's. A node makes sense if it is a well-formed phrase for
a kind, part or aspect of its parent's subject. The sample leaves out the nodes by which the
learner's checks were chosen. Nodes that have no label yet are listed.
"""

import csv
import random
import sys
from pathlib import Path

from verifier.analysis.knowledge.taxonomy import Taxonomy, written


def main():
    learned = sorted(written(path) for path, node in Taxonomy.load().nodes.items() if node.learned)
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8") as lines:
        rows = list(csv.DictReader(lines, delimiter="\t"))
    labels = {row["path"]: row["makes_sense"] for row in rows}
    tuned_on = {row["path"] for row in rows if row["sample"] == "tuning"}
    sample = random.Random(0).sample([path for path in learned if path not in tuned_on], 100)
    if unlabelled := [path for path in sample if path not in labels]:
        sys.exit("\n".join(["Not labelled:", *unlabelled]))
    print(
        f"{sum(labels[path] == '1' for path in sample)} of 100 make sense; {len(learned)} learned"
    )


if __name__ == "__main__":
    main()
