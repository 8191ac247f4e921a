"""Follows the log for whatever keeps items in memory."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from verifier.model.events import CopyChange, ItemChange
from verifier.store import Session
from verifier.store.items import ItemState, Route


class Follower:
    def __init__(
        self, capacity: int, routes: Sequence[Route] = (Route.NEWS, Route.ARCHIVE)
    ) -> None:
        self.seq = 0
        self.routes = routes
        self._capacity = capacity

    @contextmanager
    def catching_up(self, session: Session) -> Iterator[tuple[set[str], list[ItemState]]]:
        """The items to drop, then those to take in, by arrival. At first, the most recent.

        If taking them in fails, they are given again.
        """
        head = session.log.head()
        if not self.seq:
            changed, live = set(), session.items.most_recent(self._capacity, self.routes)
        else:
            changes = session.log.changes(self.seq, head) if head > self.seq else []
            changed = {change.item for change in changes if isinstance(change, ItemChange)}
            # A copy that has become the original may be all that is left of an old text.
            heirs = [c.item for c in changes if isinstance(c, CopyChange) and not c.original]
            changed.update(session.items.copies(*heirs))
            live = [item for item in session.items.get(changed).values() if self.admits(item)]
        yield changed, sorted(live, key=lambda item: item.arrival or 0)
        self.seq = max(head, self.seq)

    def admits(self, item: ItemState) -> bool:
        return item.is_live and item.route in self.routes
