"""The Kafka worker against a real broker and a real PostgreSQL, both started here on loopback.

From the repository's root: python -m benchmarks.kafka_service --help
"""

import csv
import json
import os
import shutil
import subprocess
import tempfile
import threading
import time
from collections import Counter
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import typer
from kafka import KafkaProducer
from xopen import xopen

from tests.chaos import b_cubed, soak, stories_in, survive
from tests.news import COMMAND
from tests.servers import Kafka, Postgres
from tests.stream import Stream
from verifier.engine import Engine
from verifier.settings import Settings
from verifier.store import Store
from verifier_consumers import broker

WARM_UP = 128
MEGABYTE = 1e6

app = typer.Typer(help=__doc__, no_args_is_help=True, pretty_exceptions_enable=False)


@app.command()
def chaos(corpus: Path, labelled: Path, articles: int = 3000, bad: int = 50, kills: int = 5):
    """A labelled set's articles among the corpus's, through crashes, freezes and restarts."""
    known = read(labelled / "items.jsonl")[:articles]
    items = interleaved(known, read(corpus)[: articles - len(known)])
    with (labelled / "stories.tsv").open(encoding="utf-8") as file:
        story_of = {row["id"]: row["story"] for row in csv.DictReader(file, delimiter="\t")}
    truth = {item["id"]: story_of[item["id"]] for item in known}
    with servers() as (kafka, postgres, folder):
        with Stream(kafka, postgres.new_database(), folder, partitions=12) as stream:
            findings = survive(stream, kafka, postgres, items, bad, kills, print)
            streamed = b_cubed(stories_in(stream.store), truth)
        run(items, folder / "run.db", folder)
        with Store(folder / "run.db") as store:
            alone = b_cubed(stories_in(store), truth)
    print(findings)
    print(f"B-cubed F1: workers {streamed:.4f}, run {alone:.4f}")
    raise typer.Exit(int(bool(findings.faults) or abs(streamed - alone) > 0.01))


@app.command("soak")
def run_soak(faults: int = 200, seed: int = 0):
    """Corrections and takedowns through random faults, after which all doors must agree."""
    struck = Counter()

    def report(name):
        struck[name] += 1
        print(struck.total(), name, flush=True)

    with (
        servers() as (kafka, postgres, folder),
        Stream(kafka, postgres.new_database(), folder, partitions=6) as stream,
    ):
        found = soak(stream, kafka, postgres, Engine.load(Settings()), faults, seed, report)
        print(dict(struck), f"{len(stream.values('decisions'))} decisions published")
    print(*found or ["All agree with the model."], sep="\n")
    raise typer.Exit(int(bool(found)))


@app.command()
def throughput(corpus: Path, articles: int = 1500, latency_seconds: int = 30):
    """Articles a second for `run` and 1, 2 and 4 workers, and the delay at half of one's rate."""
    everything = read(corpus)
    items, later = everything[: WARM_UP + articles], everything[WARM_UP + articles :]
    with servers() as (kafka, postgres, folder):
        rates = {}
        for name, new_db in (
            ("SQLite", lambda: fresh(folder)),
            ("PostgreSQL", postgres.new_database),
        ):
            start_up = run(items[:WARM_UP], new_db(), folder)
            rates[name] = articles / (run(items, new_db(), folder) - start_up)
            print(f"run on {name}: {rates[name]:.1f} articles/s")
        with Stream(kafka, postgres.new_database(), folder, partitions=12) as stream:
            one = drain(stream, items, workers=1)
            print(
                *(f"  {one / rate:.2f} of run on {name}" for name, rate in rates.items()), sep="\n"
            )
            delays = produce_to_decision(stream, later[: int(latency_seconds * one / 2)], one / 2)
            p50, p99 = np.percentile(delays, (50, 99))
            print(f"  at {one / 2:.1f}/s, produce to decision: p50 {p50:.2f} s, p99 {p99:.2f} s")
        for workers in (2, 4):
            with Stream(kafka, postgres.new_database(), folder, partitions=12) as stream:
                print(f"  {drain(stream, items, workers) / one:.2f} times one worker")


