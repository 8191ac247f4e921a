"""Sitemaps. One for news gives each article's headline, and any gives pages to fetch."""

from collections.abc import Iterator

from verifier.model.outlets import host_of
from verifier.readers.drafts import Draft, dated, outcomes
from verifier.readers.identity import identify
from verifier.readers.outcome import Outcome, Skip
from verifier.readers.safe_xml import Element, text_of

ROOTS = {"urlset", "sitemapindex"}


def read_sitemap(root: Element, origin: str) -> Iterator[Outcome]:
    news = [entry for entry in root if text_of(entry.find("{*}news/{*}title"))]
    if not news:
        yield Skip(origin, "the sitemap has no headlines; give its address, to have its pages read")
    for number, entry in enumerate(news, 1):
        yield from read_entry(entry, f"{origin}#{number}")


def read_entry(entry: Element, origin: str) -> Iterator[Outcome]:
    def said(path: str) -> str:
        return text_of(entry.find("/".join(f"{{*}}{part}" for part in path.split("/"))))

    fields = {
        "title": said("news/title"),
        "text": "",
        **dated(said("news/publication_date")),
        "url": said("loc"),
        "thumbnail": said("image/loc"),
        "language": said("news/publication/language"),
        "tags": said("news/keywords"),
    }
    identify([("", draft := Draft(origin, fields))], f"https://{host_of(said('loc'))}", "")
    return outcomes(draft)
