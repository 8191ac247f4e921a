"""Which format an XML document is in, and what can be saved of a damaged feed."""

import html
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

import webencodings
from lxml import etree

from verifier.readers import feeds, newsml, sitemaps
from verifier.readers.lines import MAX_DOCUMENT, TOO_LONG
from verifier.readers.outcome import Outcome, Refusal, quoted
from verifier.readers.platforms import read_flickr
from verifier.readers.safe_xml import Element, describe, local_name, parse, pull_parser

_FEED = re.compile(rb"<(?:rss|feed|rdf:RDF)[\s>]")
_CDATA = rb"<!\[CDATA\[.*?(?:\]\]>|\Z)"
_AMPERSAND = re.compile(_CDATA + rb"|(&)(#?\w{1,30};)?", re.DOTALL)
_ENTRY = re.compile(_CDATA + rb"|<(item|entry)[\s>]", re.DOTALL)
_CONTROL = re.compile(rb"[\0-\x08\x0b\x0c\x0e-\x1f]")
_LEGACY_ENCODING = re.compile(
    rb"""(<\?xml[^>]{0,80}encoding\s*=\s*["'])(?!utf|unicode|(?:us-)?ascii|x-user|hz-|\S*2022)([\w-]+)""",
    re.IGNORECASE,
)
_WIDER_IN_PYTHON = {"gbk": "gb18030", "euc-jp": "euc_jis_2004"}
_LONGEST_HEAD = 50_000  # it is parsed again for each entry


def read_xml(content: bytes, name: str) -> Iterator[Outcome]:
    """From the bytes as they came: the document says itself how it is encoded."""
    if len(content) > MAX_DOCUMENT:
        yield Refusal(name, f"the document {TOO_LONG}")
        return
    document = content.removeprefix(BOM_UTF8).lstrip()
    first_line = 1 + content.count(b"\n", 0, len(content) - len(document))
    document = _as_browsers_read_it(document)

    def origin_of(element: Element) -> str:
        return f"{name}:{first_line + (element.sourceline or 1) - 1}"

    try:
        root = parse(document)
    except etree.XMLSyntaxError as error:
        refusal = Refusal(f"{name}:{first_line + max(error.lineno or 1, 1) - 1}", describe(error))
        # Only feeds are salvaged: in NewsML the damaged part may be an embargo.
        salvaged = _salvage(document, name, first_line) if _FEED.search(document) else []
        yield from salvaged or [refusal]
        return
    if local_name(root) in feeds.ENTRY_ROOTS:
        root = feeds.feed_around(root)
    kind = local_name(root)
    if kind in newsml.ROOTS:
        yield from newsml.read_newsml(root, origin_of)
    elif kind in feeds.ROOTS:
        yield from feeds.read_feed(root, [(origin_of(e), e) for e in feeds.entries_of(root)], name)
    elif kind in sitemaps.ROOTS:
        yield from sitemaps.read_sitemap(root, name)
    elif kind == "rsp":
        yield from read_flickr(_as_flickr_json(root), name)
    else:
        yield Refusal(
            name, f"XML with the root {quoted(kind)} is not NewsML-G2, RSS, Atom or a sitemap"
        )


def _as_browsers_read_it(document: bytes) -> bytes:
    """In UTF-8. A legacy encoding's name stands for its vendor's superset, as WHATWG lays down."""
    declared = _LEGACY_ENCODING.match(document)
    if not (declared and (encoding := webencodings.lookup(declared[2].decode()))):
        return document
    codec = _WIDER_IN_PYTHON.get(encoding.name, encoding.codec_info.name)
    return declared[1] + b"utf-8" + document[declared.end() :].decode(codec, "replace").encode()


def _as_flickr_json(reply: Element) -> dict[str, object]:
    photos = [
        {**photo.attrib, **{local_name(part): part.text or dict(part.attrib) for part in photo}}
        for photo in reply.iter("photo")
    ]
    message = next((error.get("msg") for error in reply.iter("err")), None)
    return {"stat": reply.get("stat"), "message": message, "photos": {"photo": photos}}


def _salvage(document: bytes, name: str, first_line: int) -> list[Outcome]:
    """Parse each entry behind the feed's head, so that damage stays where it is."""
    document = _AMPERSAND.sub(_escaped, _CONTROL.sub(b" ", document))
    starts = [found.start() for found in _ENTRY.finditer(document) if found[1]]
    if not starts or starts[0] > _LONGEST_HEAD:
        return []
    head = document[: starts[0]]
    line = first_line + head.count(b"\n")
    refusals: list[Outcome] = []
    entries: list[tuple[str, Element]] = []
    for start, end in pairwise([*starts, len(document)]):
        entry = _first_entry(head + document[start:end])
        if isinstance(entry, str):
            refusals.append(Refusal(f"{name}:{line}", entry))
        else:
            entries.append((f"{name}:{line}", entry))
        line += document.count(b"\n", start, end)
    if not entries:
        return []
    root = entries[0][1].getroottree().getroot()
    if local_name(root) not in feeds.ROOTS:
        return []
    return refusals + list(feeds.read_feed(root, entries, name))


def _escaped(found: re.Match[bytes]) -> bytes:
    """Feeds are often written as if they were HTML, with a bare & or with &nbsp;."""
    if not found[1]:
        return found[0]
    characters = html.unescape(found[0].decode())
    if len(characters) > 2 or not found[2]:
        return b"&amp;" + (found[2] or b"")
    return b"".join(b"&#%d;" % max(ord(character), 32) for character in characters)


def _first_entry(start_of_feed: bytes) -> Element | str:
    parser = pull_parser()
    cause = "the feed is cut off in this entry"
    try:
        parser.feed(start_of_feed)
    except etree.XMLSyntaxError as error:
        cause = describe(error)
    with suppress(etree.XMLSyntaxError):
        for _, element in parser.read_events():
            if local_name(element) in ("item", "entry"):
                return element
    return cause
