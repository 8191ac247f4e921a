"""A portal's related boxes, kept current from the decisions topic alone.

    python portal.py boxes.db follow HOST:PORT [TOPIC]
    python portal.py boxes.db show ITEM_ID

It needs only kafka-python, and nothing of the verifier's.
"""

import json
import sqlite3
import sys

from kafka import KafkaConsumer, TopicPartition

TABLES = """
CREATE TABLE IF NOT EXISTS links (
    id TEXT PRIMARY KEY, seed TEXT, candidate TEXT, passed INT, by_editor INT, score REAL, seq INT);
CREATE INDEX IF NOT EXISTS by_seed ON links (seed);
CREATE INDEX IF NOT EXISTS by_candidate ON links (candidate);
CREATE TABLE IF NOT EXISTS offsets (partition INT PRIMARY KEY, next INT);
"""

# A pair's highest seq is the truth. FAILED rows are kept for their seq, so that a late repeat of
# an older PASSED cannot bring a retracted link back.
APPLY = """
INSERT INTO links
VALUES (:id, :seed, :candidate, :decision = 'PASSED', :gate IS 'editor', :score, :seq)
ON CONFLICT (id) DO UPDATE
SET passed = excluded.passed, by_editor = excluded.by_editor, score = excluded.score,
    seq = excluded.seq
WHERE excluded.seq > links.seq
"""

# A link shows on the pages at both of its ends.
BOX = """
SELECT iif(seed = :item, candidate, seed) FROM links
WHERE passed AND (seed = :item OR candidate = :item)
ORDER BY by_editor DESC, score DESC, seq
"""


def open_boxes(path):
    boxes = sqlite3.connect(path)
    boxes.executescript(TABLES)
    return boxes


def apply(boxes, decision):
    boxes.execute(APPLY, decision)


def box(boxes, item_id):
    """The ids to show beside an item, best first."""
    return [other for (other,) in boxes.execute(BOX, {"item": item_id})]


def follow(boxes, brokers, topic="news.decisions"):
    """Offsets are saved in the same transaction as the links, so a crash loses nothing."""
    consumer = KafkaConsumer(bootstrap_servers=brokers, auto_offset_reset="earliest")
    if not (numbers := consumer.partitions_for_topic(topic)):
        sys.exit(f"There is no topic {topic}.")
    consumer.assign([TopicPartition(topic, number) for number in numbers])
    for number, offset in boxes.execute("SELECT * FROM offsets"):
        consumer.seek(TopicPartition(topic, number), offset)
    while True:
        for partition, messages in consumer.poll(1000).items():
            with boxes:
                for message in messages:
                    apply(boxes, json.loads(message.value))
                place = partition.partition, messages[-1].offset + 1
                boxes.execute("REPLACE INTO offsets VALUES (?, ?)", place)


if __name__ == "__main__":
    match sys.argv[1:]:
        case [path, "follow", brokers, *topic]:
            follow(open_boxes(path), brokers, *topic)
        case [path, "show", item_id]:
            print(*box(open_boxes(path), item_id), sep="\n")
        case _:
            sys.exit(__doc__)
