"""What the reports of a story, or the results of a search, all share and how they branch."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

from verifier.linguistics.generalization import Parse
from verifier.linguistics.patterns import Concept, Description, Pattern, lattice
from verifier.linguistics.quoting import excerpt
from verifier.linguistics.syntax import PhraseType, Token
from verifier.linguistics.thicket import Thicket
from verifier.linguistics.words import stem
from verifier.model.item import Item
from verifier.model.profile import FIELD_SEPARATOR, fields_of
from verifier.retrieval.rarity import general_rarity
from verifier.serving.items import UnknownItemError, live_items
from verifier.store import Session
from verifier.store.parses import Parses

MOST_REPORTS = 200
MOST_CONCEPTS = 20

_MOST_BRANCHES = 4
_LONGEST_READ = 6
_LONGEST_SHARED = 4
_PHRASES_SHOWN = 6
_WORDINGS_COMPARED = 5


@dataclass(frozen=True)
class Branch:
    """`phrases` are the most telling that all these items share, beyond their parent's."""

    phrases: list[str]
    items: list[str]
    branches: list["Branch"]

    @property
    def unbranched(self) -> list[str]:
        placed = {key for branch in self.branches for key in branch.items}
        return [key for key in self.items if key not in placed]

    def outline(self, depth: int = 0) -> Iterator[tuple[int, "Branch"]]:
        yield depth, self
        for branch in self.branches:
            yield from branch.outline(depth + 1)


def story_branches(session: Session, story: str) -> tuple[Branch, dict[str, Item]]:
    """Copies count once. Of a larger story, the first and the latest reports stand for all."""
    current = session.stories.resolve(story)
    ids = session.stories.ends(current, MOST_REPORTS // 2) if current else []
    states, items = session.items.get(ids), live_items(session, ids)
    texts: dict[str, Item] = {}
    for key in filter(items.__contains__, ids):
        texts.setdefault(states[key].original, items[key])
    if not texts:
        raise UnknownItemError(f"No story has the id {story!r}.")
    return branches_of(session, list(texts.values())), items


def branches_of(session: Session, items: Sequence[Item]) -> Branch:
    parses = session.of(Parses).get(item.id for item in items)
    reports = [_Report(item, parses[item.id]) for item in items if item.id in parses]
    if not reports:
        return Branch([], [], [])
    # A word that only one report has can be in no shared phrase.
    uses = Counter(word for report in reports for word in {w for p in report.phrases for w in p})
    common = {word for word, count in uses.items() if count > 1 or len(reports) == 1}
    descriptions = [
        Description.of(tuple(w for w in phrase if w in common) for phrase in report.phrases)
        for report in reports
    ]
    projected = [description.projected(_LONGEST_SHARED) for description in descriptions]
    top = lattice(projected, MOST_CONCEPTS, _MOST_BRANCHES, _weight)
    return _branch(top, Description.of(()), reports)


class _Report:
    """An item's regular and thicket phrases as stems, each with the tokens behind it."""

    def __init__(self, item: Item, parse: Parse) -> None:
        self.item = item
        runs = [
            [parse.tokens[word] for word in phrase.words if parse.has_content[word]]
            for phrase in parse.phrases
        ]
        runs += [
            [*clause.first.values(), clause.link, *clause.last.values()]
            for clause in Thicket(parse).frames[PhraseType.THICKET]
            if clause.link.lemma in parse.lemmas
        ]
        self.phrases: dict[Pattern, list[Token]] = {}
        for run in runs:
            words = [token for token in run if token.lemma[:1].isalnum()][:_LONGEST_READ]
            self.phrases.setdefault(tuple(stem(token.lemma) for token in words), words)

    def wording(self, pattern: Pattern) -> tuple[Pattern, str]:
        """The lemmas and the words with which this report says the pattern most compactly."""
        readings = []
        for phrase, tokens in self.phrases.items():
            rest = zip(phrase, tokens, strict=True)
            reading = [next((token for have, token in rest if have == w), None) for w in pattern]
            if len(found := list(filter(None, reading))) == len(pattern):
                readings.append(found)
        best = min(readings, key=_skipped)
        content = FIELD_SEPARATOR.join(fields_of(self.item).values())
        said = excerpt(content, (token.span for token in best))
        return tuple(token.lemma for token in best), said


def _skipped(tokens: list[Token]) -> int:
    """Characters that a reader must pass over to see the tokens as one phrase."""
    return sum(abs(after.start - before.end) for before, after in pairwise(tokens))


def _weight(pattern: Pattern) -> float:
    return sum(0.5 + general_rarity(word) for word in pattern)


def _branch(concept: Concept, above: Description, reports: Sequence[_Report]) -> Branch:
    members = [reports[place] for place in concept.members]
    added = sorted(concept.shared.maximal() - above.parts, key=lambda p: (-_weight(p), p))
    return Branch(
        [_usual_wording(pattern, members) for pattern in islice(_distinct(added), _PHRASES_SHOWN)],
        [report.item.id for report in members],
        [_branch(branch, concept.shared, reports) for branch in concept.branches],
    )


def _distinct(patterns: Sequence[Pattern]) -> Iterator[Pattern]:
    """Those that do not mostly repeat the words of earlier ones."""
    said: set[str] = set()
    for pattern in patterns:
        if 2 * len(set(pattern) - said) >= len(pattern):
            said.update(pattern)
            yield pattern


def _usual_wording(pattern: Pattern, members: Sequence[_Report]) -> str:
    wordings = [report.wording(pattern) for report in members[:_WORDINGS_COMPARED]]
    uses = Counter(lemmas for lemmas, _ in wordings)
    return min(wordings, key=lambda wording: (-uses[wording[0]], len(wording[1])))[1]
