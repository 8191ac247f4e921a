"""Nothing withheld, canceled, embargoed or corrected away is served, and nothing else is lost."""

import json
import random

import pytest

from tests.console.serving import client_of, services_of
from tests.laws.doors import SEEDS, Portal, disagreements
from tests.laws.wire import Model, deliveries
from verifier.readers import read_inputs


def in_runs(seed):
    dice, waiting = random.Random(seed), [document for _, document in deliveries(seed, 70)]
    while waiting:
        size = dice.choice([1, 1, 2, 9])
        yield waiting[:size]
        waiting = waiting[size:]


def as_lines(documents):
    return "".join(f"{json.dumps(document)}\n" for document in documents)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("door", ["files", "http"])
def test_what_is_served_is_what_the_model_shows(door, seed, ingest, store, engine, tmp_path):
    model, portal, client = Model(), Portal(), client_of(services_of(store, engine))
    for number, documents in enumerate(in_runs(f"{door} {seed}")):
        if door == "http":
            assert client.post("/api/items", content=as_lines(documents)).status_code == 200
        else:
            (tmp_path / f"{number}.jsonl").write_text(as_lines(documents))
            for file in (f"{number}.jsonl", f"{number // 2}.jsonl"):  # The second is a replay.
                assert not ingest.process(list(read_inputs([str(tmp_path / file)]))).refusals
        for document in documents:
            model.take(document)
        if number % 3 == 0:
            assert disagreements(model, store, client, portal.follow(store)) == []
    assert disagreements(model, store, client, portal.follow(store)) == []
