"""A story's photos and videos are judged with each of its articles, found by the search or not."""

from collections import defaultdict
from collections.abc import Iterator
from heapq import nlargest
from itertools import product

from verifier.model.item import PICTURES
from verifier.scoring.tuning import Search
from verifier.store import Session
from verifier.stories.draft import StoryDraft
from verifier.stories.placement import Scores


def unmet_pictures(
    session: Session, draft: StoryDraft, scores: Scores, tuning: Search
) -> Iterator[tuple[str, str]]:
    """New articles with their stories' pictures, and new pictures with their stories' articles."""
    states = draft.read(scores.margins)
    margins: dict[str | None, dict[str, float]] = defaultdict(dict)
    for picture in (key for key, state in states.items() if state.kind in PICTURES):
        for article in reversed(scores.passing(picture)):
            margins[draft.story_of(article)][picture] = scores.margins[picture][article]
    stories = {*margins, *draft.merged, *draft.merged.values(), *draft.moved.values()}
    known = set()
    for story, picture, margin in session.decisions.formed_pictures(filter(None, stories)):
        ours = margins[draft.surviving(story)]
        ours[picture] = max(margin, ours.get(picture, margin))
        known.add((story, picture))
    states = draft.read(picture for found in margins.values() for picture in found)
    for story, found in ((story, found) for story, found in margins.items() if story):
        # A picture that came only in a request for given pairs is judged in no others.
        pictures = {key: margin for key, margin in found.items() if states[key].is_searchable}
        articles = draft.members(story)
        new_articles = [article.id for article in articles if article.formed != story]
        new_pictures = [picture for picture in pictures if (story, picture) not in known]
        yield from product(
            new_articles, nlargest(tuning.story_pictures, pictures, pictures.__getitem__)
        )
        yield from product((a.id for a in articles[-tuning.story_articles :]), new_pictures)
