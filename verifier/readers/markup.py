"""Plain text from strings that may or may not be HTML."""

import html
import re
from typing import TYPE_CHECKING, cast

from lxml import etree

if TYPE_CHECKING:
    from lxml.etree import ParserTarget

MAX_DEPTH = 512  # as in browsers; deeper, stray end tags cost the parser quadratic time
_CHUNK = 2**14

_BLOCKS = {
    "address", "article", "aside", "blockquote", "body", "caption", "dd", "details", "div", "dl",
    "dt", "figcaption", "figure", "footer", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr",
    "html", "li", "main", "ol", "p", "pre", "section", "summary", "table", "tr", "ul",
    "block", "bq", "hl1", "hl2",  # NITF's
}  # fmt: skip
_INLINE = {
    "a", "abbr", "b", "big", "br", "center", "cite", "code", "del", "em", "font", "i", "img", "ins",
    "mark", "q", "s", "small", "source", "span", "strike", "strong", "sub", "sup", "td", "th",
    "time", "u",
}  # fmt: skip
_HIDDEN = {
    "audio", "button", "head", "iframe", "nav", "noscript", "object", "script", "style", "svg",
    "template", "video",
}  # fmt: skip

# Prose holds "a<b and c>d", "<ann@example.org>" and even "the <p> tag", but none of these.
_NAME = "|".join(sorted(_BLOCKS | _INLINE | _HIDDEN))
_MARKUP = re.compile(
    rf"""</(?:{_NAME})\s*>
       | <(?:{_NAME})\s++[\w:-]++\s*+=[^<>]*+>
       | <(?:br|hr|p(?=\s*/))\s*/?>
       | (?:^\s*+|[.!?]\s?)<(?:p|div|ul|ol|script|style)>
    """,
    re.IGNORECASE | re.VERBOSE,
)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,30});")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_TERMINAL_CODES = re.compile(r"\x1b\[[\d;]*+m|[\x01-\x08\x0e-\x1f\x7f]")
# Soft hyphens and the like. Persian and Indic words need their joiners, and Thai its breaks.
_INVISIBLE = re.compile(
    r"[\xad\u2060\ufeff]"
    r"|(?<=[\x21-\u052f])[\u200b-\u200f\u202a-\u202e\u2061-\u2069\u034f]+(?![\u0530-\U0010ffff])"
)
_BLANK_LINE = re.compile(r"\n[ \t]*+\n")
_PARAGRAPH_TAG = re.compile(r"<p[\s>]", re.IGNORECASE)


def storable(text: str) -> str:
    """The text without NUL and lone surrogates, which PostgreSQL and UTF-8 cannot hold."""
    return _UNSTORABLE.sub("", text)


def plain_text(text: str) -> str:
    """HTML becomes paragraphs between blank lines. Other text keeps its layout.

    Raises ValueError for HTML that is nested too deeply.
    """
    text = _TERMINAL_CODES.sub("", storable(text)).replace("\r\n", "\n").replace("\r", "\n")
    if "<" in text and _MARKUP.search(text):
        text = _from_html(text)
    else:  # Only entities with their semicolon: "?a=1&copy=2" is part of an address.
        text = _ENTITY.sub(_character, text)
    return (text if text.isascii() else _INVISIBLE.sub("", text)).strip()


def words_of(text: str) -> str:
    """The plain text on one line. HTML past the limit is left for `parse_item` to refuse."""
    try:
        return " ".join(plain_text(text).split())
    except ValueError:
        return text


def _character(entity: re.Match[str]) -> str:
    decoded = html.unescape(entity[0])
    return entity[0] if len(decoded) > 2 else decoded  # "&notice;" is not "¬ice;"


def _from_html(markup: str) -> str:
    if not _PARAGRAPH_TAG.search(markup):
        # Blog editors store inline tags but leave paragraphs as blank lines.
        markup = _BLANK_LINE.sub("<p>", markup)
    # The stubs ask a target for every callback, while lxml makes each one optional.
    target = cast("ParserTarget[str]", _Paragraphs())
    parser = etree.HTMLParser(target=target, encoding="utf-8", huge_tree=True)
    for start in range(0, len(markup), _CHUNK):  # the target can stop it only between chunks
        parser.feed(markup[start : start + _CHUNK].encode())
    return parser.close()


class _Paragraphs:
    """A parser target. A tree would silently lose whatever lies past its own depth limit."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._hidden = 0
        self._depth = 0

    def start(self, tag: str, attrib: object) -> None:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise ValueError(f"has HTML nested deeper than the limit of {MAX_DEPTH} levels")
        self._hidden += tag in _HIDDEN
        if tag == "br":
            self._pieces.append("\n")
        elif tag in ("td", "th"):
            self._pieces.append(" ")
        elif tag in _BLOCKS:
            self._pieces.append("\n\n")

    def end(self, tag: str) -> None:
        self._depth -= 1
        self._hidden -= tag in _HIDDEN
        if tag in _BLOCKS:
            self._pieces.append("\n\n")

    def data(self, data: str) -> None:
        if not self._hidden:
            self._pieces.append(data.replace("\n", " "))

    def close(self) -> str:
        lines = (" ".join(line.split()) for line in "".join(self._pieces).split("\n"))
        return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
