"""A browser's session: a random token, of which the store keeps only digests."""

import secrets
import time

from verifier.console.services import Services
from verifier.console.settings import Account, digest
from verifier.store.sign_ins import SignIn, SignIns

COOKIE = "verifier_session"


def open_session(services: Services, name: str) -> str:
    token, settings = secrets.token_urlsafe(32), services.settings
    seal, expires = _seal(token, settings.accounts[name]), time.time() + settings.session_seconds
    with services.store.bookkeeping() as session:
        session.of(SignIns).open(SignIn(digest(token), name, seal, expires))
    return token


def signed_in(services: Services, token: str) -> str | None:
    """The account's name. A session ends with the key that opened it."""
    with services.store.reading() as session:
        found = session.of(SignIns).get(digest(token))
    account = services.settings.accounts.get(found.account) if found else None
    return found.account if found and account and found.seal == _seal(token, account) else None


def end_session(services: Services, token: str) -> None:
    with services.store.bookkeeping() as session:
        session.of(SignIns).end(digest(token))


def _seal(token: str, account: Account) -> str:
    return digest(token + account.key_sha256)
