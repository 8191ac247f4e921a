"""A seed joins the story that supports it as a whole; one passing link is not enough."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from verifier.model.events import story_age
from verifier.store.items import ItemState
from verifier.stories.draft import StoryDraft

_STORIES_TRIED = 3
_JOIN = 0.0
_MERGE = 0.0
_MERGE_SAMPLE = 2
# No one pair outweighs the rest, however sure it is; a contradiction says more than agreement.
_LOUDEST_YES = 3.0
_LOUDEST_NO = -5.0


@dataclass(frozen=True)
class Scores:
    """By how much pairs pass, from both ends. `judge` adds pairs, unless the lock is held."""

    margins: Mapping[str, Mapping[str, float]]
    same_text: Mapping[str, Sequence[str]]
    judge: Callable[[Sequence[tuple[str, str]]], None] = lambda pairs: None

    def support(self, pairs: Sequence[tuple[str, str]]) -> float:
        self.judge(pairs)
        known = [self.margins[a][b] for a, b in pairs if b in self.margins.get(a, ())]
        return (
            fmean(max(_LOUDEST_NO, min(m, _LOUDEST_YES)) for m in known) if known else _LOUDEST_NO
        )

    def passing(self, item: str) -> list[str]:
        """Best first."""
        margins = self.margins.get(item, {})
        return sorted(
            (k for k in margins if margins[k] >= 0), key=lambda k: -min(margins[k], _LOUDEST_YES)
        )


def place_all(items: Iterable[ItemState], scores: Scores, draft: StoryDraft) -> StoryDraft:
    """In order of arrival. Copies are marked, and go wherever their original goes."""
    for item in (item for item in items if item.is_searchable):
        if original := item.copy_of or _original(item, scores, draft):
            draft.mark_copy(item.id, original)
        if not item.kind.is_seed or (item.formed and draft.is_curated(item.formed, item.story)):
            continue
        if original and (story := draft.story_of(original)):
            draft.move(item.id, story)
        else:
            place(item.id, scores, draft)
    return draft


def place(seed: str, scores: Scores, draft: StoryDraft) -> None:
    current = draft.story_of(seed)
    partners = [
        key for key, other in draft.read(scores.passing(seed)).items() if other.kind.is_seed
    ]
    tried = list(filter(None, dict.fromkeys(map(draft.story_of, partners))))[:_STORIES_TRIED]
    support = {
        story: scores.support([(seed, member) for member in draft.sample(story) if member != seed])
        for story in tried
    }
    welcoming = sorted((s for s in support if support[s] >= _JOIN), key=lambda s: -support[s])

    is_alone = current is not None and draft.sample(current) == [seed]
    if current in welcoming or (is_alone and not welcoming):
        return
    if not welcoming:
        draft.open(seed)
        return
    story, *others = welcoming
    if current is None:
        draft.companions[seed] = next(key for key in partners if draft.story_of(key) == story)
    for other in others:
        # Only the stories' own members can join them: a round-up that fits both is no bridge.
        ours, theirs = (draft.sample(s)[-_MERGE_SAMPLE:] for s in (story, other))
        older, younger = sorted((story, other), key=story_age)
        pairs = [(a, b) for a in ours for b in theirs]
        if scores.support(pairs) >= _MERGE and not draft.is_curated(younger):
            draft.merge(younger, story := older)
    if current and is_alone:
        draft.merge(current, story)
    else:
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
