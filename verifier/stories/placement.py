"""A seed joins the story that supports it as a whole; one passing link is not enough."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from statistics import fmean

from verifier.model.events import story_age
from verifier.scoring.tuning import Stories
from verifier.store.items import ItemState
from verifier.stories.draft import StoryDraft


@dataclass(frozen=True)
class Scores:
    """Pairs' margins, by either item. `judge` measures more, but not under the write lock."""

    tuning: Stories
    margins: Mapping[str, Mapping[str, float]]
    same_text: Mapping[str, Sequence[str]]
    judge: Callable[[Sequence[tuple[str, str]]], None] = lambda pairs: None

    def support(self, pairs: Sequence[tuple[str, str]], best: int | None = None) -> float:
        """The mean margin of these pairs, or of the `best` of them."""
        self.judge(pairs)
        known = [self.margins[a][b] for a, b in pairs if b in self.margins.get(a, ())]
        no, yes = self.tuning.loudest_no, self.tuning.loudest_yes
        heard = sorted(known, reverse=True)[:best] or [no]
        return fmean(max(no, min(margin, yes)) for margin in heard)

    def passing(self, item: str, bar: float = 0) -> list[str]:
        """Best first."""
        margins = self.margins.get(item, {})
        return sorted((k for k in margins if margins[k] >= bar), key=lambda k: -margins[k])


def place_all(
    items: Sequence[ItemState], scores: Scores, draft: StoryDraft, doubted: Iterable[str] = ()
) -> StoryDraft:
    """In order of arrival. Copies are marked, and go wherever their original goes.

    Then the `doubted`, whose links have changed: latest first, so a founder keeps its story.
    """
    # All that placing may need is read in one query, since the write lock may be held.
    draft.read(key for item in items for key in scores.margins.get(item.id, ()))
    for item in (item for item in items if item.is_searchable):
        if original := item.copy_of or _original(item, scores, draft):
            draft.mark_copy(item.id, original)
        if not item.kind.is_seed:
            continue
        if original and (story := draft.story_of(original)):
            draft.move(item.id, story)
        else:
            place(item.id, scores, draft)
    for item in sorted(draft.read(doubted).values(), key=lambda item: -(item.arrival or 0)):
        if item.is_live and not item.copy_of and item.formed:
            place(item.id, scores, draft)
    return draft


def place(seed: str, scores: Scores, draft: StoryDraft) -> None:
    current, tuning = draft.story_of(seed), scores.tuning
    met = draft.read(scores.margins.get(seed, ()))
    stories = {key: draft.story_of(key) for key, other in met.items() if other.kind.is_seed}
    partners = [key for key in scores.passing(seed, tuning.margin_to_join) if stories.get(key)]
    tried = list(filter(None, dict.fromkeys(map(stories.get, partners))))[: tuning.tried]

    def support_of(story: str) -> float:
        members = {*draft.sample(story), *(key for key in stories if stories[key] == story)}
        voices = min(
            max(math.ceil(draft.size(story) / 2), tuning.fewest_voices), tuning.most_voices
        )
        return scores.support([(seed, member) for member in sorted(members - {seed})], voices)

    support = {story: support_of(story) for story in tried}
    welcoming = sorted(
        (s for s in support if support[s] >= tuning.margin_to_join), key=lambda s: -support[s]
    )
    is_alone = current is not None and draft.sample(current) == [seed]
    if not welcoming:
        if not is_alone:
            draft.open(seed)
        return

    story, *others = sorted(welcoming, key=lambda s: -support[s] - tuning.loyalty * (s == current))
    if current is None:
        draft.companions[seed] = next(key for key in partners if stories[key] == story)
    for other in others:
        # Only the stories' other members can join them: a round-up that fits both is no bridge.
        pairs = [p for p in product(draft.sample(story), draft.sample(other)) if seed not in p]
        older, younger = sorted((story, other), key=story_age)
        if scores.support(pairs) >= tuning.margin_to_merge:
            draft.merge(younger, story := older)
    if current and is_alone:
        draft.merge(current, story)
    elif draft.story_of(seed) != story:
        draft.move(seed, story)


def _original(item: ItemState, scores: Scores, draft: StoryDraft) -> str | None:
    """The earlier item that this one copies: it has the same text, and the pair passes."""
    passing = scores.passing(item.id)
    for other in draft.read(k for k in scores.same_text.get(item.id, ()) if k in passing).values():
        original = draft.copies.get(other.id, other.original)
        is_earlier = not other.unjudged or other.unjudged < (item.unjudged or 0)
        if other.is_live and is_earlier and original != item.id:
            return original
    return None
