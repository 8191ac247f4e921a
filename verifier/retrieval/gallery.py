"""The photos whose pixels are known: which look like a photo, and which like a headline."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from scipy.special import logsumexp

from verifier.analysis.knowledge.packing import Floats
from verifier.model.look import unpacked
from verifier.store import Session
from verifier.store.looks import Looks

MOST_PHOTOS, MOST_HEADLINES = 100_000, 1000
_SHARPNESS = 60
_DIMENSIONS = 768
_CONSIDERED = 200


class Gallery:
    """Of the latest photos and headlines. Whoever asks checks that a photo may still be shown."""

    def __init__(self) -> None:
        self.graphics: set[str] = set()
        self._ids: list[str] = []
        self._rows: dict[str, int] = {}
        self._room: Floats = np.zeros((0, _DIMENSIONS), np.float32)
        self._added = 0
        self._headlines: dict[str, Floats] = {}
        self._rivals: Floats | None = None
        self._seq = 0

    def __bool__(self) -> bool:
        return bool(self._ids)

    def catch_up(self, session: Session) -> None:
        for seen in session.of(Looks).since(self._seq, 2 * MOST_PHOTOS):
            self._seq = seen.seq
            if seen.is_photo:
                self.add(seen.id, seen.vector)
                self.graphics.update([seen.id] * seen.is_graphic)
            elif seen.id not in self._headlines:
                self._headlines[seen.id], self._rivals = unpacked(seen.vector), None
        for key in list(islice(self._headlines, max(len(self._headlines) - MOST_HEADLINES, 0))):
            del self._headlines[key]

    def add(self, key: str, vector: bytes) -> None:
        if key not in self._rows:
            row, self._added = self._added % MOST_PHOTOS, self._added + 1
            if row < len(self._ids):
                del self._rows[self._ids[row]]
            elif row == len(self._room):
                self._room = np.resize(self._room, (min(2 * row + 64, MOST_PHOTOS), _DIMENSIONS))
            self._ids[row : row + 1], self._rows[key] = [key], row
        self._room[self._rows[key]] = unpacked(vector)

    def nearest(self, vector: Floats, least: float, count: int) -> list[str]:
        cosines = self._room[: len(self._ids)] @ vector
        rows = np.flatnonzero(cosines >= least)
        return [self._ids[row] for row in rows[np.argsort(-cosines[rows])[:count]]]

    def appeal(self, headline: Floats, ids: list[str]) -> Iterator[tuple[str, float]]:
        """Of these photos and of the nearest: the log of the headline's share among the day's.

        A photo that suits any headline, as a portrait of a president does, counts for less.
        """
        known = (key for key in ids if key in self._rows)
        keys = list(dict.fromkeys([*known, *self.nearest(headline, 0.0, _CONSIDERED)]))
        photos = self._room[[self._rows[key] for key in keys]]
        if self._rivals is None:
            self._rivals = np.reshape(list(self._headlines.values()), (-1, _DIMENSIONS)).astype(
                np.float32
            )
        # The blank headline stands in where the store has few others.
        rivals = np.vstack([self._rivals @ photos.T, np.zeros(len(keys))])
        shares = _SHARPNESS * photos @ headline - logsumexp(_SHARPNESS * rivals, axis=0)
        return zip(keys, shares.tolist(), strict=True)