@app.command()
def memory(corpus: Path, articles: int = 20_000, index_size: int = 5000):
    """A worker's growth once its index is full; then the start of one that loads everything."""
    items, step = read(corpus)[:articles], max(1, index_size // 10)
    with (
        servers() as (kafka, postgres, folder),
        Stream(kafka, postgres.new_database(), folder, partitions=12) as stream,
    ):
        sizes = []
        with stream.worker(index_size=index_size) as worker:
            for start in range(0, len(items), step):
                stream.send("items", *items[start : start + step])
                stream.settle(timeout=600)
                if worker.metric("verifier_index_items") >= index_size:
                    sizes.append(worker.metric("process_resident_memory_bytes") / MEGABYTE)
                    print(f"{min(start + step, len(items))} articles: {sizes[-1]:.0f} MB")
        print(f"growth with the index full: {max(sizes) / sizes[0] - 1:.1%}")
        time_start(stream)


@app.command()
def start_up(store: Path):
    """Seconds until a worker is ready on a copy of a SQLite store."""
    with (
        tempfile.TemporaryDirectory() as folder,
        Kafka(folder) as kafka,
        Stream(kafka, shutil.copy(store, Path(folder, "copy.db")), folder) as stream,
    ):
        time_start(stream)


@contextmanager
def servers():
    with tempfile.TemporaryDirectory() as folder, Kafka(folder) as kafka, Postgres(folder) as db:
        yield kafka, db, Path(folder)


def read(path):
    with xopen(path, encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def interleaved(*lists):
    """Evenly mixed, each list in its own order."""
    placed = ((n / len(items), item) for items in lists for n, item in enumerate(items))
    return [item for _, item in sorted(placed, key=lambda pair: pair[0])]


def fresh(folder):
    return Path(tempfile.mkdtemp(dir=folder), "news.db")


def run(items, db, folder):
    """The seconds that `verifier run` takes on one core, writing decisions out as a worker does."""
    source = fresh(folder).with_name("items.jsonl")
    source.write_text("".join(json.dumps(item) + "\n" for item in items))
    started = time.perf_counter()
    command = [*COMMAND, "run", source, "--db", db, "--out", source.with_name("out.jsonl")]
    core = str(min(os.sched_getaffinity(0)))
    subprocess.run(["taskset", "-c", core, *command], check=True, stderr=subprocess.DEVNULL)
    return time.perf_counter() - started


def drain(stream, items, workers):
    """The rate from the first message sent to the last decision published. Workers stay up."""
    started = [stream.worker() for _ in range(workers)]
    for worker in started:
        worker.start()
    stream.send("items", *items[:WARM_UP])
    stream.settle()

    def spent():
        names = "verifier_write_lock_seconds_total", "process_cpu_seconds_total"
        totals = (sum(worker.metric(name) for worker in started) for name in names)
        return np.array([time.perf_counter(), *totals])

    before, count = spent(), len(items) - WARM_UP
    stream.send("items", *items[WARM_UP:])
    stream.settle(timeout=3600)
    seconds, locked, cpu = spent() - before
    print(
        f"{workers} worker(s): {count / seconds:.1f} articles/s; an article takes "
        f"{1000 * cpu / count:.1f} ms of CPU and {1000 * locked / count:.1f} ms under the "
        f"write lock, which is held {locked / seconds:.0%} of the time"
    )
    return count / seconds


def produce_to_decision(stream, items, rate):
    """For each article, the seconds until a consumer has a decision that it is seed of."""
    sent, seen = {}, {}
    with (
        closing(KafkaProducer(**stream.settings.connection())) as producer,
        closing(broker.new_consumer(stream.settings)) as consumer,
    ):
        partitions = broker.partitions_of(consumer, [stream.topic("decisions")])
        consumer.assign(partitions)
        for partition, end in consumer.end_offsets(partitions).items():
            consumer.seek(partition, end)

        def produce():
            started = time.perf_counter()
            for number, item in enumerate(items):
                time.sleep(max(0, started + number / rate - time.perf_counter()))
                key = item["id"].encode()
                sent[key] = time.perf_counter()
                producer.send(stream.topic("items"), json.dumps(item).encode(), key)
            producer.flush()
            stream.settle()

        sender = threading.Thread(target=produce)
        sender.start()
        while (polled := consumer.poll(500)) or sender.is_alive():
            now = time.perf_counter()
            seen = {m.key: now for messages in polled.values() for m in messages} | seen
    return [seen[key] - sent[key] for key in sent if key in seen]


def time_start(stream):
    started = time.perf_counter()
    with stream.worker() as worker:
        seconds, count = time.perf_counter() - started, worker.metric("verifier_index_items")
        size = worker.metric("process_resident_memory_bytes") / MEGABYTE
    print(f"ready in {seconds:.1f} s with {count:.0f} texts in the index, at {size:.0f} MB")


if __name__ == "__main__":
    app()
