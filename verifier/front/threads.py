"""A thread's stories, and what ties each of them to the others."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import asdict

from verifier.analysis.languages.glossing import in_english
from verifier.front.cards import StoryCard
from verifier.front.top import FrontPage
from verifier.linguistics.words import WORD, stem, term
from verifier.model.events import Action
from verifier.retrieval.rarity import general_rarity
from verifier.rule import listed
from verifier.serving.box import Wanted
from verifier.serving.outline import Entry, UnknownStoryError
from verifier.serving.truths import Truths
from verifier.store import Session
from verifier.store.items import ItemState

_MOST_STORIES = 100
_WORDS_SHOWN = 4


class Episode(StoryCard, frozen=True):
    """A story of a thread, and why it is there."""

    reason: str


class Thread(Struct, frozen=True):
    """Its latest hundred stories, in the order in which they began."""

    id: str
    stories: list[Episode]


def thread_of(
    session: Session, front_page: FrontPage, thread_id: str, language: str | None = None
) -> Thread:
    """The id of a thread that has joined another gives that other."""
    thread = session.threads.resolve(thread_id)
    stories = session.threads.stories(thread)[-_MOST_STORIES:] if thread else []
    if not (thread and (cards := front_page.cards(session, stories, language))):
        raise UnknownStoryError(f"There is no thread {thread_id!r}.")
    words = {story: _words(card) for story, card in cards.items()}
    uses = Counter(key for ours in words.values() for key in ours)
    truths = Truths(session, (), cards)

    def reason(story: str) -> str:
        if rulings := truths.on_story(story, Action.THREAD):
            return f"Put here by {rulings[-1].editor}"
        shared = [key for key in words[story] if uses[key] > 1]
        shared.sort(key=lambda key: -general_rarity(key) * uses[key] ** 0.5)
        if shown := [f"“{words[story][key]}”" for key in shared[:_WORDS_SHOWN]]:
            return f"Shares {listed(shown)} with the thread's other stories"
        return (
            "Close in meaning to the thread's other stories" if len(cards) > 1 else "Its only story"
        )

    return Thread(thread, [Episode(**asdict(card), reason=reason(s)) for s, card in cards.items()])


def more_on_this(
    session: Session,
    front_page: FrontPage,
    item: ItemState,
    box: Sequence[Entry],
    count: int,
    wanted: Wanted,
) -> list[Entry]:
    """The headline reports of the thread's latest other stories, of those that the box lacks."""
    if not (count and item.story):
        return []
    listed_already = {item.story, *(entry.state.story for entry in box)}
    stories = session.threads.stories(session.threads.served([item.story])[item.story])
    others = [story for story in reversed(stories) if story not in listed_already][: 2 * count]
    ids = [
        card.headline_from or session.stories.ends(story, 1)[-1]
        for story, card in front_page.cards(session, others, wanted.language).items()
    ]
    reports = session.items.get(ids)
    truths = Truths(session, [item, *reports.values()])
    admitted = (
        reports[key]
        for key in ids
        if wanted.admits(reports[key], item)
        and not truths.override(item, reports[key], passes=True)
    )
    return list(map(Entry, admitted))[:count]


def _words(card: StoryCard) -> dict[str, str]:
    parts = [(card.headline, card.language), *((s.text, s.language) for s in card.summary)]
    text = " ".join(in_english(*part) for part in parts)
    return {
        stem(word): word.removesuffix("’s").removesuffix("'s")
        for word in WORD.findall(text)
        if term(word)
    }
