"""The console's sessions, changes to knowledge, and which of a pair's decisions stands."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "sign_ins",
        sa.Column("token_sha256", sa.Text(), primary_key=True),
        sa.Column("account", sa.Text(), nullable=False),
        sa.Column("seal", sa.Text(), nullable=False, comment="binds it to the account's key"),
        sa.Column("expires", sa.Double(), nullable=False),
    )
    op.create_table(
        "amendments",
        sa.Column("id", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("head", sa.BigInteger(), nullable=False, comment="the end of the log then"),
        sa.Column("entry", sa.Text(), nullable=False, comment="JSON"),
    )
    op.add_column(
        "frame", sa.Column("stands", sa.Boolean(), nullable=False, server_default=sa.true())
    )
    op.execute(
        "UPDATE frame SET stands = false WHERE EXISTS "
        "(SELECT 1 FROM frame later WHERE later.pair = frame.pair AND later.seq > frame.seq)"
    )
