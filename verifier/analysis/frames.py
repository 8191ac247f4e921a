"""Whether two photos are one frame: resized, recompressed, mirrored, cropped or written over."""

import io
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from PIL import Image
from scipy.ndimage import gaussian_filter

# Pixels on the long side, sizes of the part that are tried, and the correlation that is needed.
_GLANCE = 36, 0.92 ** np.arange(7), 0.5
_CLOSE_LOOK = 96, 0.96 ** np.arange(14), 0.62


def is_one_frame(one: bytes, other: bytes) -> bool:
    pictures = [Image.open(io.BytesIO(preview)).convert("L").reduce(2) for preview in (one, other)]
    return all(
        any(
            found >= needed
            for whole, part in (pictures, pictures[::-1])
            for found in _correlations(whole, part, side, scales)
        )
        for side, scales, needed in (_GLANCE, _CLOSE_LOOK)
    )


def _correlations(
    whole: Image.Image, part: Image.Image, side: int, scales: Iterable[float]
) -> Iterator[float]:
    """Of their detail, where the part lies best within the whole, at each size and mirrored."""
    ground = _detail(whole, side / max(whole.size))
    fitting = min(ground.shape[1] / part.width, ground.shape[0] / part.height)
    for scale in scales:
        # Its rim is left out, so that a full frame can lie a pixel or two off.
        patch = _detail(part, fitting * scale)[2:-2, 2:-2]
        energy = float((patch**2).sum() * (ground**2).mean() * patch.size)
        if energy and patch.size > ground.size / 5:
            places = sliding_window_view(ground, patch.shape)
            for shown in (patch, patch[:, ::-1]):
                yield float(np.einsum("yxij,ij->yx", places, shown).max()) / energy**0.5


def _detail(picture: Image.Image, scale: float) -> NDArray[np.float32]:
    """Edges, all of about one strength, so that a bar of text weighs no more than what it hides."""
    size = max(round(picture.width * scale), 1), max(round(picture.height * scale), 1)
    grey = np.asarray(picture.resize(size, Image.Resampling.BILINEAR), np.float32)
    return np.asarray(np.tanh((gaussian_filter(grey, 0.8) - gaussian_filter(grey, 2.0)) / 2))
