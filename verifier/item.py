"""A news item in plain text: what every reader yields and the pipeline takes."""

from enum import StrEnum
from typing import Any, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, model_validator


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
        return self in (Kind.ARTICLE, Kind.ABSTRACT, Kind.BLOG)


class Status(StrEnum):
    USABLE = "usable"
    WITHHELD = "withheld"
    CANCELED = "canceled"


class Item(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    id: str = Field(min_length=1)
    kind: Kind = Kind.ARTICLE
    title: str = ""
    text: str = ""
    published: AwareDatetime | None = None
    updated: AwareDatetime | None = None
    version: str | None = None
    source: str | None = None
    url: str | None = None
    thumbnail: str | None = None
    language: str | None = None
    category: str | None = None
    tags: tuple[str, ...] = ()
    location: str | None = None
    credit: str | None = None
    parent: str | None = None
    status: Status = Status.USABLE
    embargoed_until: AwareDatetime | None = None
    extra: dict[str, Any] | None = None

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if self.status is Status.USABLE and not (self.title or self.text or self.tags):
            raise ValueError("an item needs a title, a text or tags")
        return self
