"""Items a second: `run` beside embedding alone, and an item sent alone beside one in a batch.

    python -m benchmarks.speed ITEMS.jsonl [--beside OTHER_VERIFIER]

Embedding alone is the shipped encoder on each item's first 128 tokens, the most that it reads.
"""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

import typer

from tests.news import COMMAND
from verifier import Verifier
from verifier.analysis.embedder import MOST_TOKENS, Embedder

SENT_ALONE = 200


def run_seconds(command, items, cores):
    with tempfile.TemporaryDirectory() as folder:
        arguments = ["run", items, "--db", f"{folder}/db", "--out", f"{folder}/out.jsonl"]
        started = time.perf_counter()
        subprocess.run(
            [*command, *arguments],
            check=True,
            capture_output=True,
            preexec_fn=lambda: os.sched_setaffinity(0, cores),
        )
        return time.perf_counter() - started


def embedding_seconds(items):
    started, encoder = time.perf_counter(), Embedder.english()
    for item in items:
        encoder.embed(f"{item.get('title', '')} {item.get('text', '')}", MOST_TOKENS)
    return time.perf_counter() - started


def cpu_seconds_an_item(news, batches):
    started = time.process_time()
    for batch in batches:
        news.add(batch)
    return (time.process_time() - started) / sum(map(len, batches))


def main(path: Path, beside: Path | None = None):
    items = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    cores = sorted(os.sched_getaffinity(0))
    seconds = {
        "run on one core": run_seconds(COMMAND, path, cores[:1]),
        "run on two cores": run_seconds(COMMAND, path, cores[:2]),
        "embedding alone": embedding_seconds(items),
    }
    if beside:
        seconds["the other, on one core"] = run_seconds([beside], path, cores[:1])
    for name, taken in seconds.items():
        print(f"{name}: {len(items) / taken:.1f} a second")
    with tempfile.TemporaryDirectory() as folder, Verifier(f"{folder}/db") as news:
        news.add(items[:1000])
        alone = cpu_seconds_an_item(news, [[item] for item in items[1000:][:SENT_ALONE]])
        together = cpu_seconds_an_item(news, [items[1000 + SENT_ALONE :][:1000]])
    print(f"CPU time an item: {1000 * alone:.0f} ms alone, {1000 * together:.0f} ms in a batch")


if __name__ == "__main__":
    typer.run(main)
