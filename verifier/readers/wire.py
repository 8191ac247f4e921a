"""The IPTC vocabularies that ninjs and NewsML-G2 have in common."""

from collections.abc import Iterable

from verifier.model.item import Kind
from verifier.readers.outcome import quoted

_KINDS = {
    "text": Kind.ARTICLE,
    "composite": Kind.ARTICLE,
    "picture": Kind.IMAGE,
    "graphic": Kind.IMAGE,
    "video": Kind.VIDEO,
    "animated": Kind.VIDEO,
}
_OTHERS = {"audio": "audio", "event": "an event", "planning": "a planning item"}
_ABOUT_THE_CAPTION = ("writer", "credit", "byline", "note")
_SMALL = ("thumb", "small", "preview", "web", "low")


def classify(nature: str) -> tuple[Kind | None, str | None]:
    """The kind for an item's nature, or else the reason to skip it."""
    if kind := _KINDS.get(nature.lower()):
        return kind, None
    what = _OTHERS.get(nature.lower(), f"of the type {quoted(nature)}")
    return None, f"it is {what}, not an article, a photo or a video"


def caption(descriptions: Iterable[tuple[str, str]]) -> str:
    """Of (role, text) pairs, the caption, or the first that describes the content."""
    usable = [
        (role.lower(), text)
        for role, text in descriptions
        if text and not any(word in role.lower() for word in _ABOUT_THE_CAPTION)
    ]
    return min(usable, key=lambda pair: "caption" not in pair[0], default=("", ""))[1]


def addresses(renditions: Iterable[tuple[str, str]]) -> tuple[str, str]:
    """Of (name, address) pairs, the address of the full rendition and that of a thumbnail."""
    named = [(name.lower(), href) for name, href in renditions if href]
    small = dict.fromkeys(href for word in _SMALL for name, href in named if word in name)
    full = [href for name, href in named if "high" in name or "main" in name or "orig" in name]
    full += [href for _, href in named if href not in small] + list(reversed(small))
    return next(iter(full), ""), next(iter(small), "")
