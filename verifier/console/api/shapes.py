"""What the API answers with."""

from msgspec import Struct

from verifier.front.cards import StoryCard
from verifier.front.summary import Wave
from verifier.front.top import TopStory
from verifier.model.decision import Decision
from verifier.model.events import Change, Verdict
from verifier.serving.cards import Card
from verifier.serving.events import DecisionEvent
from verifier.suggestions import Suggestion


class BoxCard(Card):
    """One that is `more_on_this` is from another story of the thread."""

    why: str
    more_on_this: bool = False


class Box(Struct):
    """What belongs beside the item `id`, best first."""

    id: str
    story: str | None
    related: list[BoxCard]


class Story(Struct):
    """`copies` maps an item listed here to the ids of its other copies."""

    id: str
    articles: list[Card]
    attached: list[Card]
    copies: dict[str, list[str]]
    card: StoryCard
    timeline: list[Wave]


class StorySummary(StoryCard, frozen=True):
    """`lead` is the pinned article, or else the first."""

    id: str
    lead: Card
    attached: int


class StoryPage(Struct):
    """Pass `next` as `before` for older stories."""

    stories: list[StorySummary]
    next: str | None


class Suggestions(Struct):
    """For each draft in turn, best first."""

    suggestions: list[Suggestion]


class Top(Struct):
    """Best first."""

    stories: list[TopStory]


class Explanation(Struct):
    """`history` is newest first; if it is empty, the pair was never judged and this is fresh."""

    decision: Decision
    summary: str
    history: list[Decision]
    verdicts: list[Verdict]


class EventPage(Struct):
    """Pass `next` as `after`. The reader has caught up when `next` reaches `head`."""

    events: list[Change | DecisionEvent]
    next: int
    head: int


class Done(Struct):
    """All that an action logged. It is empty if things stood so already."""

    events: list[Change | DecisionEvent]


class Problem(Struct):
    """`record` says where in the body it stands, such as `body:3`."""

    record: str
    cause: str


class Receipt(Struct):
    """`changed` are the ids that were new or revised. Their decisions are in the log by `head`.

    Those that are `waiting` stay hidden until the item that they came in arrives.
    """

    read: int
    changed: list[str]
    refused: list[Problem]
    skipped: list[Problem]
    head: int
    waiting: list[str]
