"""From a template to a page."""

import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, unquote

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from verifier.console import filters
from verifier.console.rights import user_of
from verifier.console.settings import Right

_NOTICE = "verifier_notice"
_LOCAL_PATH = re.compile(r"/(?![/\\])[^\x00-\x20]*")

templates = Environment(
    loader=PackageLoader("verifier.console"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.filters.update({function.__name__: function for function in filters.FILTERS})
templates.globals.update({function.__name__: function for function in filters.GLOBALS})


@dataclass(frozen=True)
class NavEntry:
    """A link in the masthead. Lower `order` comes first: Stories is 10, Review 20, Activity 30."""

    label: str
    path: str
    order: int = 50
    right: Right = Right.READER


def render(request: Request, template: str, status: int = 200, /, **context: Any) -> HTMLResponse:
    """A whole page. Its template also sees `request`, `user`, and `here`, its own address."""
    user = user_of(request)
    undo, _, notice = unquote(request.cookies.get(_NOTICE, "")).partition(":")
    path, query = quote(request.scope["path"]), request.scope["query_string"].decode("latin-1")
    shell = {
        "request": request,
        "user": user,
        "here": f"{path}?{query}" if query else path,
        "notice": notice,
        "undo": undo,
        "navigation": [e for e in request.app.state.navigation if user and user.may(e.right)],
        "has_accounts": bool(request.app.state.services.settings.accounts),
    }
    response = HTMLResponse(templates.get_template(template).render(shell | context), status)
    if notice:
        response.delete_cookie(_NOTICE)
    return response


def fragment(template: str, /, **context: Any) -> Markup:
    return Markup(templates.get_template(template).render(context))


def redirect(path: str, notice: str = "", undo: int | None = None) -> RedirectResponse:
    """Go to a page of the console, never off it, and show the notice there once.

    `undo` is the `seq` of a verdict or a ruling, which the notice then offers to undo.
    """
    response = RedirectResponse(path if _LOCAL_PATH.fullmatch(path) else "/", 303)
    if notice:
        response.set_cookie(
            _NOTICE, quote(f"{undo or ''}:{notice[:300]}", safe=""), max_age=30, httponly=True
        )
    return response
