"""A seed joins the story that supports it as a whole; one passing link is not enough."""

from collections.abc import Callable, Mapping, Sequence
from statistics import fmean

from verifier.model.decision import Decision
from verifier.model.profile import Gate
from verifier.stories.book import StoryBook

_STORIES_TRIED = 3
_JOIN = 0.0
_MERGE = 0.0
_MERGE_SAMPLE = 2
# No one pair outweighs the rest, however sure it is; a contradiction says more than agreement.
_LOUDEST_YES = 3.0
_LOUDEST_NO = -5.0

Judge = Callable[[Sequence[tuple[str, str]]], Sequence[Decision]]


def place(
    seed: str, links: Mapping[str, Decision], book: StoryBook, judge: Judge, new_story: str
) -> None:
    """Put a seed into a story, given its decisions so far by the other item's id."""
    current = book.story_of(seed)
    best_first = sorted(links, key=lambda other: -_margin(links[other]))
    linked = (book.story_of(other) for other in best_first if links[other].passed)
    support = {}
    for story in [story for story in dict.fromkeys(linked) if story][:_STORIES_TRIED]:
        members = [member for member in book.sample(story) if member != seed]
        support[story] = _support(judge([(seed, member) for member in members]))
    welcoming = sorted((s for s in support if support[s] >= _JOIN), key=lambda s: -support[s])

    is_alone = current is not None and book.sample(current) == [seed]
    if current in welcoming or (is_alone and not welcoming):
        return
    if not welcoming:
        book.move(seed, book.open(new_story))
        return
    story, *others = welcoming
    for other in others:
        # Only the stories' own members can join them: a round-up that fits both is no bridge.
        ours, theirs = (book.sample(s)[-_MERGE_SAMPLE:] for s in (story, other))
        if _support(judge([(a, b) for a in ours for b in theirs])) >= _MERGE:
            story, merged = sorted((story, other), key=_age)
            book.merge(merged, story)
    if current and is_alone:
        book.merge(current, story)
    else:
        book.move(seed, story)


def _margin(decision: Decision) -> float:
    if decision.gate:
        weight = 3 if decision.gate is Gate.EDITOR else 1
        return weight * (_LOUDEST_YES if decision.passed else _LOUDEST_NO)
    return max(_LOUDEST_NO, min(decision.score - decision.threshold, _LOUDEST_YES))


def _support(decisions: Sequence[Decision]) -> float:
    return fmean(map(_margin, decisions)) if decisions else _LOUDEST_NO


def _age(story: str) -> tuple[int, str]:
    """Story ids count upwards, and the older id survives a merge."""
    return len(story), story
