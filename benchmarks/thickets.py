"""How often each kind of thicket arc fires on real leads, and what thickets and lattices cost.

python benchmarks/thickets.py CORPUS
"""

import argparse
import tempfile
import time
from collections import Counter
from itertools import islice
from pathlib import Path

from verifier.engine import Engine
from verifier.linguistics.reference import ArcKind
from verifier.model.thicket import thicket_of
from verifier.readers import Record, read_inputs
from verifier.retrieval.search.branches import MOST_REPORTS, branches_of
from verifier.settings import Settings
from verifier.store import Store
from verifier.store.writers.said import Said


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--every", type=int, default=20, help="take every Nth article")
    arguments = parser.parse_args()
    records = (r for r in read_inputs([arguments.corpus]) if isinstance(r, Record))
    items = [record.item for record in islice(records, 0, None, arguments.every)]
    profiles = Engine.load(Settings()).analyzer.analyze(items)

    parses = [profile.parse for profile in profiles]
    started = time.process_time()
    thickets = [thicket_of(profile) for profile in profiles]
    each = (time.process_time() - started) / len(parses)
    print(f"{len(parses)} leads; a thicket takes {each * 1000:.2f} ms to build")
    for kind in ArcKind:
        counts = [sum(arc.kind is kind for arc in thicket.arcs) for thicket in thickets]
        share, mean = sum(map(bool, counts)) / len(counts), sum(counts) / len(counts)
        print(f"{kind:15} in {share:6.1%} of leads, {mean:.2f} a lead")
    print(Counter(arc.label for t in thickets for arc in t.arcs if arc.label).most_common())

    # The articles that share the commonest leading name stand in for a large story.
    ((name, _),) = Counter(p.people[0].words[-1] for p in profiles if p.people).most_common(1)
    story = sorted(profiles, key=lambda p: name not in p.parse.lemmas)[:MOST_REPORTS]
    with tempfile.TemporaryDirectory() as folder, Store(Path(folder) / "story.db") as store:
        with store.writing() as session:
            session.of(Said).save_contents(story)
        with store.reading() as session:
            started = time.process_time()
            reports = session.documents.items(profile.item.id for profile in story)
            top = branches_of(session, list(reports.values()))
    seconds, concepts = time.process_time() - started, len(list(top.outline()))
    print(f"The lattice of {len(story)} articles: {concepts} concepts in {seconds:.2f} s")


if __name__ == "__main__":
    main()
