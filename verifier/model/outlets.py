"""The newsroom behind a source, however its name or its host is spelt."""

import re
from functools import cache, lru_cache
from urllib.parse import urlsplit

from anyascii import anyascii
from publicsuffixlist import PublicSuffixList

_HOST = re.compile(r"(?:https?://)?((?:[\w-]+\.)+[^\W\d]{2,})\.?(?:[:/]\S*)?")
_BEFORE_A_SECTION = re.compile(r" [-–—|>»] |: | \(")
_DRESSING = re.compile(r"^the(?=...)|(?<=...)(?:news|online)$")


def host_of(url: str) -> str | None:
    try:
        return (urlsplit(url).hostname or "").removeprefix("www.") or None
    except ValueError:
        return None


@lru_cache(maxsize=4096)
def outlet_key(source: str) -> str:
    """One for "The Gazette", gazette.co.uk and sport.gazette.com. Stores keep it."""
    name = _BEFORE_A_SECTION.split(source.strip().lower())[0]
    if host := _HOST.fullmatch(name):
        name = (_suffixes().privatesuffix(host[1]) or host[1]).partition(".")[0]
    return _DRESSING.sub("", re.sub(r"[^a-z\d]", "", anyascii(name).lower()))


def outlet_of(source: str | None, url: str | None, feed_host: str | None) -> str | None:
    """A feed that links to another site only passes that site's report on."""
    linked = outlet_key(host_of(url or "") or "")
    is_passed_on = linked and feed_host and linked != outlet_key(feed_host)
    return (outlet_key(source) if source and not is_passed_on else linked) or None


@cache
def _suffixes() -> PublicSuffixList:
    return PublicSuffixList()
