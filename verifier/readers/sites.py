"""Sites that take many requests to read: by WordPress's API, or by a sitemap."""

import json
import time
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count

import httpx2
from lxml import etree
from protego import Protego

from verifier.model.item import Item, Status
from verifier.readers.drafts import Fields, as_objects, first_date
from verifier.readers.fetching import AGENT, MAX_BYTES, FetchError, download
from verifier.readers.outcome import Outcome, Record, Refusal, Skip
from verifier.readers.pages import read_page
from verifier.readers.safe_xml import Element, local_name, parse, text_of
from verifier.readers.sitemaps import read_entry
from verifier.readers.wordpress_api import home_of, post_id, read_wordpress

# The ids on show that begin so, each with when it was last updated.
Stored = Callable[[str], dict[str, float | None]]
# One round of reading a site: a few outcomes at a time, with pauses in seconds between them.
Round = Iterator[list[Outcome] | float]

_A_PAGE, _IN_FULL = 100, 25
_BETWEEN_CALLS, _BETWEEN_PAGES = 0.2, 1.0
_SWEEP_SECONDS, _FRESH_SECONDS = 6 * 3600, 3
_MOST_SITEMAPS, _MOST_PAGES = 3, 1000


class WordPress:
    """The API lists only what is public, so what it no longer lists is taken down."""

    def __init__(self, api: httpx2.URL, origin: str, stored: Stored) -> None:
        self._api, self._origin = api, origin
        self._home = home_of(str(api.copy_with(userinfo=b"")))
        self._known: dict[str, dict[str, object]] = {"posts": {}, "comments": {}}
        for key, updated in stored(post_id(self._home, "")).items():
            if "#media" not in key:
                self._known["comments" if "#" in key else "posts"][key] = updated
        self._unlisted = dict.fromkeys(self._known, 0)
        self._swept = dict.fromkeys(self._known, -float("inf"))

    def answers(self) -> bool:
        """Some sites close their API to strangers."""
        try:
            self._list("posts")
        except FetchError as error:
            if error.status in (401, 403, 404):
                return False
            raise
        return True

    def round(self) -> Round:
        for sort, orders in (("posts", ("modified", "date")), ("comments", ("date_gmt",))):
            try:
                yield from self._changes(sort, orders)
            except FetchError as error:
                # Many sites switch comments off.
                if sort == "posts" or error.status not in (401, 403, 404):
                    raise

    def _changes(self, sort: str, orders: tuple[str, ...]) -> Round:
        known, listed, total = self._known[sort], dict[str, object](), 0
        for order in orders:
            stamps, total, _ = self._list(sort, orderby=order)
            listed |= stamps
        # Unless the count says otherwise, nothing has changed but the latest.
        is_due = time.monotonic() - self._swept[sort] > _SWEEP_SECONDS
        is_all_new = (
            len(listed) >= _A_PAGE and sum(known.get(k) != v for k, v in listed.items()) >= _A_PAGE
        )
        if is_due or is_all_new or total != len(known | listed) + self._unlisted[sort]:
            for page in count(1):
                stamps, total, pages = self._list(sort, orderby="id", order="asc", page=page)
                listed |= stamps
                if page >= pages:
                    break
                yield _BETWEEN_CALLS
            self._unlisted[sort], self._swept[sort] = total - len(listed), time.monotonic()
            # Pages shift while they are read, so what seems to be gone is asked for by name.
            listed |= dict.fromkeys(known.keys() - listed.keys(), "gone")
        changed = sorted((key for key in listed if known.get(key) != listed[key]), key=_number)
        for start in range(0, len(changed), _IN_FULL):
            yield self._read(sort, changed[start : start + _IN_FULL])
            yield _BETWEEN_CALLS

    def _read(self, sort: str, keys: list[str]) -> list[Outcome]:
        known, include = self._known[sort], ",".join(str(_number(key)) for key in keys)
        embed = {"_embed": "wp:term,wp:featuredmedia,author"} if sort == "posts" else {}
        found = {self._key(value): value for value in self._get(sort, include=include, **embed)[0]}
        outcomes: list[Outcome] = []
        for key in keys:
            if key not in found:
                known.pop(key, None)
                outcomes.append(Record(self._origin, Item(id=key, status=Status.WITHHELD)))
                continue
            for outcome in read_wordpress(found[key], self._origin, self._home):
                outcomes.append(outcome if key in known else _shown_again(outcome))
            # A stamp has whole seconds, so a fresh one may hide a second edit: look once more.
            stamp = _stamp(found[key])
            is_fresh = isinstance(stamp, float) and abs(time.time() - stamp) < _FRESH_SECONDS
            known[key] = None if is_fresh else stamp
        return outcomes

    def _list(self, sort: str, **query: object) -> tuple[dict[str, object], int, int]:
        fields = "id,modified_gmt" if sort == "posts" else "id,post,content"
        values, total, pages = self._get(sort, _fields=fields, **query)
        return {self._key(value): _stamp(value) for value in values}, total, pages

    def _get(self, sort: str, **query: object) -> tuple[list[Fields], int, int]:
        given, api = {name: str(value) for name, value in query.items()}, self._api
        if "rest_route" in api.params:
            url = api.copy_merge_params({"rest_route": f"/wp/v2/{sort}"})
        else:
            url = api.copy_with(path=f"{api.path.rstrip('/')}/wp/v2/{sort}")
        url = url.copy_merge_params(given | {"per_page": str(_A_PAGE)})
        response, body = download(url, may_visit=lambda to: to.host == api.host)
        try:
            if not isinstance(values := json.loads(body), list):
                raise ValueError
            counts = [int(response.headers[f"x-wp-{name}"]) for name in ("total", "totalpages")]
        except (ValueError, KeyError):
            raise FetchError("its API did not answer as WordPress's does") from None
        return [v for v in as_objects(values) if isinstance(v.get("id"), int)], counts[0], counts[1]

    def _key(self, value: Fields) -> str:
        if "post" in value:
            return f"{post_id(self._home, value['post'])}#comment-{value['id']}"
        return post_id(self._home, value["id"])


