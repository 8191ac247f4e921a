"""XML from strangers: parsed with no access to files or the network."""

import re
from copy import deepcopy

from lxml import etree
from lxml.etree import _Element as Element

__all__ = ["Element", "as_html", "describe", "local_name", "parse", "pull_parser", "text_of"]

_HTML_NAME = re.compile(r"[a-zA-Z][a-zA-Z0-9.-]*")


def parse(document: bytes) -> Element:
    """The root element. libxml2 caps depth and entity expansion; both raise XMLSyntaxError."""
    parser = pull_parser()
    parser.feed(document)
    return parser.close()


def pull_parser() -> etree.XMLPullParser:
    return etree.XMLPullParser(
        events=("end",),
        resolve_entities="internal",
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )


def describe(error: etree.XMLSyntaxError) -> str:
    cause = re.sub(r",? (line \d+|column \d+|use XML_PARSE_HUGE.*)", "", error.msg or "")
    return f"not well-formed XML: {' '.join(cause.split())[:200]}"


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2].rpartition(":")[2]


def text_of(element: Element | None) -> str:
    """The words of an element, or its content as HTML if it holds other elements."""
    if element is None:
        return ""
    return as_html(element) if len(element) else " ".join((element.text or "").split())


def as_html(element: Element) -> str:
    copy = deepcopy(element)
    for part in copy.iter(etree.Element):
        name = local_name(part)
        part.tag = name if _HTML_NAME.fullmatch(name) else "span"
    copy.tag = "div"
    etree.cleanup_namespaces(copy)
    return etree.tostring(copy, method="html", encoding="unicode", with_tail=False)
