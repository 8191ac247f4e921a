"""What the pages that change knowledge or groups share: a preview, and a notice with Undo."""

from collections.abc import Callable, Sequence

from fastapi import Request, Response

from verifier.console.rendering import already, redirect, render
from verifier.console.services import Services
from verifier.errors import AlreadyDoneError
from verifier.store import Session
from verifier.store.amendments import Amendments
from verifier.vocabulary.preview import preview

_CHANGES_SHOWN = 30

Amend = Callable[[Session], object]


def commit(services: Services, amend: Amend, back: str, notice: str, again: str = "") -> Response:
    try:
        with services.store.writing() as session:
            amend(session)
            number = session.of(Amendments).last_id()
    except AlreadyDoneError:
        return already(back)
    return redirect(back, notice, amendment=number, again=again)


def preview_page(
    request: Request,
    services: Services,
    amend: Amend,
    statements: Sequence[object],
    back: str,
    onward: str,
    **button: object,
) -> Response:
    """`button` has the `action`, `label` and `fields` that commit the same, and lead `onward`."""
    try:
        with services.ingest() as ingest:
            effect = preview(ingest, services.finder, amend)
    except AlreadyDoneError:
        return already(onward)
    shown = effect.changes[:_CHANGES_SHOWN]
    items = services.live_items(key for c in shown for key in (c.after.seed, c.after.candidate))
    context = {"effect": effect, "shown": shown, "items": items, "statements": statements}
    return render(request, "preview.html", back=back, **context, **button)
