"""A news item in plain text: what every reader yields and the pipeline takes."""

import re
from collections.abc import Iterable
from enum import StrEnum
from typing import Annotated, Any, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, model_validator

from verifier.errors import VerifierError

# Limits, in characters. A day-long live blog runs to about 200,000.
MAX_TEXT = 1_000_000
MAX_TITLE = 5_000
MAX_ID = 512  # fits a PostgreSQL index in any script
MAX_LABEL = 2_000
MAX_URL = 8_000
MAX_TAGS = 1_000

PREVIEWS = "/api/preview?"
_WEB_ADDRESS = re.compile(
    rf"(?:https?://[^\s/\\\x00-\x1f]|{re.escape(PREVIEWS)})[^\x00-\x1f]*", re.IGNORECASE
)

Label = Annotated[str, Field(max_length=MAX_LABEL)]
Url = Annotated[str, Field(max_length=MAX_URL)]


class Kind(StrEnum):
    ARTICLE = "article"
    ABSTRACT = "abstract"
    BLOG = "blog"
    COMMENT = "comment"
    IMAGE = "image"
    VIDEO = "video"

    @property
    def is_seed(self) -> bool:
        """Seeds form stories; the other kinds attach to seeds."""
        return self in SEEDS


# Kinds that compete with each other for room in an index, and with no others.
SEEDS = (Kind.ARTICLE, Kind.ABSTRACT, Kind.BLOG)
PICTURES = (Kind.IMAGE, Kind.VIDEO)
FAMILIES = (SEEDS, PICTURES, (Kind.COMMENT,))


class Status(StrEnum):
    USABLE = "usable"
    WITHHELD = "withheld"
    CANCELED = "canceled"


class Item(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    id: str = Field(min_length=1, max_length=MAX_ID, description="The same in every revision.")
    kind: Kind = Kind.ARTICLE
    title: str = Field(default="", max_length=MAX_TITLE, description="The headline.")
    text: str = Field(default="", max_length=MAX_TEXT, description="The body, or the caption.")
    published: AwareDatetime | None = None
    updated: AwareDatetime | None = None
    version: Label | None = Field(default=None, description="Orders revisions, before `updated`.")
    source: Label | None = Field(default=None, description="The publisher that owns the id.")
    url: Url | None = None
    thumbnail: Url | None = None
    language: Label | None = Field(default=None, description="A BCP 47 tag, such as en-GB.")
    category: Label | None = Field(default=None, description="The section or main subject.")
    tags: tuple[Label, ...] = Field(default=(), max_length=MAX_TAGS)
    location: Label | None = Field(default=None, description="Where the news happened.")
    credit: Label | None = Field(default=None, description="The byline or the photographer.")
    parent: str | None = Field(
        default=None, max_length=MAX_ID, description="The id of the item that this one came inside."
    )
    status: Status = Status.USABLE
    embargoed_until: AwareDatetime | None = Field(
        default=None, description="A time in the year 9999 means until further notice."
    )
    expires: AwareDatetime | None = Field(default=None, description="When it stops being shown.")
    extra: dict[str, Any] | None = Field(default=None, description="The portal's own data.")

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if self.status is Status.USABLE and not (self.title or self.text or self.tags):
            raise ValueError("an item needs a title, a text or tags")
        return self


def web_address(url: str | None) -> str | None:
    """Only http(s) addresses and our own previews may become links or pictures."""
    return url if url and _WEB_ADDRESS.fullmatch(url) else None


def kinds_named(names: Iterable[str] | None) -> list[Kind]:
    names = [names] if isinstance(names, str) else list(names or ())
    if unknown := set(names) - set(Kind):
        raise VerifierError(f"{min(unknown)!r} is no kind. Choose from {', '.join(Kind)}.")
    return list(map(Kind, names))
