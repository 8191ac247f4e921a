"""What the index starts from, a key for each address, and running counts of decisions."""

import zlib
from collections import Counter

import msgspec
import sqlalchemy as sa
from alembic import op

from verifier.model.addresses import address_key
from verifier.model.index_entry import pack_gist

revision = "0010"
down_revision = "0009"


class _Searchable(msgspec.Struct):
    text_key: str
    packed_terms: bytes
    packed_embedding: bytes
    language: str = "en"


def upgrade() -> None:
    gists = op.create_table(
        "gists",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("gist", sa.LargeBinary, nullable=False),
    )
    wordings = op.create_table(
        "wordings",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("text_key", sa.Text, nullable=False),
        sa.Column("language", sa.Text, nullable=False),
        sa.Column("terms", sa.LargeBinary, nullable=False),
    )
    op.add_column("items", sa.Column("address", sa.Text, index=True, comment="the url's key"))
    op.create_index("ix_items_kind_recency", "items", ["kind", "recency"])
    _count_the_frame()

    connection, after = op.get_bind(), ""
    page = sa.text(
        "SELECT items.id, url, profile FROM items LEFT JOIN documents ON documents.id = items.id "
        "WHERE items.id > :after ORDER BY items.id LIMIT 1000"
    )
    update = sa.text("UPDATE items SET address = :address WHERE id = :id")
    decode = msgspec.msgpack.Decoder(_Searchable).decode
    while rows := connection.execute(page, {"after": after}).all():
        after = rows[-1].id
        connection.execute(
            update, [{"id": row.id, "address": address_key(row.url)} for row in rows]
        )
        if found := {row.id: decode(zlib.decompress(row.profile)) for row in rows if row.profile}:
            connection.execute(gists.insert(), [_gist(*each) for each in found.items()])
            connection.execute(wordings.insert(), [_wording(*each) for each in found.items()])


def _count_the_frame() -> None:
    op.create_index("ix_frame_languages", "frame", ["kind", "language", "passed", "seq", "weights"])
    tallies = op.create_table(
        "tallies",
        sa.Column("hour", sa.BigInteger, primary_key=True),
        sa.Column(
            "first_hour", sa.BigInteger, primary_key=True, comment="when the pair was first judged"
        ),
        sa.Column("kind", sa.Text, primary_key=True),
        sa.Column("passed", sa.Boolean, primary_key=True),
        sa.Column("steps", sa.BigInteger, primary_key=True, comment="the score"),
        sa.Column("pairs", sa.BigInteger, nullable=False),
        sqlite_with_rowid=False,
    )
    standing = sa.text(
        "SELECT at, (SELECT min(at) FROM frame AS other WHERE other.pair = frame.pair), "
        "kind, passed, score FROM frame WHERE stands"
    )
    counts = Counter(
        (int(at // 3600), int(first // 3600), kind, bool(passed), round(2 * score))
        for at, first, kind, passed, score in op.get_bind().execute(standing)
    )
    names = tallies.c.keys()
    op.bulk_insert(tallies, [dict(zip(names, (*k, n), strict=True)) for k, n in counts.items()])


def _gist(key: str, found: _Searchable) -> dict[str, object]:
    gist = pack_gist(found.text_key, found.language, found.packed_terms, found.packed_embedding)
    return {"id": key, "gist": gist}


def _wording(key: str, found: _Searchable) -> dict[str, object]:
    terms = found.packed_terms
    return {"id": key, "text_key": found.text_key, "language": found.language, "terms": terms}
