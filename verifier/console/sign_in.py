"""A browser trades its key for a cookie that scripts cannot read."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from verifier.console.rendering import redirect, render
from verifier.console.rights import COOKIE, holder_of
from verifier.console.services import Served
from verifier.console.settings import Right

_SIGNED_IN_SECONDS = 14 * 24 * 3600

router = APIRouter()


@router.get("/sign-in")
def form(request: Request, services: Served, back: str = "/") -> Response:
    if not services.settings.accounts:
        return redirect(back)
    return render(request, "sign_in.html", back=back, is_refused=False)


@router.post("/sign-in")
def sign_in(
    request: Request,
    services: Served,
    key: Annotated[str, Form()] = "",
    back: Annotated[str, Form()] = "/",
) -> Response:
    user = holder_of(key.strip(), services.settings)
    if not (user and user.may(Right.READER)):
        return render(request, "sign_in.html", 403, back=back, is_refused=True)
    response = redirect(back)
    is_secure = request.url.scheme == "https" or request.headers.get("origin", "")[:6] == "https:"
    response.set_cookie(COOKIE, key.strip(), _SIGNED_IN_SECONDS, secure=is_secure, httponly=True)
    return response


@router.post("/sign-out")
def sign_out() -> Response:
    response = redirect("/sign-in")
    response.delete_cookie(COOKIE)
    return response
