"""The log's entries, as they are served. `seq` is an entry's place in commit order."""

from enum import StrEnum

from msgspec import Struct

from verifier.model.decision import Decision, Outcome


class ItemChange(Struct, frozen=True, tag="item"):
    """An item arrived, changed, or came into or went out of sight. It quotes nothing."""

    seq: int
    item: str


class StoryMove(Struct, frozen=True, tag="move"):
    """A seed entered `story`, left `previous`, or both."""

    seq: int
    item: str
    story: str | None
    previous: str | None


class StoryMerge(Struct, frozen=True, tag="merge"):
    """All of `merged` is now part of `story`, for good: its id is never used again."""

    seq: int
    story: str
    merged: str


class CopyChange(Struct, frozen=True, tag="copy"):
    """`item` is now a copy of `original` and shares its links or, with null, is no copy."""

    seq: int
    item: str
    original: str | None


class ThreadMove(Struct, frozen=True, tag="thread"):
    """A story has moved to `thread`. Until it does, s12 is in t12, a thread of its own."""

    seq: int
    story: str
    thread: str
    previous: str


class Verdict(Struct, frozen=True, tag="verdict"):
    """An editor's word on a pair; a null `verdict` takes it back.

    One that `undoes` another restates the verdict that was in force before that one.
    """

    seq: int
    seed: str
    candidate: str
    verdict: Outcome | None
    editor: str
    at: float
    undoes: int | None = None


class ReviewDue(Struct, frozen=True, tag="review"):
    """`item` was corrected after an editor had confirmed this pair. The verdict still holds."""

    seq: int
    seed: str
    candidate: str
    item: str


class Action(StrEnum):
    PIN = "pin"
    EXCLUDE = "exclude"
    MERGE = "merge"
    SPLIT = "split"
    ATTACH = "attach"
    THREAD = "thread"
    HEADLINE = "headline"
    HERO = "hero"
    UNDO = "undo"
    # What a verdict does to its two articles' stories. It is logged as that verdict.
    MOVE = "move"


class Ruling(Struct, frozen=True, tag="ruling"):
    """An editor's word on more than a pair. The moves and decisions that it causes follow it.

    A pin, an attachment or an exclusion holds in `story` for `item` and for all copies of
    `original`; an exclusion without a story holds everywhere. A merge or a split took the seeds
    `moved` from `previous` to `story`. Others give `story` a `thread`, a hero `item`, or the
    headline of `item`, or `text` in a `language`. An undo repeats the ruling whose `seq` it names
    in `undoes`.

    In a story that editors have merged, `parts` are those of the former stories that the ruling
    is about. It stays with them if the merge is undone.
    """

    seq: int
    action: Action
    editor: str
    at: float
    story: str | None = None
    item: str | None = None
    original: str | None = None
    previous: str | None = None
    moved: tuple[str, ...] = ()
    undoes: int | None = None
    thread: str | None = None
    text: str | None = None
    parts: tuple[str, ...] = ()
    language: str | None = None

    @property
    def stories(self) -> set[str]:
        return set(filter(None, (self.story, self.previous, *self.parts)))

    @property
    def home(self) -> str | None:
        """The one story that it is about, or that it moves items to."""
        is_of_a_part = len(self.parts) == 1 and self.action is not Action.SPLIT
        return self.parts[0] if is_of_a_part else self.story


class Activation(Struct, frozen=True, tag="activation"):
    """A version of the weights or of some knowledge came into force; null is the shipped one."""

    seq: int
    asset: str
    version: int | None
    author: str
    is_rollback: bool | None = None


Change = (
    ItemChange
    | StoryMove
    | StoryMerge
    | CopyChange
    | ThreadMove
    | Verdict
    | ReviewDue
    | Ruling
    | Activation
)
Event = Change | Decision


def story_age(story: str) -> tuple[int, str]:
    """Lower is older: a story is named after a place in the log, as in s12 or s12-2."""
    return int(story[1:].partition("-")[0]), story


def own_thread(story: str) -> str:
    return f"t{story[1:]}"


def first_story(thread: str) -> str:
    """The one that a thread is named after."""
    return f"s{thread[1:]}"
