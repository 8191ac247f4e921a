"""The tables. Times are seconds since the epoch; blobs are zlib-compressed."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    false,
    text,
)

metadata = MetaData()

# On SQLite only INTEGER makes a key the row's own id, which saves an index.
Seq = BigInteger().with_variant(Integer(), "sqlite")

_JUDGED = text("verdict_seq IS NOT NULL")

log_head = Table(
    "log_head",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("seq", BigInteger, nullable=False),
)

events = Table(
    "events",
    metadata,
    Column("seq", Seq, primary_key=True, autoincrement=False),
    Column("at", Double, nullable=False),
    Column("is_quiet", Boolean, nullable=False),
    Column("change", Text, comment="JSON; null for a decision, which has its own row"),
)

items = Table(
    "items",
    metadata,
    Column("id", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("source", Text),
    Column("url", Text),
    Column("address", Text, index=True, comment="the url's key"),
    Column("route", Text, nullable=False),
    Column("visibility", Text, nullable=False),
    Column("due", Double, index=True),
    Column("status", Text, nullable=False),
    Column("withdrawn_at", Double),
    Column("expires", Double),
    Column("came_alone", Boolean, nullable=False),
    Column("embargoed_until", Double),
    Column("parent", Text, index=True),
    Column("version", Text),
    Column("updated", Double),
    Column("digest", Text, nullable=False),
    Column("content_digest", Text, nullable=False),
    Column("published", Double),
    Column("received", Double, nullable=False),
    Column("recency", Double, nullable=False, index=True),
    Column("arrival", BigInteger),
    Column("revised", BigInteger, nullable=False),
    Column("unjudged", BigInteger, index=True),
    Column("formed", Text, index=True),
    Column("formed_by", Text),
    Column("outlet", Text),
    Column("section", Text),
    Column("language", Text),
    Column("gate", Text, index=True),
    Column("copy_of", Text, index=True),
    Column("story", Text, index=True),
    Column("picture_key", Text),
    Column("thumbnail_key", Text),
    Column("brought_by", Text),
    Column("is_package", Boolean, nullable=False, server_default=false()),
    Index("ix_items_kind_recency", "kind", "recency"),
    Index("ix_items_outlet", "outlet", "recency"),
    Index("ix_items_picture_key", "picture_key", "kind"),
    Index("ix_items_thumbnail_key", "thumbnail_key", "kind"),
)

documents = Table(
    "documents",
    metadata,
    Column("id", Text, primary_key=True),
    Column("analysis", Text),
    Column("item", LargeBinary, nullable=False),
    Column("profile", LargeBinary),
)

holders = Table(
    "holders",
    metadata,
    Column("item", Text, primary_key=True),
    Column("holder", Text, primary_key=True, index=True),
    Column("is_claimed", Boolean, nullable=False),
    sqlite_with_rowid=False,
)

seen = Table(
    "seen",
    metadata,
    Column("item", Text, primary_key=True),
    Column("digest", Text, primary_key=True),
    sqlite_with_rowid=False,
)

listings = Table(
    "listings",
    metadata,
    Column("item", Text, primary_key=True),
    Column("feed", Text, primary_key=True),
    Column("words", Text, nullable=False),
    Column("media", Text, nullable=False),
    Column("rest", Text, nullable=False),
    Column("published", Double),
    sqlite_with_rowid=False,
)

deferred = Table(
    "deferred",
    metadata,
    Column("item", Text, primary_key=True),
    Column("holder", Text, primary_key=True, index=True),
    Column("content", Text, nullable=False, comment="JSON"),
)

pairs = Table(
    "pairs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("seed", Text, nullable=False, index=True),
    Column("candidate", Text, nullable=False, index=True),
    Column("seq", BigInteger, nullable=False, comment="the decision in force"),
    Column("passed", Boolean, nullable=False),
    Column("score", Double, nullable=False),
    Column("verdict_at", Double),
    Column("verdict", Text),
    Column("verdict_seq", BigInteger),
    Column("measured", BigInteger),
    Column("margin", Double),
    Column("override", Text),
    Index("ix_pairs_verdicts", "verdict_seq", sqlite_where=_JUDGED, postgresql_where=_JUDGED),
    sqlite_with_rowid=False,
)

decisions = Table(
    "decisions",
    metadata,
    Column("seq", Seq, primary_key=True, autoincrement=False),
    Column("pair", Text, nullable=False, index=True),
    Column("decision", LargeBinary, nullable=False),
)

stories = Table(
    "stories",
    metadata,
    Column("id", Text, primary_key=True),
    Column("merged_into", Text, index=True),
    Column("is_retired", Boolean),
    Column("formed_thread", Text, index=True),
    Column("thread", Text, index=True),
    Column("stamp", BigInteger),
)

former_stories = Table(
    "former_stories",
    metadata,
    Column("item", Text, primary_key=True),
    Column("weights", Text, primary_key=True),
    Column("seq", BigInteger, nullable=False),
    Column("story", Text, nullable=False, index=True),
    sqlite_with_rowid=False,
)

cursors = Table(
    "cursors",
    metadata,
    Column("name", Text, primary_key=True),
    Column("seq", BigInteger, nullable=False),
    Column("position", BigInteger, nullable=False),
)

versions = Table(
    "versions",
    metadata,
    Column("asset", Text, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("is_active", Boolean, nullable=False),
    Column("author", Text, nullable=False),
    Column("note", Text, nullable=False),
    Column("at", Double, nullable=False),
    Column("content", LargeBinary, nullable=False),
)
