"""What feeds last listed, keys for pictures and outlets, and how far merges and splits reach."""

import json
import zlib

import sqlalchemy as sa
from alembic import op

from verifier.model.addresses import picture_keys
from verifier.model.item import Item
from verifier.model.outlets import outlet_of

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.create_table(
        "listings",
        sa.Column("item", sa.Text, primary_key=True),
        sa.Column("feed", sa.Text, primary_key=True),
        sa.Column("words", sa.Text, nullable=False),
        sa.Column("media", sa.Text, nullable=False),
        sa.Column("rest", sa.Text, nullable=False),
        sa.Column("published", sa.Double),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "deferred",
        sa.Column("item", sa.Text, primary_key=True),
        sa.Column("holder", sa.Text, primary_key=True, index=True),
        sa.Column("content", sa.Text, nullable=False, comment="JSON"),
    )
    op.create_table(
        "feeds",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("answered", sa.Double),
        sa.Column("changed", sa.Double),
        sa.Column("due", sa.Double, nullable=False),
        sa.Column("failures", sa.Integer, nullable=False),
        sa.Column("cause", sa.Text, nullable=False),
    )
    op.create_table(
        "looks",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column(
            "seq", sa.BigInteger, nullable=False, index=True, comment="the log's end when written"
        ),
        sa.Column(
            "is_awaited", sa.Boolean, nullable=False, index=True, comment="the model was away"
        ),
        sa.Column("is_graphic", sa.Boolean, nullable=False),
        sa.Column("vector", sa.LargeBinary),
        sa.Column("preview", sa.LargeBinary, nullable=False),
    )
    for name in ("picture_key", "thumbnail_key", "brought_by", "outlet"):
        op.add_column("items", sa.Column(name, sa.Text))
    op.add_column(
        "items", sa.Column("is_package", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.add_column(
        "covered", sa.Column("is_named", sa.Boolean, nullable=False, server_default=sa.true())
    )
    op.add_column("covered", sa.Column("formed", sa.Text))
    op.add_column(
        "wordings",
        sa.Column(
            "spellings", sa.LargeBinary, comment="outside English, the terms that its gloss lacks"
        ),
    )
    op.execute("UPDATE items SET section = NULL WHERE digest = ''")
    _key_the_items()
    for name in ("picture_key", "thumbnail_key"):
        op.create_index(f"ix_items_{name}", "items", [name, "kind"])
    op.create_index("ix_items_outlet", "items", ["outlet", "recency"])
    op.create_index("ix_wordings_text_key", "wordings", ["text_key"])
    # The next process to work looks at these again, and hides them.
    op.execute(
        "UPDATE items SET due = 1 WHERE kind IN ('image', 'video') AND visibility = 'live' AND "
        "coalesce(picture_key, thumbnail_key) IN (SELECT coalesce(picture_key, thumbnail_key) "
        "FROM items WHERE kind IN ('image', 'video') AND status != 'usable')"
    )
    _keep_curated_stories()
    _rename_the_gate()
    _frame_what_is_served()


def _key_the_items() -> None:
    connection, after = op.get_bind(), ""
    page = sa.text("SELECT id, item FROM documents WHERE id > :after ORDER BY id LIMIT 1000")
    update = sa.text(
        "UPDATE items SET picture_key = :picture_key, thumbnail_key = :thumbnail_key, "
        "outlet = :outlet WHERE id = :id"
    )
    while rows := connection.execute(page, {"after": after}).all():
        after = rows[-1].id
        items = (Item.model_validate_json(zlib.decompress(row.item)) for row in rows)
        connection.execute(
            update,
            [
                {"id": i.id, "outlet": outlet_of(i.source, i.url, None), **picture_keys(i)}
                for i in items
            ],
        )


def _keep_curated_stories() -> None:
    op.execute(
        "INSERT INTO covered (item, ruling, is_named, formed) "
        "SELECT items.id, rulings.seq, false, items.formed FROM rulings JOIN items "
        "ON items.story = rulings.story OR items.story = rulings.previous "
        "WHERE rulings.is_in_force AND rulings.action IN ('merge', 'split') "
        "ON CONFLICT (item, ruling) DO UPDATE SET formed = excluded.formed"
    )


def _rename_the_gate() -> None:
    connection, after = op.get_bind(), 0
    page = sa.text(
        "SELECT decisions.seq, decision FROM decisions JOIN pairs ON pairs.id = decisions.pair "
        "JOIN items ON items.id = pairs.candidate AND items.kind IN ('image', 'video') "
        "WHERE decisions.seq > :after ORDER BY decisions.seq LIMIT 1000"
    )
    update = sa.text("UPDATE decisions SET decision = :decision WHERE seq = :seq")
    while rows := connection.execute(page, {"after": after}).all():
        after = rows[-1].seq
        for seq, packed in rows:
            if (decision := json.loads(zlib.decompress(packed)))["gate"] == "offered":
                decision["gate"] = decision["breakdown"][-1]["signal"] = "came_inside"
                packed = zlib.compress(json.dumps(decision).encode())
                connection.execute(update, {"seq": seq, "decision": packed})


def _frame_what_is_served() -> None:
    op.execute(
        "DELETE FROM frame WHERE stands AND passed AND EXISTS "
        "(SELECT 1 FROM pairs WHERE pairs.id = frame.pair AND pairs.margin < 0)"
    )
    for name, first in (("strata", ["kind"]), ("languages", ["kind", "language"])):
        op.drop_index(f"ix_frame_{name}", "frame")
        op.create_index(f"ix_frame_{name}", "frame", [*first, "passed", "seq", "weights", "score"])
