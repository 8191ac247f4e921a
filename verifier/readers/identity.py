"""Ids that are unique across publishers, and that outlive an edit."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import urljoin

from verifier.model.item import MAX_ID
from verifier.model.outlets import host_of
from verifier.readers.drafts import Draft, Fields
from verifier.readers.outcome import Feed, Marks

_TRACKING = re.compile(r"(?<=[?&])(?:utm_\w+|at_\w+|fbclid|gclid)=[^&#]*&?")
_AUTHORITY = re.compile(r"(?:urn:newsml:|tag:)([\w.-]+)[:,]")
# Guids that a database issued. Others are often made from the headline, and change with it.
_PERMANENT = re.compile(r"^(?:tag|urn):|[?&]p=\d+$|^\d+$|^[0-9a-f]{24}$", re.IGNORECASE)
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_ROOM_FOR_CHILDREN = 40
# An article's number beside its slug, which is not a date.
_NUMBER = re.compile(r"\b(?!(?:19|20)\d{6}\b)(?:[a-z]{0,7}\d{5,}|(?=[a-f]*\d)[a-f\d]{10,})\b")


class _Entry(NamedTuple):
    """Whatever may tell one entry of a feed from the others."""

    guid: str
    link: str
    published: str
    content: str
    text: str


def absolute(url: str, base: str) -> str:
    try:
        return urljoin(base, url) if url else ""
    except ValueError:
        return url


def issuer_of(uri: str) -> str | None:
    """The publisher named in a wire id. Unlike a credit, it is the same in every revision."""
    named = _AUTHORITY.match(uri)
    return named[1].lower() if named else host_of(uri)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def identify(entries: Sequence[tuple[str, Draft]], site: str, title: str, own: str = "") -> None:
    """Set `id`, `source` and the marks of a feed's entries, which come with their guids.

    An entry goes by the most lasting of its marks that no different entry shares. `own` is the
    address that the feed gives as its own.
    """
    found = [_entry(guid, draft.fields, site) for guid, draft in entries]
    uses = Counter(key for entry in set(found) for key in (*_keys(entry), *_hints(entry)))
    for entry, (_, draft) in zip(found, entries, strict=True):
        keys = _keys(entry)
        key = next((key for key in keys if uses[key] == 1), keys[-1])
        source = host_of(site) or host_of(entry.link) or title[:100] or None
        draft.fields.update(id=_qualified(key, source), source=source)
        guid = _permanent(entry.guid) or entry.guid
        draft.feed = Feed(f"{site} {title} {own}", host_of(own) or host_of(site) or title[:100])
        draft.marks = Marks(
            feed=f"{site} {title}",
            guid=_qualified(guid, source) if uses[guid] == 1 else "",
            link=_qualified(entry.link, source) if uses[entry.link] == 1 else "",
            hints=tuple(f"{source} {hint}" for hint in _hints(entry) if uses[hint] == 1),
            is_local=not (":" in guid or _UUID.search(guid)),
            is_permanent=bool(_permanent(entry.guid)),
        )


def _entry(guid: str, fields: Fields, site: str) -> _Entry:
    published = fields["published"].isoformat() if fields["published"] else ""
    content = digest(published + fields["title"] + fields["text"])
    link = "" if fields["url"].rstrip("/") == site.rstrip("/") else fields["url"]
    text = digest(published + fields["text"]) if published and fields["text"] else ""
    return _Entry(_untracked(guid), _untracked(link), published, content, text)


def _permanent(guid: str) -> str:
    uuid = found[0] if (found := _UUID.search(guid)) else ""
    return guid if _PERMANENT.search(guid) else uuid


def _hints(entry: _Entry) -> list[str]:
    number = "".join(_NUMBER.findall(entry.link.lower())[-1:])
    return [f"hint {hint}" for hint in (number, entry.text) if hint]


def _keys(entry: _Entry) -> list[str]:
    link, guid = entry.link, entry.guid
    stem = link or guid
    dated = f"{stem}#{entry.published}" if entry.published else ""
    keys = (_permanent(guid), link, guid, dated, f"{stem}#{entry.content}")
    return [key for key in dict.fromkeys(keys) if key]


def _untracked(url: str) -> str:
    return re.sub(r"[?&](?=#|$)", "", _TRACKING.sub("", url))


def _qualified(key: str, source: str | None) -> str:
    # An aggregator's entry must not pass for the article that it links to.
    is_global = key.startswith(("tag:", "urn:")) or host_of(key) == source
    name = key if is_global or not source else f"{source}:{key}"
    longest = MAX_ID - _ROOM_FOR_CHILDREN
    return name if len(name) <= longest else f"{name[: longest - 17]}#{digest(name)}"