def _shown_again(outcome: Outcome) -> Outcome:
    """The site shows it now, which outranks whatever took it down before."""
    if not isinstance(outcome, Record):
        return outcome
    stated = {} if outcome.inside else {"status": outcome.item.status}
    item = outcome.item.model_copy(update={"updated": None, **stated})
    return replace(outcome, item=item, feed=None)


def _number(key: str) -> int:
    digits = key.replace("-", "=").rpartition("=")[2]
    return int(digits) if digits.isdecimal() else 0


def _stamp(value: Fields) -> object:
    """What changes when it is edited."""
    modified = first_date(value.get("modified_gmt"))
    return modified.timestamp() if modified else hash(str(value.get("content")))


class Sitemap:
    """It stays on its host, obeys robots.txt, and asks for a page a second at most."""

    def __init__(self, url: httpx2.URL, origin: str, stored: Stored) -> None:
        self._url, self._origin = url, origin
        self._robots = Protego.parse("")
        site = str(url.copy_with(raw_path=b"/", userinfo=b""))
        self._stored = stored(site)
        self._read: dict[str, str] = {}
        # The id of each page's article, and the pages that have since gone.
        self._articles = {key: key for key in self._stored}
        self._gone: set[str] = set()

    def round(self) -> Round:
        self._robots = self._fetch_robots()
        pause = max(self._robots.crawl_delay(AGENT) or 0, _BETWEEN_PAGES)
        entries = self._entries(self._url)
        if entries and local_name(entries[0]) == "sitemap":
            ours = [entry for entry in entries if self._may_visit(_loc(entry))]
            # An index lists years of pages. We follow its news sitemaps, or else the latest.
            indexed, entries = [e for e in ours if "news" in _loc(e).path] or ours, []
            for entry in indexed[-_MOST_SITEMAPS:]:
                yield pause
                entries += self._entries(_loc(entry))
        entries = sorted(entries, key=_changed)[-_MOST_PAGES:]
        listed = {text_of(entry.find("{*}loc")): entry for entry in entries}
        # A page also leaves a sitemap by age, so the site is asked whether it is gone.
        for key in self._read.keys() - listed.keys():
            del self._read[key]
            if key in self._articles and self._may_visit(httpx2.URL(key)):
                yield pause
                yield [each for each in self._page(key) if isinstance(each, Record)]
            self._articles.pop(key, None)
        for key, entry in listed.items():
            changed = first_date(_changed(entry))
            is_stored = key in self._stored and (self._stored.pop(key) or 0) >= (
                changed.timestamp() if changed else 0
            )
            if not is_stored and self._read.get(key) != _changed(entry):
                yield pause
                yield self._entry(key, entry)
            self._read[key] = _changed(entry)

    def _entry(self, key: str, entry: Element) -> list[Outcome]:
        if _loc(entry).netloc != self._url.netloc:
            return [Skip(self._origin, "the sitemap lists a page of another host")]
        if not self._may_visit(_loc(entry)):
            return list(read_entry(entry, self._origin))
        return self._page(key)

    def _page(self, key: str) -> list[Outcome]:
        try:
            response, body = download(httpx2.URL(key), may_visit=self._may_visit)
        except FetchError as error:
            if error.status in (0, 429) or error.status >= 500:
                raise
            if error.status not in (404, 410) or key not in self._articles:
                return [Refusal(self._origin, f"a page that it lists: {error}")]
            self._gone.add(key)
            return [Record(self._origin, Item(id=self._articles.pop(key), status=Status.WITHHELD))]
        outcomes = list(read_page(body, self._origin, str(response.url)))
        if outcomes and isinstance(outcomes[0], Record):
            self._articles[key] = outcomes[0].item.id
        was_gone = key in self._gone
        self._gone.discard(key)
        return list(map(_shown_again, outcomes)) if was_gone else outcomes

    def _entries(self, url: httpx2.URL) -> list[Element]:
        is_given = url == self._url
        body = download(
            url, may_visit=lambda to: to == url if is_given else self._may_visit(to)
        ).body
        try:
            return sorted(parse(unzipped(body).strip()).iterfind("*[{*}loc]"), key=_changed)
        except etree.XMLSyntaxError:
            raise FetchError("the sitemap is not well-formed XML") from None

    def _fetch_robots(self) -> Protego:
        """As RFC 9309 has it: a missing file allows all, and one that fails allows nothing."""
        try:
            body = download(
                self._url.join("/robots.txt"), may_visit=lambda to: to.host == self._url.host
            ).body
        except FetchError as error:
            if not 400 <= error.status < 500 or error.status == 429:
                raise
            body = b""
        return Protego.parse(body.decode("utf-8-sig", "replace"))

    def _may_visit(self, url: httpx2.URL) -> bool:
        return url.netloc == self._url.netloc and bool(self._robots.can_fetch(str(url), AGENT))


def unzipped(body: bytes) -> bytes:
    """Sitemaps are often served as gzip files."""
    if not body.startswith(b"\x1f\x8b"):
        return body
    try:
        return zlib.decompressobj(wbits=31).decompress(body, MAX_BYTES)
    except zlib.error:
        raise FetchError("it cannot be decompressed") from None


def _loc(entry: Element) -> httpx2.URL:
    try:
        return httpx2.URL(text_of(entry.find("{*}loc")))
    except httpx2.InvalidURL:
        return httpx2.URL()


def _changed(entry: Element) -> str:
    return text_of(entry.find("{*}lastmod")) or text_of(entry.find("{*}news/{*}publication_date"))
