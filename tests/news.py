"""Fictional items, and short ways to send them and to run the command."""

import subprocess
import sys
from collections import defaultdict

from verifier.commands.demo import SAMPLE
from verifier.readers import Record, parse_item, read_inputs
from verifier.retrieval.collection import Collection
from verifier.serving.box import related_decisions

ITEMS = {record.item.id: record.item for record in read_inputs([str(SAMPLE)])}
COMMAND = [sys.executable, "-m", "verifier"]


def sample(item_id, **changes):
    """An item of the demo's sample, with some fields changed."""
    return parse_item(ITEMS[item_id].model_dump(mode="json") | changes)


def record(item, origin="test"):
    """From an Item, a sample item's id, or a dict of fields."""
    if isinstance(item, str):
        return Record(origin, ITEMS[item])
    return Record(origin, parse_item(item) if isinstance(item, dict) else item)


def send(ingest, *items):
    return ingest.process([record(item) for item in items])


def verifier(*arguments, **options):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300, **options)


def related(store, item_id):
    with store.reading() as session:
        return [decision.other_than(item_id) for decision in related_decisions(session, item_id)]


def act(store, action, *arguments, **keywords):
    """Commit an editor's action, and return what it logged."""
    with store.writing() as session:
        return action(session, "ana", *arguments, **keywords)


def logged(store):
    with store.reading() as session:
        return session.log.page(0, 1_000_000)[0]


def stories(store):
    """The stories, each as the set of its seeds."""
    members = defaultdict(set)
    with store.reading() as session:
        for item_id, story in session.stories.membership():
            members[story].add(item_id)
    return sorted(members.values(), key=min)


def pair_of(engine, seed, candidate):
    """Two items with no corpus around them. Each is a text, or a dict of fields."""
    items = [
        record({"id": name, **({"text": fields} if isinstance(fields, str) else fields)})
        for name, fields in (("seed", seed), ("candidate", candidate))
    ]
    return Collection(items, engine.analyzer).pair("seed", "candidate")


def judge(engine, seed, candidate):
    return engine.chain.judge(pair_of(engine, seed, candidate))
