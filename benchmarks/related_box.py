"""How fast `verifier serve` gives related boxes, top stories and pages, over loopback HTTP.

From the repository's root: python -m benchmarks.related_box STORE
"""

import random
import re
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import httpx2
import numpy as np
import typer

from tests.news import COMMAND
from verifier.store import Store

PAGE_REQUESTS = 30


def main(db: str, requests: int = 2000, clients: int = 4):
    """DB is a store that `verifier run` has filled. Boxes are asked for random articles."""
    with Store(db, create=False) as store, store.reading() as session:
        stories = dict(session.stories.membership())
        items = session.items.get(stories).values()
    times = [datetime.fromtimestamp(item.moment, UTC).isoformat() for item in items]
    ids = random.Random(1).choices(list(stories), k=requests)
    boxes = [("/api/related", {"id": key}) for key in ids]
    with serving(db if "://" in db else Path(db).absolute()) as client:
        # These wait until the models and both indexes are loaded.
        client.post("/api/judge", json={"seed": ids[0], "candidate": ids[1]}).raise_for_status()
        client.get("/pick", params={"item": ids[0]}).raise_for_status()
        sizes = [len(client.get(path, params=q).json()["related"]) for path, q in boxes[:200]]
        print(f"{len(stories):,} articles; {np.mean(sizes):.1f} items in a box on average")
        measure("related box, 1 client", client, boxes)
        measure(f"related box, {clients} clients", client, boxes, clients)
        measure("top stories", client, [("/api/top", {})] * requests)
        moments = random.Random(1).sample(times, min(len(times), PAGE_REQUESTS))
        measure("top stories, of the past", client, [("/api/top", {"at": at}) for at in moments])
        some = ids[:PAGE_REQUESTS]
        measure("front page", client, [("/", {})] * PAGE_REQUESTS)
        measure("list of stories", client, [("/stories", {})] * PAGE_REQUESTS)
        measure("a story", client, [(f"/stories/{stories[key]}", {}) for key in some])
        measure("review queue", client, [("/review", {"skip": n}) for n in range(PAGE_REQUESTS)])


def measure(name, client, calls, clients=1):
    def milliseconds(call):
        started = time.perf_counter()
        client.get(call[0], params=call[1]).raise_for_status()
        return 1000 * (time.perf_counter() - started)

    started = time.perf_counter()
    with ThreadPoolExecutor(clients) as threads:
        p50, p99 = np.percentile(list(threads.map(milliseconds, calls)), [50, 99])
    rate = len(calls) / (time.perf_counter() - started)
    print(f"{name:24} p50 {p50:6.1f} ms   p99 {p99:6.1f} ms   {rate:5.0f} a second", flush=True)


@contextmanager
def serving(db):
    """In an empty folder, so that no verifier.toml asks for keys."""
    command = [*COMMAND, "serve", "--db", str(db), "--host", "127.0.0.1", "--port", "0"]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as server,
    ):
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", server.stderr.readline())[0]
            with httpx2.Client(base_url=url, trust_env=False, timeout=300) as client:
                yield client
        finally:
            server.terminate()


if __name__ == "__main__":
    typer.run(main)
