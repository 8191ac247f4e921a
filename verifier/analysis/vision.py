"""Reads photos and headlines into one space."""

import io
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from tokenizers import Tokenizer

from verifier.analysis.downloads import PHOTO_NETWORK, TEXT_NETWORK, TOKENIZER
from verifier.analysis.embedder import session_of
from verifier.analysis.knowledge.packing import Floats, unit
from verifier.model.look import Look, packed

_SIDE, _PATCH = 224, 16
_TOKENS, _END = 64, 1
_GRAPHICS = "a logo", "a logo on a plain background", "a placeholder icon", "a banner with text"
_PHOTOS = "a news photo", "a photo of people", "a photo of a place", "a photo of an object"
# How much nearer a graphic is to the first than to the second. Less will do on a flat ground.
_LEAD, _LEAD_IF_FLAT, _FLAT_SHARE = 0.02, -0.04, 0.6


class Vision:
    def __init__(self, folder: Path) -> None:
        self._photos = session_of(folder / PHOTO_NETWORK)
        self._texts = session_of(folder / TEXT_NETWORK)
        self._tokenizer = Tokenizer.from_file(folder / TOKENIZER).compile()

    def look_at(self, preview: bytes) -> Look:
        square = Image.open(io.BytesIO(preview)).convert("RGB").resize((_SIDE, _SIDE))
        across = _SIDE // _PATCH
        levels = (np.asarray(square, np.float32) / 127.5 - 1).reshape(
            across, _PATCH, across, _PATCH, 3
        )
        patches = levels.transpose(0, 2, 4, 1, 3).reshape(1, across**2, -1)
        vector = unit(self._photos.run(None, {"input": patches})[0].ravel())
        graphic, photo = ((prompts @ vector).max() for prompts in self._prompts)
        commonest, _ = max(square.point(lambda level: level // 16).getcolors(16**3) or [(0, 0)])
        lead = _LEAD_IF_FLAT if commonest > _FLAT_SHARE * _SIDE**2 else _LEAD
        return Look(preview, packed(vector), bool(graphic - photo > lead))

    def read(self, headline: str) -> Floats:
        ids = list(self._tokenizer.encode(headline[:400]).ids)[: _TOKENS - 1]
        padded = np.array([ids + [_END] * (_TOKENS - len(ids))], np.int64)
        return unit(self._texts.run(None, {"input": padded})[0].ravel())

    @cached_property
    def _prompts(self) -> list[NDArray[np.float32]]:
        return [np.array(list(map(self.read, prompts))) for prompts in (_GRAPHICS, _PHOTOS)]
