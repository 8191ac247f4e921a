"""Fictional items, and short ways to send them and to run the command."""

import subprocess
import sys

from verifier.commands.demo import SAMPLE
from verifier.readers import Record, parse_item, read_inputs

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


def send(pipeline, *items):
    return pipeline.process([record(item) for item in items])


def verifier(*arguments, **options):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300, **options)
