"""What each door serves: every live item's story and related box."""

import json
import os
import random
import re
from html import unescape

from examples import portal
from tests.news import verifier
from verifier.serving.box import related_decisions
from verifier.serving.items import UnknownItemError
from verifier.serving.outline import linked
from verifier_consumers.relay import publications
from verifier_consumers.settings import KafkaSettings

# More make a longer search.
SEEDS = range(int(os.environ.get("LAW_SEEDS", "1")))


def by_python(store, ids):
    """With the boxes' order and scores."""
    served = {}
    with store.reading() as session:
        stories = dict(session.stories.membership())
        for key in ids:
            try:
                box = [(d.other_than(key), d.score) for d in related_decisions(session, key)]
            except UnknownItemError:
                continue
            served[key] = stories.get(key), box
    return served


def plainly(served):
    """Without order or scores, and without items that have neither story nor links."""
    return {
        key: (story, {entry[0] for entry in box})
        for key, (story, box) in served.items()
        if story or box
    }


def with_twins(store, ids):
    """As the topics have it. They carry no headlines, so a portal cannot tell near-duplicates."""
    served = plainly(by_python(store, ids))
    with store.reading() as session:
        for key, item in session.items.get(ids).items():
            for entry in linked(session, item) if item.is_live else ():
                served.setdefault(key, (None, set()))[1].add(entry.id)
    return served


def by_api(client, ids):
    answers = (client.get("/api/related", params={"id": key, "limit": 100}) for key in ids)
    return {
        box["id"]: (box["story"], [(card["id"], card["score"] or 0) for card in box["related"]])
        for box in (answer.json() for answer in answers if answer.status_code != 404)
    }


def by_console(client, ids):
    served = {}
    for key in ids:
        if (page := client.get("/item", params={"id": key})).status_code != 404:
            story = re.search(r'href="/stories/([^"]+)">Open its story', page.text)
            listed = re.findall(r'data-item="([^"]+)"', page.text.partition("Near misses")[0])
            served[key] = story and story[1], [(unescape(other), None) for other in listed]
    return served


def by_commands(db, ids):
    def rows(*command):
        return map(
            json.loads, verifier(*command, "--db", db, "--format", "json").stdout.splitlines()
        )

    stories = {row["id"]: row["story"] for row in rows("stories")}
    return {
        key: (
            stories.get(key),
            [
                (({d["seed"], d["candidate"]} - {key}).pop(), d["score"])
                for d in rows("related", key)
            ],
        )
        for key in ids
    }


class Portal:
    """The example portal, which knows only the topics."""

    def __init__(self):
        self._boxes = portal.open_boxes(":memory:")
        self._seq = 0

    def take(self, messages):
        """Out of order and some twice, as the topics may give them."""
        messages = [*messages, *messages[::3]]
        for message in random.Random(0).sample(messages, len(messages)):
            portal.apply(self._boxes, message)
        return self

    def follow(self, store):
        """Without a broker between the relay and the portal."""
        with store.reading() as session:
            events, self._seq = session.log.page(self._seq, 10**6, with_quiet=False)
        return self.take([json.loads(sent.value) for sent in publications(events, KafkaSettings())])

    def served(self, ids):
        boxes = self._boxes
        return {k: (portal.story(boxes, k), [(o, None) for o in portal.box(boxes, k)]) for k in ids}


def disagreements(model, store, client, portal):
    """Where the store, the API or a portal on the topics differs from a model of the wire."""
    ids, live = list(model.said), model.headlines()
    served = by_python(store, ids)
    answers = {key: client.get("/api/items", params={"id": key}) for key in ids}
    shown = {key: answer.json()["title"] for key, answer in answers.items() if answer.is_success}
    listed = {other for _, box in served.values() for other, _ in box}
    with store.reading() as session:
        unjudged = [key for key, item in session.items.get(ids).items() if item.unjudged]
    checks = {
        "live in the store": served.keys() ^ live.keys(),
        "headlines by the API": shown.items() ^ live.items(),
        "hidden, yet linked": listed - live.keys(),
        "in no story": {key for key in served if "story" in key and not served[key][0]},
        "left unjudged": unjudged,
        "boxes by the API": by_api(client, ids) != served,
        "boxes by the topics": plainly(portal.served(ids)) != with_twins(store, ids),
    }
    return [(name, found) for name, found in checks.items() if found]
