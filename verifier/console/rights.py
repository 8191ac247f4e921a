"""Who is asking, and what they may do."""

import getpass
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.concurrency import run_in_threadpool

from verifier.console import sessions
from verifier.console.services import Services
from verifier.console.settings import ConsoleSettings, Right

SAFE_METHODS = ("GET", "HEAD", "OPTIONS")


@dataclass(frozen=True)
class User:
    name: str
    rights: frozenset[Right]

    @property
    def is_editor(self) -> bool:
        return Right.EDITOR in self.rights

    @property
    def is_ops(self) -> bool:
        return Right.OPS in self.rights

    def may(self, right: Right) -> bool:
        return right in self.rights or (right is Right.READER and (self.is_editor or self.is_ops))


def holder_of(key: str, settings: ConsoleSettings) -> User | None:
    for name, account in settings.accounts.items():
        if account.opens_with(key):
            return User(name, account.rights)
    return None


async def look_up_session(request: Request) -> None:
    """Before every route, so that `user_of` never asks the store from the event loop."""
    if sessions.COOKIE in request.cookies:
        await run_in_threadpool(user_of, request)


def user_of(request: Request) -> User | None:
    if not hasattr(request.state, "user"):
        request.state.user = None  # For the error page, should the store fail.
        request.state.user = _identify(request, request.app.state.services)
    user: User | None = request.state.user
    return user


def _identify(request: Request, services: Services) -> User | None:
    """Until accounts are set up, whoever started the server is the one user."""
    if not (accounts := services.settings.accounts):
        return User(_login_name(), frozenset(Right))
    scheme, _, key = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return holder_of(key.strip(), services.settings)
    token = request.cookies.get(sessions.COOKIE)
    name = sessions.signed_in(services, token) if token else None
    return User(name, accounts[name].rights) if name else None


def needs(right: Right) -> Callable[[Request], Awaitable[User]]:
    async def check(request: Request) -> User:
        if not (user := user_of(request)):
            raise HTTPException(401, "This needs a valid key.", {"WWW-Authenticate": "Bearer"})
        if not user.may(right):
            raise HTTPException(403, f"This needs the {right} right, which {user.name} lacks.")
        return user

    return check


def by_method(to_change: Right) -> Callable[[Request], Awaitable[User]]:
    """What a route needs if it says nothing: readers may look."""

    async def check(request: Request) -> User:
        return await needs(Right.READER if request.method in SAFE_METHODS else to_change)(request)

    return check


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "editor"


Reader = Annotated[User, Depends(needs(Right.READER))]
Editor = Annotated[User, Depends(needs(Right.EDITOR))]
Ops = Annotated[User, Depends(needs(Right.OPS))]
Sender = Annotated[User, Depends(needs(Right.SENDER))]
