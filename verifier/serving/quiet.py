"""What a quiet backfill may keep off the topics: all but what portals have heard of."""

from collections.abc import Iterable

from verifier.model.decision import Decision
from verifier.model.events import Event, StoryMerge, ThreadMove
from verifier.store import Session
from verifier.store.items import ItemState, Route
from verifier.store.log import Quiet
from verifier.store.tuning import Tuning


def quiet_unless_known(session: Session, ids: Iterable[str]) -> Quiet:
    """All events are quiet but those on items that portals know, such as a takedown of one."""
    items = session.items.get(ids)
    links = {link.id: link for link in session.decisions.links_of(items)}
    published = (links[key] for key in session.of(Tuning).published(links))
    known = {*_news(items.values()), *(end for k in published for end in (k.seed, k.candidate))}

    def is_quiet(event: Event) -> bool:
        match event:
            case Decision():
                return not known & {event.seed, event.candidate}
            case StoryMerge():
                return not _news(session.stories.members(event.story, event.merged))
            case ThreadMove():
                return not _news(session.stories.members(event.story))
        return getattr(event, "item", None) not in known

    return is_quiet


def _news(items: Iterable[ItemState]) -> set[str]:
    return {item.id for item in items if item.route is not Route.ARCHIVE}
