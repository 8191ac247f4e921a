"""Whether the top ten are the big stories, at the end of each span of days in a labelled set.

From the repository's root: python -m benchmarks.front_page STORE SET [--cards 40]
"""

import csv
import random
from collections import Counter, defaultdict
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path

import typer

from verifier.front.top import FrontPage
from verifier.store import Store

DAY = 86_400
SILENCE_BETWEEN_SPANS = 7 * DAY


def main(db: str, labelled: Path, cards: int = 0, seed: int = 3):
    """DB has been filled with the set's items. `--cards` prints some at random, to be read."""
    with (labelled / "stories.tsv").open() as table:
        truth = {row["id"]: row["story"] for row in csv.DictReader(table, delimiter="\t")}
    with Store(db, create=False) as store, store.reading() as session:
        front, items = FrontPage(), session.items.get(truth).values()
        moments = [*sorted(item.moment for item in items), float("inf")]
        for end in (a for a, b in pairwise(moments) if b - a > SILENCE_BETWEEN_SPANS):
            sources, told = defaultdict(set), defaultdict(Counter)
            for item in (item for item in items if end - DAY < item.moment <= end):
                sources[truth[item.id]].add(item.source)
                told[item.story][truth[item.id]] += 1
            twentieth = sorted(map(len, sources.values()), reverse=True)[:20][-1]
            at = datetime.fromtimestamp(end, UTC)
            top = [told[card.story].most_common(1)[0][0] for card in front.top(session, at=at)]
            big = sum(len(sources[story]) >= twentieth for story in top)
            print(
                f"{at:%Y-%m-%d}: {len(set(top))} different true stories in {len(top)}; "
                f"{big} have the {twentieth} sources of the twentieth or more"
            )
        sizes = Counter(item.story for item in items if item.story)
        drawn = random.Random(seed).sample(sorted(s for s in sizes if sizes[s] > 1), cards)
        for card in front.cards(session, drawn).values():
            print(f"\n{card.story}: {card.headline}")
            print(*(f"  > {sentence.text}" for sentence in card.summary), sep="\n")
            members = session.documents.items(m.id for m in session.stories.members(card.story))
            print(*(f"    - {item.title}" for item in list(members.values())[:6]), sep="\n")


if __name__ == "__main__":
    typer.run(main)
