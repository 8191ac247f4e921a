"""The console's open sessions. None of it needs the write lock."""

import time
from typing import NamedTuple

from sqlalchemy import Column, Double, Table, Text, select

from verifier.store.schema import metadata
from verifier.store.table import Gateway

sign_ins = Table(
    "sign_ins",
    metadata,
    Column("token_sha256", Text, primary_key=True),
    Column("account", Text, nullable=False),
    Column("seal", Text, nullable=False, comment="binds it to the account's key"),
    Column("expires", Double, nullable=False),
)


class SignIn(NamedTuple):
    token_sha256: str
    account: str
    seal: str
    expires: float


class SignIns(Gateway):
    def open(self, sign_in: SignIn) -> None:
        self._connection.execute(sign_ins.delete().where(sign_ins.c.expires <= time.time()))
        self._insert(sign_ins, [sign_in._asdict()])

    def get(self, token_sha256: str) -> SignIn | None:
        query = select(sign_ins).filter_by(token_sha256=token_sha256)
        row = self._connection.execute(query.where(sign_ins.c.expires > time.time())).first()
        return SignIn(*row) if row else None

    def end(self, token_sha256: str) -> None:
        self._connection.execute(sign_ins.delete().filter_by(token_sha256=token_sha256))
