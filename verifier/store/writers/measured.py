"""Writes what the chain measured. Only `verifier.stories` may."""

from collections.abc import Iterable, Mapping, Sequence

from sqlalchemy import bindparam, or_, select

from verifier.model.profile import Profile
from verifier.store.documents import document_row
from verifier.store.gists import Gists
from verifier.store.items import ItemState
from verifier.store.schema import documents, former_stories, items, stories
from verifier.store.table import Gateway
from verifier.store.threads import is_in_thread

_UPDATE = items.update().where(items.c.id == bindparam("key"))


class Measured(Gateway):
    def save_profiles(self, profiles: Sequence[Profile]) -> None:
        rows = {profile.item.id: document_row(profile) for profile in profiles}
        for column in (documents.c.analysis, documents.c.profile):
            self._set(column, {key: row[column.name] for key, row in rows.items()})
        Gists(self._connection).save(profiles)

    def mark_copies(self, originals: Mapping[str, str | None]) -> None:
        self._set(items.c.copy_of, originals)

    def form(self, places: Mapping[str, str | None], weights: str | None) -> None:
        """A story that is not known yet is opened."""
        self._upsert(stories, [{"id": story} for story in set(places.values()) if story])
        if rows := [{"key": k, "formed": v, "formed_by": weights} for k, v in places.items()]:
            self._connection.execute(_UPDATE, rows)

    def retire(self, merged: str, into: str) -> None:
        """Wherever the chain had put `merged`, `into` stands from now on."""
        self._upsert(stories, [{"id": merged, "merged_into": into, "is_retired": True}])
        self._upsert(stories, [{"id": into}])
        for column in (items.c.formed, former_stories.c.story):
            self._connection.execute(
                column.table.update().where(column == merged).values({column: into})
            )

    def remember(self, seeds: Iterable[ItemState], seq: int) -> None:
        """Keep what some weights made of these seeds, for when those weights come back."""
        rows = [
            {"item": s.id, "weights": s.formed_by, "seq": seq, "story": s.formed} for s in seeds
        ]
        self._upsert(former_stories, rows)

    def join_threads(self, younger: str, older: str) -> list[str]:
        """Returns the stories that may be served otherwise for it."""
        concerned = or_(
            is_in_thread(stories.c.formed_thread, younger), is_in_thread(stories.c.thread, younger)
        )
        found = list(self._connection.scalars(select(stories.c.id).where(concerned)))
        self._connection.execute(
            stories.update()
            .where(is_in_thread(stories.c.formed_thread, younger))
            .values(formed_thread=older)
        )
        return found
