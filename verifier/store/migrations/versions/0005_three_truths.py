"""Keeps what sources said, what the chain measured and what editors ruled apart."""

import json
import zlib
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

_NEW_COLUMNS: dict[str, dict[str, Any]] = {
    "items": dict.fromkeys(("withdrawn_at", "expires"), sa.Double)
    | {"unjudged": sa.BigInteger, "formed": sa.Text, "formed_by": sa.Text},
    "pairs": dict.fromkeys(("verdict_seq", "measured"), sa.BigInteger)
    | {"margin": sa.Double, "override": sa.Text},
    "stories": {"is_retired": sa.Boolean},
    "verdicts": {"undoes": sa.BigInteger},
}

_CARRY_OVER = """
    UPDATE items SET status = 'canceled' WHERE is_withdrawn;
    UPDATE items SET came_alone = true WHERE digest <> ''
        AND (parent IS NULL OR NOT EXISTS (SELECT 1 FROM items p WHERE p.id = items.parent));
    INSERT INTO holders SELECT id, parent, kind = 'comment' FROM items WHERE parent IS NOT NULL;
    UPDATE items SET formed = story, formed_by = coalesce(
        (SELECT 'v' || number FROM versions WHERE asset = 'weights' AND is_active), 'shipped');
    UPDATE items SET copy_of = NULL WHERE visibility <> 'live';
    UPDATE stories SET is_retired = true WHERE merged_into IS NOT NULL;
    UPDATE pairs SET verdict_seq = (SELECT max(seq) FROM verdicts v
        WHERE v.seed = pairs.seed AND v.candidate = pairs.candidate) WHERE verdict_at IS NOT NULL
"""

# A split handed a twin of each exclusion on to its branch. Now the exclusion itself reaches there.
_DROP_HANDED_ON = """
    UPDATE rulings SET is_in_force = false WHERE seq < :seq AND story = :branch AND EXISTS (
        SELECT 1 FROM rulings twin WHERE twin.is_in_force AND twin.action = 'exclude'
        AND twin.item = rulings.item AND twin.seq < rulings.seq)
"""


def upgrade() -> None:
    _add_tables_and_columns()
    for statement in _CARRY_OVER.split(";"):
        op.execute(statement)
    _find_measurements()
    _give_copies_live_originals()
    for seq, event in _run("SELECT seq, event FROM rulings WHERE is_in_force ORDER BY seq DESC"):
        _part_from_stories(seq, json.loads(event))
    op.drop_table("rechecks")
    for index in ("ix_rulings_item", "ix_rulings_original"):
        op.drop_index(index)
    for column in (
        "items.is_withdrawn",
        "items.withdrawal_origin",
        "rulings.item",
        "rulings.original",
    ):
        op.drop_column(*column.split("."))


def _add_tables_and_columns() -> None:
    op.alter_column("items", "shelf", new_column_name="route")
    op.alter_column("items", "state", new_column_name="visibility")
    op.add_column("items", sa.Column("status", sa.Text, nullable=False, server_default="usable"))
    op.add_column(
        "items", sa.Column("came_alone", sa.Boolean, nullable=False, server_default=sa.false())
    )
    for table, columns in _NEW_COLUMNS.items():
        for name, kind in columns.items():
            op.add_column(table, sa.Column(name, kind, index=name in ("unjudged", "formed")))
    judged = sa.text("verdict_seq IS NOT NULL")
    op.create_index(
        "ix_pairs_verdicts", "pairs", ["verdict_seq"], sqlite_where=judged, postgresql_where=judged
    )
    for table, *columns_after_item in (
        (
            "holders",
            sa.Column("holder", sa.Text, primary_key=True, index=True),
            sa.Column("is_claimed", sa.Boolean, nullable=False),
        ),
        ("covered", sa.Column("ruling", sa.BigInteger, primary_key=True, index=True)),
        (
            "former_stories",
            sa.Column("weights", sa.Text, primary_key=True),
            sa.Column("seq", sa.BigInteger, nullable=False),
            sa.Column("story", sa.Text, nullable=False, index=True),
        ),
    ):
        item = sa.Column("item", sa.Text, primary_key=True)
        op.create_table(table, item, *columns_after_item, sqlite_with_rowid=False)


