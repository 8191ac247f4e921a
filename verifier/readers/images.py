"""Image files, within limits, as small previews that carry no metadata."""

import io
import warnings
from contextlib import suppress

from PIL import Image, ImageOps
from PIL.ImageFile import ImageFile

from verifier.readers.outcome import ItemError

MAX_IMAGE_BYTES = 50 * 2**20
# A JPEG is decoded at a fraction of its size. Other formats take up to 16 bytes a pixel.
MAX_JPEG_PIXELS, MAX_OTHER_PIXELS = 110_000_000, 25_000_000
_SIDE, _QUALITY = 480, 75


def opened(content: bytes) -> tuple[ImageFile, bytes]:
    """The image, for its metadata, and its preview. Raises ItemError with the cause."""
    if len(content) > MAX_IMAGE_BYTES:
        raise ItemError(f"the image is larger than the limit of {MAX_IMAGE_BYTES:,} bytes")
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(content), formats=("JPEG", "PNG", "WEBP"))
            is_scaled = image.format in ("JPEG", "MPO") and not image.info.get("progressive")
            limit = MAX_JPEG_PIXELS if is_scaled else MAX_OTHER_PIXELS
            if image.width * image.height > limit:
                raise ItemError(f"the image has more than the limit of {limit:,} pixels")
            return image, _preview(image)
    except Image.DecompressionBombError:
        raise ItemError(
            f"the image has more than the limit of {MAX_JPEG_PIXELS:,} pixels"
        ) from None
    except (OSError, SyntaxError, ValueError):
        raise ItemError("the image is broken, or cut off") from None


def _preview(image: Image.Image) -> bytes:
    image.draft("RGB", (_SIDE, _SIDE))
    small = image.point(lambda level: level / 256) if image.mode == "I;16" else image
    small = small.convert("RGBA")
    small.thumbnail((_SIDE, _SIDE))
    with suppress(Exception):  # Cameras write odd EXIF, and that is no reason to lose the photo.
        small = ImageOps.exif_transpose(small)
    flat, packed = Image.new("RGB", small.size, "white"), io.BytesIO()
    flat.paste(small, mask=small)
    flat.save(packed, "JPEG", quality=_QUALITY)
    return packed.getvalue()
