"""Marks the items that were gated for their language, and lets audits tell languages apart."""

import zlib

import msgspec
import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


class _Gated(msgspec.Struct):
    gate: str | None


def upgrade() -> None:
    op.add_column("items", sa.Column("gate", sa.Text, index=True))
    op.add_column(
        "frame",
        sa.Column(
            "language", sa.Text, nullable=False, server_default="en", comment="of both, or across"
        ),
    )

    connection, after = op.get_bind(), ""
    page = sa.text("SELECT id, profile FROM documents WHERE id > :after ORDER BY id LIMIT 1000")
    update = sa.text("UPDATE items SET gate = 'unsupported_language' WHERE id = :id")
    while rows := connection.execute(page, {"after": after}).all():
        after = rows[-1].id
        if gated := [{"id": row.id} for row in rows if row.profile and _is_gated(row.profile)]:
            connection.execute(update, gated)


def _is_gated(profile: bytes) -> bool:
    found = msgspec.msgpack.decode(zlib.decompress(profile), type=_Gated)
    return found.gate == "unsupported_language"
