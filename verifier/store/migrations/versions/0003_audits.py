"""Audits, the frame that they are drawn from, and which labels made which weights."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "audits",
        sa.Column(
            "seq",
            sa.BigInteger().with_variant(sa.Integer(), "sqlite"),
            autoincrement=False,
            nullable=False,
            comment="the decision drawn",
        ),
        sa.Column(
            "head", sa.BigInteger(), nullable=False, comment="the end of the frame at the draw"
        ),
        sa.Column("editor", sa.Text(), nullable=False),
        sa.Column(
            "at", sa.Double(), nullable=False, comment="when it was handed out, then when answered"
        ),
        sa.Column("answer", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("seq"),
    )
    op.create_index(op.f("ix_audits_answer"), "audits", ["answer"], unique=False)
    op.create_table(
        "frame",
        sa.Column(
            "seq",
            sa.BigInteger().with_variant(sa.Integer(), "sqlite"),
            autoincrement=False,
            nullable=False,
        ),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("pair", sa.Text(), nullable=False),
        sa.Column("weights", sa.Text(), nullable=False, comment="shipped, file, or v and a number"),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column(
            "passed", sa.Boolean(), nullable=False, comment="by the chain, whatever editors said"
        ),
        sa.Column("score", sa.Double(), nullable=False),
        sa.Column(
            "ticket", sa.Double(), nullable=False, comment="random; the lowest is audited first"
        ),
        sa.PrimaryKeyConstraint("seq"),
    )
    op.create_index(op.f("ix_frame_at"), "frame", ["at"], unique=False)
    op.create_index(op.f("ix_frame_pair"), "frame", ["pair"], unique=False)
    op.create_index("ix_frame_strata", "frame", ["kind", "passed", "seq", "weights"], unique=False)
    op.create_index("ix_frame_tickets", "frame", ["kind", "passed", "ticket"], unique=False)
    op.create_table(
        "lessons",
        sa.Column("fingerprint", sa.Text(), nullable=False, comment="of one kind's weights"),
        sa.Column("pair", sa.Text(), nullable=False, comment="whose label helped to make them"),
        sa.PrimaryKeyConstraint("fingerprint", "pair"),
        sqlite_with_rowid=False,
    )
