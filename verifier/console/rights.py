"""Who is asking, and what they may do."""

import getpass
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, HTTPException, Request

from verifier.console.settings import ConsoleSettings, Right

COOKIE = "verifier_key"
SAFE_METHODS = ("GET", "HEAD", "OPTIONS")


@dataclass(frozen=True)
class User:
    name: str
    rights: frozenset[Right]

    @property
    def is_editor(self) -> bool:
        return Right.EDITOR in self.rights

    def may(self, right: Right) -> bool:
        return right in self.rights or (right is Right.READER and self.is_editor)


def holder_of(key: str, settings: ConsoleSettings) -> User | None:
    for name, account in settings.accounts.items():
        if account.opens_with(key):
            return User(name, account.rights)
    return None


def user_of(request: Request) -> User | None:
    """Until accounts are set up, whoever started the server is the one user."""
    settings: ConsoleSettings = request.app.state.services.settings
    if not settings.accounts:
        return User(_login_name(), frozenset(Right))
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    key = token.strip() if scheme.lower() == "bearer" else request.cookies.get(COOKIE)
    return holder_of(key, settings) if key else None


def needs(right: Right) -> Callable[[Request], Awaitable[User]]:
    async def check(request: Request) -> User:
        if not (user := user_of(request)):
            raise HTTPException(401, "This needs a valid key.", {"WWW-Authenticate": "Bearer"})
        if not user.may(right):
            raise HTTPException(403, f"This needs the {right}'s right, which {user.name} lacks.")
        return user

    return check


async def by_method(request: Request) -> User:
    """What a route needs if it says nothing: readers look, editors change."""
    return await needs(Right.READER if request.method in SAFE_METHODS else Right.EDITOR)(request)


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "editor"


Reader = Annotated[User, Depends(needs(Right.READER))]
Editor = Annotated[User, Depends(needs(Right.EDITOR))]
Sender = Annotated[User, Depends(needs(Right.SENDER))]
