"""Threads, and what a front page is filtered by."""

import json
import re
import zlib

import msgspec
import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("stories", sa.Column("formed_thread", sa.Text, index=True))
    op.add_column("stories", sa.Column("thread", sa.Text, index=True))
    op.add_column("stories", sa.Column("stamp", sa.BigInteger))
    op.add_column("items", sa.Column("section", sa.Text))
    op.add_column("items", sa.Column("language", sa.Text))

    connection, after = op.get_bind(), ""
    page = sa.text("SELECT * FROM documents WHERE id > :after ORDER BY id LIMIT 1000")
    update = sa.text("UPDATE items SET section = :section, language = :language WHERE id = :id")
    while rows := connection.execute(page, {"after": after}).all():
        after = rows[-1].id
        connection.execute(update, [_labels(row.item, row.profile) for row in rows])


def _labels(packed_item: bytes, packed_profile: bytes | None) -> dict[str, str | None]:
    item = json.loads(zlib.decompress(packed_item))
    gate = packed_profile and msgspec.msgpack.decode(zlib.decompress(packed_profile))["gate"]
    declared = re.split("[-_]", item.get("language", "").strip().lower())[0]
    return {
        "id": item["id"],
        "section": item.get("category", "").strip().casefold() or None,
        "language": (declared or None) if gate == "unsupported_language" else "en",
    }
