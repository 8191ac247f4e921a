"""The tables. Times are seconds since the epoch; blobs are zlib-compressed."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

metadata = MetaData()

# On SQLite only INTEGER makes a key the row's own id, which saves an index.
Seq = BigInteger().with_variant(Integer(), "sqlite")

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
    Column("shelf", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("due", Double, index=True),
    Column("is_withdrawn", Boolean, nullable=False),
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
    Column("withdrawal_origin", Text),
    Column("copy_of", Text, index=True),
    Column("story", Text, index=True),
)

documents = Table(
    "documents",
    metadata,
    Column("id", Text, primary_key=True),
    Column("analysis", Text),
    Column("item", LargeBinary, nullable=False),
    Column("profile", LargeBinary),
)

seen = Table(
    "seen",
    metadata,
    Column("item", Text, primary_key=True),
    Column("digest", Text, primary_key=True),
    sqlite_with_rowid=False,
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