def _find_measurements() -> None:
    """Every decision but a withdrawal has the chain's findings, and a pair's last one counts."""
    after = 0
    page = "SELECT seq, decision FROM decisions WHERE seq > :after ORDER BY seq LIMIT 2000"
    while rows := _run(page, after=after):
        after, found = rows[-1].seq, []
        for seq, packed in rows:
            decision = json.loads(zlib.decompress(packed))
            gates = [row["signal"] for row in decision["breakdown"] if row["rule"] == "gate"]
            word = {"PASSED": "confirmed", "FAILED": "overruled"}[decision["decision"]]
            is_gated = set(gates) - {"editor", "kept_apart"}
            margin = float("-inf") if is_gated else decision["score"] - decision["threshold"]
            override = {"editor": word, "kept_apart": "excluded"}.get(gates[-1]) if gates else None
            measured = None if "withdrawn" in gates else seq
            values = (
                decision["id"],
                measured,
                measured and margin,
                override if measured else "withdrawn",
            )
            found.append(dict(zip(("id", "measured", "margin", "override"), values, strict=True)))
        update = """UPDATE pairs SET override = :override, measured = coalesce(:measured, measured),
            margin = coalesce(:margin, margin) WHERE id = :id"""
        op.get_bind().execute(sa.text(update), found)


def _give_copies_live_originals() -> None:
    heirs: dict[str, str] = {}
    for key, original in _run("""
        SELECT c.id, c.copy_of FROM items c JOIN items o ON o.id = c.copy_of
        WHERE o.visibility <> 'live' ORDER BY c.arrival"""):
        heir = heirs.setdefault(original, key)
        _run("UPDATE items SET copy_of = nullif(:heir, id) WHERE id = :id", heir=heir, id=key)
    for original, heir in heirs.items():
        _run(
            "INSERT INTO covered SELECT :heir, seq FROM rulings WHERE original = :id",
            heir=heir,
            id=original,
        )


def _part_from_stories(seq: int, ruling: dict[str, Any]) -> None:
    """Take a ruling's effect out of the formed stories, so that it can still be undone."""

    def now(story: str | None) -> str | None:
        found = _run("SELECT coalesce(merged_into, id) FROM stories WHERE id = :id", id=story or "")
        return found[0][0] if found else None

    def members(story: str | None) -> set[str]:
        return {key for (key,) in _run("SELECT id FROM items WHERE formed = :id", id=story or "")}

    story, previous, moved = now(ruling["story"]), now(ruling["previous"]), set(ruling["moved"])
    if ruling["action"] == "split":
        moved = members(story) if story != previous else set()
        _run(_DROP_HANDED_ON, seq=seq, branch=ruling["story"])
    elif ruling["action"] == "merge":
        # The merged story's id was published as gone for good, so its articles need another.
        moved, previous = moved & members(story), f"s{seq}-1"
        _run("INSERT INTO stories (id, merged_into) VALUES (:id, :to)", id=previous, to=story)
        _run(
            "UPDATE stories SET merged_into = :to WHERE id = :id",
            to=previous,
            id=ruling["previous"],
        )
        event = json.dumps(ruling | {"previous": previous})
        _run(
            "UPDATE rulings SET previous = :to, event = :event WHERE seq = :seq",
            to=previous,
            event=event,
            seq=seq,
        )
    else:
        moved &= members(now(f"s{seq}"))
    for key in moved:
        _run("UPDATE items SET formed = :story WHERE id = :id", story=previous, id=key)
    for key in {ruling["item"], ruling["original"], *moved} - {None}:
        _run("INSERT INTO covered VALUES (:id, :seq) ON CONFLICT DO NOTHING", id=key, seq=seq)


def _run(statement: str, **values: object) -> list[Any]:
    result = op.get_bind().execute(sa.text(statement), values)
    return list(result) if result.returns_rows else []
