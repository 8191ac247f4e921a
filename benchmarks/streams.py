"""Cuts a labelled set down to the streams on which a threshold is least likely to hold.

    python -m benchmarks.streams SET FOLDER

It writes a set for each, which `accuracy.py` can score: a sparse one, the largest outlet's, the
largest thread's, and the items nearest in meaning to that thread, which are on one subject.
"""

import csv
import json
import random
import sys
from collections import Counter
from pathlib import Path

from verifier.analysis import models
from verifier.analysis.knowledge.packing import unit

SHARE_KEPT = 0.25


def main(source: Path, folder: Path) -> None:
    items = [json.loads(line) for line in (source / "items.jsonl").open(encoding="utf-8")]
    with (source / "stories.tsv").open(encoding="utf-8") as lines:
        threads = {row["id"]: row["thread"] for row in csv.DictReader(lines, delimiter="\t")}
    ((outlet, _),) = Counter(item.get("source") for item in items).most_common(1)
    ((thread, _),) = Counter(filter(None, threads.values())).most_common(1)
    vectors = unit([models.embedder().embed(f"{i['title']} {i.get('text', '')}") for i in items])
    nearness = vectors @ vectors[[threads[item["id"]] == thread for item in items]].mean(axis=0)
    count = round(SHARE_KEPT * len(items))
    streams = {
        "sparse": random.Random(0).sample(items, count),
        "outlet": [item for item in items if item.get("source") == outlet],
        "thread": [item for item in items if threads[item["id"]] == thread],
        "subject": [items[at] for at in (-nearness).argsort()[:count]],
    }
    for name, kept in streams.items():
        ids = {item["id"] for item in kept}
        (out := folder / f"{source.name}-{name}").mkdir(parents=True)
        wanted = (json.dumps(item) + "\n" for item in items if item["id"] in ids)
        (out / "items.jsonl").write_text("".join(wanted), "utf-8")
        for table, id_columns in (("stories.tsv", 1), ("pairs.tsv", 2)):
            head, *rows = (source / table).read_text("utf-8").splitlines(keepends=True)
            rows = [row for row in rows if ids.issuperset(row.split("\t")[:id_columns])]
            (out / table).write_text("".join([head, *rows]), "utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
