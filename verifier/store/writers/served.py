"""Writes what follows from the three truths. Only `verifier.serving` may."""

from collections.abc import Iterable, Mapping

from msgspec.structs import asdict

from verifier.store.decisions import Link
from verifier.store.rulings import Cover, covered
from verifier.store.schema import items, pairs, stories
from verifier.store.table import Gateway


class Served(Gateway):
    def save_links(self, links: Iterable[Link]) -> None:
        self._upsert(pairs, [asdict(link) for link in links])

    def place(self, places: Mapping[str, str | None]) -> None:
        self._set(items.c.story, places)

    def rename(self, story: str, to: str) -> None:
        self._connection.execute(items.update().filter_by(story=story).values(story=to))

    def redirect(self, targets: Mapping[str, str | None]) -> None:
        """A story that is not known yet is opened."""
        self._upsert(stories, [{"id": key, "merged_into": to} for key, to in targets.items()])

    def thread(self, threads: Mapping[str, str]) -> None:
        self._set(stories.c.thread, threads)

    def stamp(self, ids: Iterable[str], seq: int) -> None:
        """Note that something in these stories may have changed."""
        self._set(stories.c.stamp, dict.fromkeys(sorted(ids), seq))

    def cover(self, covers: Iterable[Cover]) -> None:
        rows = [cover._asdict() | {"ruling": cover.ruling.seq} for cover in covers]
        self._upsert(covered, rows)
