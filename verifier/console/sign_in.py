"""A browser trades its key for a session, in a cookie that scripts cannot read."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from verifier.console.rendering import redirect, render
from verifier.console.rights import holder_of
from verifier.console.services import Served
from verifier.console.sessions import COOKIE, end_session, open_session
from verifier.console.settings import Right

router = APIRouter()


@router.get("/sign-in")
def form(request: Request, services: Served, back: str = "/", unsaved: bool = False) -> Response:
    """`unsaved` says that a form came after its session had ended."""
    if not services.settings.accounts:
        return redirect(back)
    return render(request, "sign_in.html", back=back, unsaved=unsaved, is_refused=False)


@router.post("/sign-in")
def sign_in(
    request: Request,
    services: Served,
    key: Annotated[str, Form()] = "",
    back: Annotated[str, Form()] = "/",
    unsaved: Annotated[bool, Form()] = False,
) -> Response:
    user = holder_of(key.strip(), services.settings)
    if not (user and user.may(Right.READER)):
        return render(request, "sign_in.html", 403, back=back, unsaved=unsaved, is_refused=True)
    reminder = "What you did last was not saved. Please do it again." if unsaved else ""
    response = redirect(back, reminder, is_warning=True)
    is_secure = request.url.scheme == "https" or request.headers.get("origin", "")[:6] == "https:"
    token, seconds = open_session(services, user.name), services.settings.session_seconds
    response.set_cookie(COOKIE, token, seconds, secure=is_secure, httponly=True)
    return response


@router.post("/sign-out")
def sign_out(request: Request, services: Served) -> Response:
    if token := request.cookies.get(COOKIE):
        end_session(services, token)
    response = redirect("/sign-in")
    response.delete_cookie(COOKIE)
    return response
