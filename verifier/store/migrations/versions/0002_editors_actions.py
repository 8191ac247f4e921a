"""Editors' verdicts and rulings, and the review queue."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    seq = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
    op.create_table(
        "verdicts",
        sa.Column("seq", seq, primary_key=True, autoincrement=False),
        sa.Column("seed", sa.Text(), nullable=False, index=True),
        sa.Column("candidate", sa.Text(), nullable=False, index=True),
        sa.Column("verdict", sa.Text()),
        sa.Column("editor", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
    )
    op.create_table(
        "rulings",
        sa.Column("seq", seq, primary_key=True, autoincrement=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("is_in_force", sa.Boolean(), nullable=False),
        sa.Column("story", sa.Text(), index=True),
        sa.Column("previous", sa.Text(), index=True),
        sa.Column("item", sa.Text(), index=True),
        sa.Column("original", sa.Text(), index=True),
        sa.Column("event", sa.Text(), nullable=False, comment="JSON, as in the log"),
    )
    op.create_table(
        "close_calls",
        sa.Column("pair", sa.Text(), primary_key=True),
        sa.Column("distance", sa.Double(), nullable=False, index=True),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "rechecks",
        sa.Column("pair", sa.Text(), primary_key=True),
        sa.Column("corrected", sa.Text(), nullable=False),
        sqlite_with_rowid=False,
    )
