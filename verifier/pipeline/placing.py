"""Puts seeds into stories, within the bounds that editors have drawn."""

from collections.abc import Callable, Iterable, Sequence

from verifier.model.decision import Decision
from verifier.pipeline.docket import Docket
from verifier.pipeline.restraints import reason_of
from verifier.store.items import Standing
from verifier.stories.placement import place


class Placer:
    def __init__(self, docket: Docket, unused_story_id: Callable[[], str]) -> None:
        self._docket = docket
        self._book = docket.book
        self._unused_story_id = unused_story_id

    def place_arrival(self, item: Standing, new_story: str) -> None:
        """A new or corrected item, once it has been paired."""
        docket, book = self._docket, self._book

        def judge(pairs: Sequence[tuple[str, str]]) -> list[Decision]:
            is_about_the_seed = all(item.id in pair for pair in pairs)
            return self._bounded(docket.decide(pairs) if is_about_the_seed else docket.weigh(pairs))

        if not item.kind.is_seed:
            book.move(item.id, None)
        elif docket.restraints.is_curated(book.story_of(item.id)):
            return
        elif item.copy_of and (story := book.story_of(item.copy_of)):
            book.move(item.id, story)
        else:
            links = self._bounded(docket.by_item[item.id].values())
            place(item.id, {d.other_than(item.id): d for d in links}, book, judge, new_story)

    def place_after_verdict(self, decision: Decision) -> None:
        """A verdict on two seeds may bring one into the other's story, or take it out."""
        docket, book = self._docket, self._book
        pair = decision.seed, decision.candidate
        stories = {key: story for key in pair if (story := book.story_of(key))}
        if len(stories) < len(pair) or decision.passed == (len({*stories.values()}) == 1):
            return
        mover = min(pair, key=lambda key: len(book.sample(stories[key])) > 1)
        if docket.restraints.is_curated(stories[mover]):
            return

        def judge(pairs: Sequence[tuple[str, str]]) -> list[Decision]:
            return self._bounded(docket.weigh(pairs))

        links = judge([(mover, other) for other in docket.partners(mover)])
        place(mover, {d.other_than(mover): d for d in links}, book, judge, self._unused_story_id())
        for copy in docket.copies(docket.standings([mover])[mover].original):
            if book.story_of(copy):
                book.move(copy, book.story_of(mover))

    def set_apart(self, seeds: Iterable[str]) -> str:
        """Open a story of just these seeds."""
        story = self._book.open(self._unused_story_id())
        for seed in seeds:
            self._book.move(seed, story)
        return story

    def _bounded(self, decisions: Iterable[Decision]) -> list[Decision]:
        """No pair may speak for joining two stories that an editor keeps apart."""
        restraints, bounded = self._docket.restraints, []
        if not restraints:
            return list(decisions)
        for decision in map(self._docket.restrained, decisions):
            stories = map(self._book.story_of, (decision.seed, decision.candidate))
            ruling = restraints.against_merging(*stories)
            bounded.append(decision.kept_apart(reason_of(ruling)) if ruling else decision)
        return bounded
