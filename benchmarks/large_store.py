"""Makes a large store with many editors' actions, and times every door on any store.

From the repository's root: python -m benchmarks.large_store --help
"""

import json
import random
import re
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing, suppress
from pathlib import Path
from statistics import median

from typer import Typer

from benchmarks.related_box import serving
from tests.news import COMMAND
from verifier import Verifier
from verifier.editorial import actions
from verifier.editorial.verdicts import give_verdict
from verifier.errors import VerifierError
from verifier.model.addresses import address_key
from verifier.model.decision import Outcome, pair_id
from verifier.store import Store
from verifier.store.packing import compress, decompress

app = Typer(add_completion=False)
SEQS = "seq", "arrival", "revised", "measured", "stamp"
STORIES = "formed", "story", "merged_into", "thread", "formed_thread"
TABLES = "items documents gists wordings stories pairs decisions events close_calls"


@app.command()
def grow(store: Path, out: Path, times: int = 10, edits: int = 10_000):
    """Repeats a SQLite store, each time a year earlier, then has editors act on it at random."""
    Store(shutil.copy(store, out)).close()
    with closing(sqlite3.connect(out)) as db, db:
        db.row_factory = sqlite3.Row
        (head,) = db.execute("SELECT seq FROM log_head").fetchone()
        pairs = {row[0]: row[1:] for row in db.execute("SELECT id, seed, candidate FROM pairs")}
        for table in TABLES.split():
            rows = db.execute(f"SELECT * FROM {table}").fetchall()
            insert = f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})"
            for copy in range(1, times):
                made = (repeated(table, dict(row), copy, copy * head, pairs) for row in rows)
                db.executemany(insert, (list(row.values()) for row in made))
        db.execute("UPDATE log_head SET seq = ?", [times * head])
        links = db.execute("SELECT seed, candidate FROM pairs").fetchall()
    with Store(out) as opened:
        edit(opened, random.Random(0).sample(links, 2 * edits), edits)


def repeated(table, row, copy, offset, pairs):
    def renamed(key):
        return f"{key}~{copy}"

    def renumbered(story):
        return re.sub(r"\d+", lambda number: str(int(number[0]) + offset), story, count=1)

    def paired(key):
        return pair_id(*map(renamed, pairs[key]))

    changes = {
        **dict.fromkeys(SEQS, lambda seq: seq + offset),
        **dict.fromkeys(STORIES, renumbered),
        **dict.fromkeys(("seed", "candidate", "copy_of"), renamed),
        **dict.fromkeys(("published", "recency"), lambda at: at - copy * 365 * 86_400),
        "id": {"stories": renumbered, "pairs": paired}.get(table, renamed),
        "pair": paired,
        "text_key": lambda key: f"{copy:02x}{key[2:]}",
        "gist": lambda gist: bytes([gist[0] ^ copy]) + gist[1:],
    }
    row |= {name: change(row[name]) for name, change in changes.items() if row.get(name)}
    if table == "items":
        row["url"] = f"https://example.org/{row['id']}"
        row["address"] = address_key(row["url"])
    elif table == "documents":
        row["item"] = repacked(row["item"], lambda item: {"id": row["id"]})
    elif table == "decisions":
        row["decision"] = repacked(
            row["decision"],
            lambda d: (
                {"id": row["pair"], "seq": row["seq"]}
                | {k: renamed(d[k]) for k in ("seed", "candidate")}
            ),
        )
    return row


def repacked(blob, changes):
    content = json.loads(decompress(blob))
    return compress(json.dumps(content | changes(content)).encode())


def edit(store, pairs, count):
    """Half are verdicts, and the rest pins, exclusions, merges and splits."""
    started, done = time.perf_counter(), 0
    for number, (seed, candidate) in enumerate(pairs):
        with suppress(VerifierError), store.writing() as session:
            ours, theirs = (session.items.get([key])[key].story for key in (seed, candidate))
            action, *arguments = [
                (actions.pin, candidate, ours),
                (actions.exclude, candidate, ours),
                (actions.merge, ours, theirs),
                (actions.split, ours, [seed]),
                *[(give_verdict, seed, candidate, outcome) for outcome in [*Outcome] * 2],
            ][number % 8]
            done += bool(action(session, "ana", *arguments))
        if done == count:
            break
    print(f"{done:,} actions, {(time.perf_counter() - started) / done * 1000:.0f} ms each")


@app.command()
def doors(store: Path, query: str = "police shooting"):
    """Seconds for each command and Python call, and milliseconds for each route. It writes."""
    with Store(store, create=False) as opened, opened.reading() as session:
        members = dict(session.stories.membership())
        some = random.Random(1).sample(sorted(members), min(len(members), 200))
        links = session.decisions.links_of(some, only_passed=True)[:9]
        urls = [s.url for s in session.items.get(some).values() if s.url]
    seed, candidate = links[0].seed, links[0].candidate
    for arguments in (
        ["top"],
        ["related", seed],
        ["explain", seed, candidate],
        ["explain", *some[:2]],
        ["stories", "--format", "tsv"],
        ["stories"],
        ["stories", members[seed]],
        ["search", query],
        ["report"],
        ["report"],
        ["versions", "list"],
        ["prune", "--older-than", "1", "--dry-run"],
        ["purge", "--older-than", "9000", "--dry-run"],
        ["reread"],
    ):
        command = [*COMMAND, *arguments, "--db", store]
        show(
            " ".join(arguments),
            lambda c=command: subprocess.run(c, capture_output=True, check=True),
        )
    with Verifier(store) as news:
        show("Verifier.top", news.top)
        show("Verifier.related", lambda: news.related(seed))
        show("Verifier.stories", news.stories)
        for name in ("first", "second"):
            item = {"id": f"{name} {time.time()}", "title": f"{name} {query} in Leeds"}
            show(f"Verifier.add, {name}", lambda item=item: news.add([item]))
    pairs = [{"seed": link.seed, "candidate": link.candidate} for link in links]
    ids, stories = (
        [{"id": pair["seed"]} for pair in pairs],
        [members[pair["seed"]] for pair in pairs],
    )
    with serving(store.absolute()) as client:
        show("serve, until it can search", lambda: client.get("/search", params={"q": query}))
        plain = """/ /stories /review /activity /audit /quality /weights /taxonomy
            /vocabulary /metrics /api/top /api/stories /api/events /api/quality"""
        routes = {path: [(path, {})] * 5 for path in plain.split()}
        for paths, queries in (
            ("/item /api/items /api/related", ids),
            ("/decision /api/decision", pairs),
            ("/search /api/search", [{"q": query}] * 5),
            ("/pick", [{"item": each["id"]} for each in ids]),
            ("/api/lattice", [{"story": story} for story in stories]),
        ):
            routes |= {path: [(path, each) for each in queries] for path in paths.split()}
        routes["/api/related?url="] = [("/api/related", {"url": url}) for url in urls[:9]]
        for path in ("/stories/s", "/api/stories/s", "/threads/t", "/api/threads/t"):
            routes[f"{path}…"] = [(path + story[1:], {}) for story in stories]
        for name, calls in routes.items():
            if times := [
                seconds(lambda c=c: client.get(c[0], params=c[1]).raise_for_status()) for c in calls
            ]:
                print(
                    f"{name:30} {1000 * median(times):6.0f} ms, at worst {1000 * max(times):.0f}",
                    flush=True,
                )


def seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def show(name, work):
    print(f"{name[:44]:44} {seconds(work):6.2f} s", flush=True)


if __name__ == "__main__":
    app()
