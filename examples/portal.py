"""A portal's related boxes and stories, kept current from the two output topics alone.

    python portal.py boxes.db load SNAPSHOT
    python portal.py boxes.db follow HOST:PORT [DECISIONS_TOPIC [STORIES_TOPIC]]
    python portal.py boxes.db show ITEM_ID

It needs only kafka-python, and nothing of the verifier's.
"""

import json
import sqlite3
import sys
from pathlib import Path

from kafka import KafkaConsumer, TopicPartition

TABLES = """
CREATE TABLE IF NOT EXISTS links (
    id TEXT PRIMARY KEY, seed TEXT, candidate TEXT, passed INT, by_editor INT, score REAL, seq INT);
CREATE INDEX IF NOT EXISTS by_seed ON links (seed);
CREATE INDEX IF NOT EXISTS by_candidate ON links (candidate);
CREATE TABLE IF NOT EXISTS copies (item TEXT PRIMARY KEY, original TEXT, seq INT);
CREATE INDEX IF NOT EXISTS by_original ON copies (original);
CREATE TABLE IF NOT EXISTS places (item TEXT PRIMARY KEY, story TEXT, seq INT);
CREATE TABLE IF NOT EXISTS merges (merged TEXT PRIMARY KEY, story TEXT);
CREATE TABLE IF NOT EXISTS snapshot (seq INT);
CREATE TABLE IF NOT EXISTS positions (
    topic TEXT, partition INT, next INT, PRIMARY KEY (topic, partition));
"""

# The highest seq is the truth. FAILED rows are kept for their seq, so that a late repeat of an
# older PASSED cannot bring a retracted link back.
APPLY = {
    "decision": """
        REPLACE INTO links
        SELECT :id, :seed, :candidate, :decision = 'PASSED', :gate IS 'editor', :score, :seq
        WHERE NOT EXISTS (SELECT 1 FROM links WHERE id = :id AND seq >= :seq)""",
    "copy": """
        REPLACE INTO copies SELECT :item, :original, :seq
        WHERE NOT EXISTS (SELECT 1 FROM copies WHERE item = :item AND seq >= :seq)""",
    "move": """
        REPLACE INTO places SELECT :item, :story, :seq
        WHERE NOT EXISTS (SELECT 1 FROM places WHERE item = :item AND seq >= :seq)""",
    "merge": "REPLACE INTO merges VALUES (:merged, :story)",
    "snapshot": "INSERT INTO snapshot VALUES (:seq)",
}

# A link shows on the pages at both of its ends. Copies share their links, and are listed once.
BOX = """
WITH text(id) AS (SELECT coalesce((SELECT original FROM copies WHERE item = :item), :item)),
     ours(id) AS (SELECT id FROM text UNION SELECT item FROM copies WHERE original IN text),
     met AS (SELECT iif(seed IN ours, candidate, seed) AS other, by_editor, score FROM links
             WHERE passed AND (seed IN ours OR candidate IN ours))
SELECT coalesce(original, other) AS shown FROM met LEFT JOIN copies ON item = other
WHERE other NOT IN ours GROUP BY shown ORDER BY max(by_editor) DESC, max(score) DESC
"""

STORY = """
WITH RECURSIVE trail(story, step) AS (
    SELECT story, 0 FROM places WHERE item = :item
    UNION ALL SELECT merges.story, step + 1 FROM trail JOIN merges ON merged = trail.story)
SELECT story FROM trail ORDER BY step DESC LIMIT 1
"""


def open_boxes(path):
    boxes = sqlite3.connect(path)
    boxes.executescript(TABLES)
    return boxes


def apply(boxes, message):
    """Editors' own entries can be passed over: all that they cause is published too."""
    is_in_snapshot = boxes.execute("SELECT 1 FROM snapshot WHERE seq >= :seq", message).fetchone()
    if not is_in_snapshot and (statement := APPLY.get(message.get("type", "decision"))):
        boxes.execute(statement, message)


def load(boxes, lines):
    """Start afresh from `verifier snapshot`, unless it is cut off."""
    with boxes:
        for table in ("links", "copies", "places", "merges", "snapshot", "positions"):
            boxes.execute(f"DELETE FROM {table}")
        for line in lines:
            apply(boxes, json.loads(line))
        if not boxes.execute("SELECT 1 FROM snapshot").fetchone():
            sys.exit("The snapshot is cut off.")


def box(boxes, item_id):
    """The ids to show beside an item, best first."""
    return [other for (other,) in boxes.execute(BOX, {"item": item_id})]


def story(boxes, item_id):
    return next((found for (found,) in boxes.execute(STORY, {"item": item_id})), None)


def follow(boxes, brokers, decisions="news.decisions", stories="news.stories"):
    """Offsets are saved in the same transaction as the links, so a crash loses nothing."""
    consumer = KafkaConsumer(bootstrap_servers=brokers, auto_offset_reset="earliest")
    numbers = {topic: consumer.partitions_for_topic(topic) or () for topic in (decisions, stories)}
    if not numbers[decisions]:
        sys.exit(f"There is no topic {decisions}.")
    consumer.assign([TopicPartition(topic, n) for topic in numbers for n in numbers[topic]])
    for topic, number, offset in boxes.execute("SELECT * FROM positions"):
        consumer.seek(TopicPartition(topic, number), offset)
    while True:
        for partition, messages in consumer.poll(1000).items():
            with boxes:
                for message in messages:
                    apply(boxes, json.loads(message.value))
                place = *partition, messages[-1].offset + 1
                boxes.execute("REPLACE INTO positions VALUES (?, ?, ?)", place)


if __name__ == "__main__":
    match sys.argv[1:]:
        case [path, "load", snapshot]:
            with Path(snapshot).open(encoding="utf-8") as lines:
                load(open_boxes(path), lines)
        case [path, "follow", brokers, *topics]:
            follow(open_boxes(path), brokers, *topics)
        case [path, "show", item_id]:
            print(*box(open_boxes(path), item_id), sep="\n")
        case _:
            sys.exit(__doc__)
