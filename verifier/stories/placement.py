"""A seed joins the story that supports it as a whole; one passing link is not enough."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from statistics import fmean

from verifier.model.events import story_age
from verifier.store.items import ItemState
from verifier.stories.draft import StoryDraft

_STORIES_TRIED = 3
# A link that only just passes is worth showing, but not worth building a story on.
_JOIN = 0.3
_MERGE = 0.0
# By how much another story must fit better, for a seed to leave its own.
_LOYALTY = 1.0
# A story speaks through the half of its members that fit a seed best, since a big one has many
# angles; but through at least two, and at most four.
_VOICES = 2, 4
# No one pair outweighs the rest, however sure it is; a contradiction says more than agreement.
_LOUDEST_YES = 3.0
_LOUDEST_NO = -5.0


@dataclass(frozen=True)
class Scores:
    """By how much pairs pass, from both ends. `judge` adds pairs, unless the lock is held."""

    margins: Mapping[str, Mapping[str, float]]
    same_text: Mapping[str, Sequence[str]]
    judge: Callable[[Sequence[tuple[str, str]]], None] = lambda pairs: None

    def support(self, pairs: Sequence[tuple[str, str]], best: int | None = None) -> float:
        """The mean margin of these pairs, or of the `best` of them."""
        self.judge(pairs)
        known = [self.margins[a][b] for a, b in pairs if b in self.margins.get(a, ())]
        heard = sorted(known, reverse=True)[:best] or [_LOUDEST_NO]
        return fmean(max(_LOUDEST_NO, min(margin, _LOUDEST_YES)) for margin in heard)

    def passing(self, item: str) -> list[str]:
        """Best first."""
        margins = self.margins.get(item, {})
        return sorted((k for k in margins if margins[k] >= 0), key=lambda k: -margins[k])


def place_all(
    items: Sequence[ItemState], scores: Scores, draft: StoryDraft, doubted: Iterable[str] = ()
) -> StoryDraft:
    """In order of arrival. Copies are marked, and go wherever their original goes.

    Then the `doubted`, whose links have changed: latest first, so a founder keeps its story.
    """
    # In one query, since the lock may be held.
    draft.read(key for item in items for key in scores.margins.get(item.id, ()))
    for item in (item for item in items if item.is_searchable):
        if original := item.copy_of or _original(item, scores, draft):
            draft.mark_copy(item.id, original)
        if not item.kind.is_seed or (item.formed and draft.is_curated(item.formed, item.story)):
            continue
        if original and (story := draft.story_of(original)):
            draft.move(item.id, story)
        else:
            place(item.id, scores, draft)
    for item in sorted(draft.read(doubted).values(), key=lambda item: -(item.arrival or 0)):
        is_free = item.is_live and not item.copy_of and item.formed
        if is_free and not draft.is_curated(item.formed, item.story):
            place(item.id, scores, draft)
    return draft


def place(seed: str, scores: Scores, draft: StoryDraft) -> None:
    current = draft.story_of(seed)
    met = draft.read(scores.margins.get(seed, ()))
    stories = {key: draft.story_of(key) for key, other in met.items() if other.kind.is_seed}
    partners = [key for key in scores.passing(seed) if stories.get(key)]
    tried = list(filter(None, dict.fromkeys(map(stories.get, partners))))[:_STORIES_TRIED]

    def support_of(story: str) -> float:
        members = {*draft.sample(story), *(key for key in stories if stories[key] == story)} - {
            seed
        }
        voices = min(max(math.ceil(draft.size(story) / 2), _VOICES[0]), _VOICES[1])
        return scores.support([(seed, member) for member in sorted(members)], voices)

    support = {story: support_of(story) for story in tried}
    welcoming = sorted((s for s in support if support[s] >= _JOIN), key=lambda s: -support[s])
    is_alone = current is not None and draft.sample(current) == [seed]
    if not welcoming:
        if not is_alone:
            draft.open(seed)
        return

    story, *others = sorted(welcoming, key=lambda s: -support[s] - _LOYALTY * (s == current))
    if current is None:
        draft.companions[seed] = next(key for key in partners if stories[key] == story)
    for other in others:
        # Only the stories' other members can join them: a round-up that fits both is no bridge.
        pairs = [p for p in product(draft.sample(story), draft.sample(other)) if seed not in p]
        older, younger = sorted((story, other), key=story_age)
        if scores.support(pairs) >= _MERGE and not draft.is_curated(younger):
            draft.merge(younger, story := older)
    if current and is_alone:
        draft.merge(current, story)
    elif draft.story_of(seed) != story:
        draft.move(seed, story)


def _original(item: ItemState, scores: Scores, draft: StoryDraft) -> str | None:
    """The same words a year on are another item, so the chain has to agree."""
    passing = scores.passing(item.id)
    for other in draft.read(k for k in scores.same_text.get(item.id, ()) if k in passing).values():
        original = draft.copies.get(other.id, other.original)
        is_earlier = not other.unjudged or other.unjudged < (item.unjudged or 0)
        if other.is_live and is_earlier and original != item.id:
            return original
    return None
