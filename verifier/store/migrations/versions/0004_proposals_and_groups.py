"""What learners propose, and the groups of items that editors save."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "proposals",
        sa.Column("learner", sa.Text(), primary_key=True),
        sa.Column("subject", sa.Text(), primary_key=True),
        sa.Column("suggestion", sa.Text(), nullable=False),
        sa.Column("grounds", sa.Text(), nullable=False, comment="a JSON list"),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("answer", sa.Text()),
        sa.Column("editor", sa.Text()),
        sa.Column("at", sa.Double(), nullable=False),
    )
    op.create_table(
        "saved_groups",
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("item", sa.Text(), primary_key=True),
    )
