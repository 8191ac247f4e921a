"""What is behind an address that the operator gave: a feed, a page, a sitemap or a whole site."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import urljoin

import httpx2
import webencodings

from verifier.readers.fetching import Answer, FetchError, download
from verifier.readers.formats import PAGE, read_message
from verifier.readers.identity import digest
from verifier.readers.outcome import Feed, Outcome, Record, Refusal
from verifier.readers.pages import is_an_article, parsed_page, read_page
from verifier.readers.sites import Round, Sitemap, Stored, WordPress, unzipped

_WORDPRESS = "https://api.w.org/"
# With a filter after it, the address is one list of posts and not the whole site.
_API_ADDRESS = re.compile(rb"([^?]*(?:/wp-json|\?rest_route=))(?:/wp/v2(?:/posts)?)?/?")
_FEED_TYPES = "application/rss+xml", "application/atom+xml", "application/feed+json"
_SITEMAP = re.compile(rb"<(?:\w+:)?(?:urlset|sitemapindex)[\s>]")
_SAYS_ITS_ENCODING = re.compile(rb"\xef\xbb\xbf|\xff\xfe|\xfe\xff|\s*<\?xml[^>]*encoding")
_CONDITIONS = {b"etag": b"If-None-Match", b"last-modified": b"If-Modified-Since"}


class Address:
    """One address, and what its last fetch taught."""

    def __init__(self, url: httpx2.URL, origin: str, stored: Stored) -> None:
        self._url, self._origin, self._stored = url, origin, stored
        self._feed = Feed(digest(str(url)), url.netloc.decode().removeprefix("www."))
        self._site: WordPress | Sitemap | None = None
        if api := _API_ADDRESS.fullmatch(url.raw_path):
            self._site = WordPress(url.copy_with(raw_path=api[1] + b"/"), origin, stored)
        self._conditions: dict[bytes, bytes] = {}
        self._checksum = b""
        self._has_looked_further = False

    def round(self) -> Round:
        """Nothing, if it is as it was. Raises FetchError."""
        if not self._site:
            yield from self._document()
        for step in self._site.round() if self._site else ():
            yield list(map(self._from_this_feed, step)) if isinstance(step, list) else step

    def _document(self) -> Round:
        answer = download(self._url, self._conditions)
        checksum, url = hashlib.sha256(answer.body).digest(), answer.response.url
        if answer.is_unchanged or checksum == self._checksum:
            return
        body = unzipped(answer.body)
        if _SITEMAP.search(body[:2000]):
            self._site = Sitemap(url, self._origin, self._stored)
            return
        if not PAGE.match(body):
            outcomes = read_message(_in_utf8(body, answer), self._origin)
        elif self._is_an_article(body, url):
            outcomes = list(read_page(body, self._origin, str(url.copy_with(userinfo=b""))))
        else:
            yield from self._look_further(body, answer)
            return
        if len(outcomes) == 1 and isinstance(outcomes[0], Refusal):
            raise FetchError(outcomes[0].cause)
        sent = ((name.lower(), value) for name, value in answer.response.headers.raw)
        self._conditions = {_CONDITIONS[name]: value for name, value in sent if name in _CONDITIONS}
        self._checksum = checksum
        base = str(url.copy_with(userinfo=b"", query=None))
        yield [_with_base(self._from_this_feed(each), base) for each in outcomes]

    def _is_an_article(self, page: bytes, url: httpx2.URL) -> bool:
        tree = parsed_page(page)
        if tree is None or self._has_looked_further or url.raw_path == b"/":
            return False
        # WordPress marks a post's page, whatever its theme says of it.
        return is_an_article(tree) or bool(tree.xpath("//body[contains(@class, 'single-post')]"))

    def _look_further(self, page: bytes, answer: Answer) -> Round:
        """A site's own page names its API or its feed. Only its own host's are taken."""
        base, tree = answer.response.url, parsed_page(page)
        links = [] if tree is None or self._has_looked_further else list(tree.iter("link"))

        def own(attribute: str, *values: str) -> Iterator[httpx2.URL]:
            named = (link.get("href", "") for link in links if link.get(attribute) in values)
            return (url for url in map(base.join, named) if url.host == base.host)

        feed = next(own("type", *_FEED_TYPES), None)
        if api := next(own("rel", _WORDPRESS), None):
            site = WordPress(api, self._origin, self._stored)
            if not feed or site.answers():
                self._site = site
                return
        if not feed:
            raise FetchError("it is a web page that is no article, and names no feed of its own")
        self._url, self._has_looked_further = feed, True
        yield from self._document()

    def _from_this_feed(self, outcome: Outcome) -> Outcome:
        if isinstance(outcome, Record) and outcome.feed:
            return replace(outcome, feed=self._feed)
        return outcome


def _in_utf8(body: bytes, answer: Answer) -> bytes:
    """Servers often name a charset by default, so a document's own word comes first."""
    encoding = webencodings.lookup(answer.response.charset_encoding or "utf-8")
    if not encoding or encoding.name == "utf-8" or _SAYS_ITS_ENCODING.match(body):
        return body
    return (
        body.decode(encoding.codec_info.name, "replace").encode()
        if body.lstrip()[:1] == b"<"
        else body
    )


def _with_base(outcome: Outcome, base: str) -> Outcome:
    """Links that the feed left relative are so to its own address."""
    if not (isinstance(outcome, Record) and outcome.feed):
        return outcome
    links = {"url": outcome.item.url, "thumbnail": outcome.item.thumbnail}
    whole = {name: urljoin(base, link) for name, link in links.items() if link and ":" not in link}
    return replace(outcome, item=outcome.item.model_copy(update=whole)) if whole else outcome
