"""From a template to a page."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from verifier.console import filters
from verifier.console.fields import LAST_SEQ
from verifier.console.rights import user_of
from verifier.console.services import Served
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


def note_what_is_seen(request: Request, services: Served) -> None:
    """Before a page reads anything, so that its forms can say how much of the log it knew."""
    with services.store.reading() as session:
        request.state.seen = session.log.head()


def render(request: Request, template: str, status: int = 200, /, **context: Any) -> HTMLResponse:
    """A whole page. Its template also sees `request`, `user`, `seen`, and `here`, its address."""
    user, services = user_of(request), request.app.state.services
    notice = dict(parse_qsl(request.cookies.get(_NOTICE, "")))
    path, query = quote(request.scope["path"]), request.scope["query_string"].decode("latin-1")
    shell = {
        "request": request,
        "user": user,
        "here": f"{path}?{query}" if query else path,
        "notice": defaultdict(str, notice),
        "seen": getattr(request.state, "seen", LAST_SEQ),
        "card_of": cache(services.card_of),
        "navigation": [e for e in request.app.state.navigation if user and user.may(e.right)],
        "has_accounts": bool(services.settings.accounts),
    }
    response = HTMLResponse(templates.get_template(template).render(shell | context), status)
    if notice:
        response.delete_cookie(_NOTICE)
    return response


def fragment(template: str, /, **context: Any) -> Markup:
    return Markup(templates.get_template(template).render(context))


def local(path: str) -> str:
    """A page of the console, never one off it."""
    return path if _LOCAL_PATH.fullmatch(path) else "/"


def redirect(
    path: str, notice: str = "", *, is_warning: bool = False, **undo: object
) -> RedirectResponse:
    """Go to a page, and show the notice there once.

    With a `seq` or an `amendment` the notice offers Undo, which leads to `again` if that is given.
    """
    response = RedirectResponse(local(path), 303)
    if notice:
        fields = {"text": notice[:200], "is_warning": is_warning, **undo}
        packed = urlencode({name: value for name, value in fields.items() if value})
        response.set_cookie(_NOTICE, packed, max_age=30, httponly=True)
    return response


def already(path: str) -> RedirectResponse:
    """The answer to a form that was sent twice, or that somebody else's came before."""
    return redirect(path, "That was so already.")
