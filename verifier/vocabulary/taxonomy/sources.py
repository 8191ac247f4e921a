"""Where the learner searches: the portal's own store, files of items, or a SearXNG instance."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple, Protocol

import httpx2
import msgspec
from pydantic import Field

from verifier.analysis.knowledge.taxonomy import tidy
from verifier.analysis.page import lay_out
from verifier.analysis.wording import Wording
from verifier.errors import VerifierError
from verifier.lifecycle.deliveries import live_among
from verifier.linguistics.words import terms
from verifier.model.index_entry import IndexEntry
from verifier.model.item import Item, Kind
from verifier.readers import Record
from verifier.retrieval.search import Finder
from verifier.retrieval.search.postings import Postings
from verifier.retrieval.search.snippets import LONGEST_SNIPPET, sentence_with
from verifier.settings import Settings
from verifier.store import Store

RESULTS_A_PATH = 80

_WORDINGS_SEARCHED = 4
_PAGES = 3
_TIMEOUT_SECONDS = 30
_LARGEST_ANSWER = 5_000_000


class SearchLimitError(VerifierError):
    """SearXNG's limiter allows an API's client four requests an hour: too few to wait for."""


class LearningSettings(Settings):
    searxng: str | None = Field(default=None, repr=False)
    searxng_pause: float = Field(default=1.0, ge=0, description="Seconds before each request.")


class Snippet(NamedTuple):
    """`origin` is an item's id or a URL."""

    origin: str
    text: str


class Source(Protocol):
    def search(self, wordings: Sequence[str], context: Sequence[str]) -> list[Snippet]:
        """Texts on a node, given its terms and a term for each node above it."""


class _ItemSource(ABC):
    """Gives one snippet for each event, since the reports of one would agree on its accidents."""

    def search(self, wordings: Sequence[str], context: Sequence[str]) -> list[Snippet]:
        wordings = wordings[:_WORDINGS_SEARCHED]
        snippets: dict[str, Snippet] = {}
        for done, wording in enumerate(wordings):
            limit = (RESULTS_A_PATH - len(snippets)) // (len(wordings) - done)
            hits = self._find(" ".join([wording, *context[-1:]]), limit)
            for item, event in hits if len(hits) == limit else self._find(wording, limit):
                if sentence := sentence_with(item, wording):
                    snippets.setdefault(event, Snippet(item.id, sentence))
        return list(snippets.values())

    @abstractmethod
    def _find(self, words: str, limit: int) -> list[tuple[Item, str]]:
        """The best items with all the words, each with a name for its event."""


class StoreSource(_ItemSource):
    def __init__(self, store: Store) -> None:
        self._store = store
        self._finder = Finder()

    def _find(self, words: str, limit: int) -> list[tuple[Item, str]]:
        with self._store.reading() as session:
            hits = self._finder.find(session, words, limit=limit, every_word=True)
        return [(item, state.story or item.id) for item, state, _ in hits]


class CorpusSource(_ItemSource):
    """Items that no store has. They are held in memory, and a day stands in for a story."""

    def __init__(self, records: Iterable[Record]) -> None:
        self._items, _ = live_among(records)
        self._postings = Postings(len(self._items))
        entries = (
            IndexEntry(key, item.kind, "", None, 0, Wording(lay_out(item)).terms().tobytes(), b"")
            for key, item in self._items.items()
        )
        self._postings.update((), entries)

    def _find(self, words: str, limit: int) -> list[tuple[Item, str]]:
        asked = {frozenset(terms(words)): ["en"]}
        ranked = self._postings.ranked(asked, list(Kind), every_word=True)
        items = (self._items[key] for key, _ in islice(ranked, limit))
        return [(item, str(item.published.date() if item.published else item.id)) for item in items]


class _Result(msgspec.Struct):
    url: str | None = None
    title: str | None = None
    content: str | None = None


class _Answer(msgspec.Struct):
    results: list[_Result]


class WebSource:
    """Asks SearXNG's JSON API, and nothing else: it follows no redirect and opens no result."""

    def __init__(self, endpoint: str, pause_seconds: float) -> None:
        if not endpoint.startswith(("http://", "https://")):
            raise VerifierError("The search endpoint must be an http:// or https:// URL.")
        self._url = f"{endpoint.rstrip('/').removesuffix('/search')}/search"
        self._pause_seconds = pause_seconds

    def search(self, wordings: Sequence[str], context: Sequence[str]) -> list[Snippet]:
        snippets: dict[str, Snippet] = {}
        for page in range(1, _PAGES + 1):
            try:
                results = self._ask(" ".join([*context, wordings[0]]), page)
            except SearchLimitError:
                if not snippets:
                    raise
                break
            for result in results:
                text = tidy(result.content or result.title or "")[:LONGEST_SNIPPET]
                if result.url and text:
                    snippets.setdefault(result.url, Snippet(result.url, text))
            if not results:
                break
        return list(snippets.values())[:RESULTS_A_PATH]

    def _ask(self, words: str, page: int) -> list[_Result]:
        time.sleep(self._pause_seconds)
        # In SearXNG a leading "!", ":" or "<" would choose an engine, a language or a timeout.
        query = " ".join(word.lstrip("!:<") for word in words.split())
        parameters = {"q": query, "format": "json", "language": "en", "pageno": str(page)}
        try:
            with httpx2.stream("GET", self._url, params=parameters, timeout=_TIMEOUT_SECONDS) as r:
                if r.status_code == httpx2.codes.TOO_MANY_REQUESTS:
                    raise SearchLimitError(
                        "The search endpoint answered 429, so learning stopped with what it had. "
                        "Put this machine in the `pass_ip` list of SearXNG's limiter."
                    )
                if r.status_code != 200:
                    hint = " Is `json` among its `search.formats`?" * (r.status_code == 403)
                    raise VerifierError(f"The search endpoint answered {r.status_code}.{hint}")
                body = b""
                for chunk in r.iter_bytes():
                    if len(body := body + chunk) > _LARGEST_ANSWER:
                        raise VerifierError("The search endpoint's answer is over 5 MB.")
            return msgspec.json.decode(body, type=_Answer).results
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise VerifierError(f"Cannot reach the search endpoint: {error}") from error
        except msgspec.DecodeError as error:
            raise VerifierError(f"The search endpoint did not answer as SearXNG: {error}") from None
