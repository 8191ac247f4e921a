"""Media RSS. feedparser flattens it, and so loses which caption is whose."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from mimetypes import MimeTypes

from verifier.model.addresses import may_be_a_photo
from verifier.model.item import Kind
from verifier.readers.embedded import Media
from verifier.readers.safe_xml import Element, local_name, text_of

# The last is what remains of the name in a feed that forgets to declare the prefix.
_NAMESPACES = ("{http://search.yahoo.com/mrss", "{https://search.yahoo.com/mrss", "media:")
_TYPES = MimeTypes()  # the built-in table, the same on every machine
_FEW_PIXELS = re.compile("[1-9]|[1-3][0-9]")  # 0 stands for unknown
_WORDS_IN_A_REAL_TITLE = 3  # fewer make a file's name, or an author's under an avatar


@dataclass(frozen=True, slots=True)
class Attachments:
    media: list[Media]
    has_audio: bool
    thumbnail: str


def take_attachments(entry: Element) -> Attachments:
    """The entry's media and enclosures. The Media RSS elements are removed from it."""
    found = [(_medium(scopes[0]), scopes) for scopes in _contents(entry)]
    distinct: dict[object, Media] = {}
    for medium, scopes in found:
        if medium == "video" or (medium == "image" and not _is_tiny(scopes[0])):
            one = _media(Kind(medium), scopes)
            # A group's members are renditions of one thing, unless each has words of its own.
            group = scopes[1] if len(scopes) == 3 else scopes[0]
            distinct.setdefault((group, one.kind, one.caption, one.title), one)
    media = list(distinct.values())
    thumbnails = [_thumbnail([entry, *_children(entry, "group")])]
    thumbnails += [one.thumbnail or (one.url if one.kind is Kind.IMAGE else "") for one in media]
    for element in list(filter(_is_media_rss, entry)):
        entry.remove(element)
    has_audio = any(medium == "audio" for medium, _ in found)
    return Attachments(
        media, has_audio, next((url for url in thumbnails if url and may_be_a_photo(url)), "")
    )


def _contents(entry: Element) -> Iterator[list[Element]]:
    """Each media object, followed by the elements around it whose details it inherits."""
    contents = _children(entry, "content")
    groups = _children(entry, "group")
    enclosures = [e for e in entry if local_name(e) == "enclosure" or e.get("rel") == "enclosure"]
    yield from ([content, entry] for content in contents)
    for group in groups:
        yield from ([content, group, entry] for content in _children(group, "content"))
    described_already = bool(contents or groups)
    yield from ([e] if described_already else [e, entry] for e in enclosures)
    if not (described_already or enclosures):
        yield from ([thumbnail, entry] for thumbnail in _children(entry, "thumbnail")[:1])


def _medium(content: Element) -> str:
    address = _address(content).partition("?")[0]
    media_type = content.get("type") or _TYPES.types_map[True].get(address[address.rfind(".") :])
    if media_type == "application/x-shockwave-flash" or _children(content, "player"):
        media_type = media_type if (media_type or "").startswith("audio") else "video"
    return (content.get("medium") or media_type or "image").partition("/")[0].lower()


def _media(kind: Kind, scopes: list[Element]) -> Media:
    def detail(name: str) -> str:
        return next(filter(None, (text_of(e) for s in scopes for e in _children(s, name))), "")

    title = detail("title")
    players = (_address(player) for scope in scopes for player in _children(scope, "player"))
    return Media(
        kind=kind,
        url=_address(scopes[0]) or next(players, ""),
        caption=detail("description") or detail("text"),
        title=title if kind is Kind.VIDEO or len(title.split()) >= _WORDS_IN_A_REAL_TITLE else "",
        credit=detail("credit"),
        keywords=detail("keywords"),
        thumbnail=_thumbnail(scopes),
    )


def _thumbnail(scopes: list[Element]) -> str:
    found = (element for scope in scopes for element in _children(scope, "thumbnail"))
    return next((_address(element) for element in found if not _is_tiny(element)), "")


def _is_tiny(picture: Element) -> bool:
    return any(_FEW_PIXELS.fullmatch(picture.get(side, "")) for side in ("width", "height"))


def _address(element: Element) -> str:
    return (element.get("url") or element.get("href") or "").strip()


def _children(element: Element, name: str) -> list[Element]:
    return [child for child in element if _is_media_rss(child) and local_name(child) == name]


def _is_media_rss(element: Element) -> bool:
    return str(element.tag).startswith(_NAMESPACES)
