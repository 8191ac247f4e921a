"""Remembers what feeds' entries and input files can be known by again."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "aliases",
        sa.Column("mark", sa.Text, primary_key=True),
        sa.Column("item", sa.Text, primary_key=True, index=True),
        sa.Column("feed", sa.Text, primary_key=True),
        sa.Column("guid", sa.Text, nullable=False),
        sa.Column("link", sa.Text, nullable=False),
        sa.Column("published", sa.Double),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "editions",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("path", sa.Text, nullable=False, index=True),
        sa.Column("inode", sa.Text, nullable=False, index=True),
        sa.Column("size", sa.BigInteger, nullable=False),
        sa.Column("modified", sa.BigInteger, nullable=False),
        sa.Column("content", sa.Text, nullable=False),
        sa.Column("read_at", sa.Double, nullable=False),
    )
