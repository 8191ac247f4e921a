"""Ops' round: fit weights from verdicts, see what would flip, activate, replay, roll back."""

from collections import Counter
from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import HTMLResponse
from msgspec.structs import replace

from verifier.audit import preview, versions
from verifier.audit.audits import update_frame
from verifier.audit.learning import learn, learned_weights
from verifier.audit.phrasing import awaiting_in_words, describe_lesson, effect_in_words
from verifier.console.filters import address
from verifier.console.rendering import NavEntry, already, fragment, redirect, render
from verifier.console.rights import Ops, Reader, User
from verifier.console.services import Served, Services
from verifier.console.settings import Right
from verifier.errors import VerifierError
from verifier.model.item import Kind
from verifier.store import Session
from verifier.store.audits import Audits
from verifier.store.tuning import Tuning
from verifier.store.versions import Asset

RIGHT = Right.OPS
NAVIGATION = [NavEntry("Weights", "/weights", 28, Right.OPS)]

_SEEDS_PREVIEWED = 3000
_FLIPS_SHOWN = 30

Field = Annotated[str, Form()]

router = APIRouter()


@router.get("/weights")
def weights_page(request: Request, services: Served, user: Reader) -> Response:
    return _page(request, services, user)


@router.get("/weights/replay")
def replay_status(services: Served, user: Reader) -> Response:
    """The open page asks for this while a replay runs."""
    return HTMLResponse(fragment("replay_status.html", **_status(services, user)))


@router.post("/weights/fit")
def fit(
    request: Request,
    services: Served,
    user: Ops,
    start: Field = "shipped",
    max_fp_percent: Annotated[float | None, Form(ge=0.1, le=99.9)] = None,
) -> Response:
    """Keeps the result as a version, and activates nothing."""
    max_fp = max_fp_percent and max_fp_percent / 100
    with services.store.reading() as session:
        old = versions.stored_weights(session, versions.number_of(start))
    lessons = learn(services.store, old, services.settings, max_fp)
    told = "\n".join(describe_lesson(lesson, max_fp) for lesson in lessons)
    try:
        new = learned_weights(old, lessons, max_fp)
    except VerifierError as error:
        typed = {"start": start, "max_fp_percent": max_fp_percent}
        return _page(request, services, user, 400, refusal=error, lessons=told, **typed)
    with services.store.writing() as session:
        name = versions.name_of(
            versions.keep(session, new, user.name, f"Fitted from {start}.\n{told}")
        )
    notice = (
        f"The labels do not move {name}."
        if name == start
        else f"The fitted weights are kept as {name}."
    )
    return redirect(address("/weights/preview", version=name), notice)


@router.post("/weights/threshold")
def choose_threshold(
    services: Served,
    user: Ops,
    kind: Annotated[Kind, Form()],
    threshold: Annotated[float, Form(ge=-100, le=100)],
) -> Response:
    """Keeps the weights in force with that one change as a version, and activates nothing."""
    _check_changeable(services)
    with services.store.writing() as session:
        old = versions.in_force(session, services.settings)
        new = replace(old, kinds=old.kinds | {kind: replace(old.kinds[kind], threshold=threshold)})
        note = f"{_active(session)}, with the threshold {threshold:g} for the kind {kind}."
        name = versions.name_of(versions.keep(session, new, user.name, note))
    return redirect(address("/weights/preview", version=name))


@router.get("/weights/preview")
def foresee(
    request: Request, services: Served, user: Ops, version: str, rollback: bool = False
) -> Response:
    number = versions.number_of(version)
    with services.store.reading() as session:
        tried, active = versions.stored_weights(session, number), _active(session)
        notes = {v.number: v.note for v in session.versions.history(Asset.WEIGHTS)}
        seeds = len(session.of(Tuning).seeds(None))
    flips = list(preview.flips(services.store, tried, None, lambda *_: None, _SEEDS_PREVIEWED))
    shown = flips[::-1][:_FLIPS_SHOWN]
    effects = preview.effects(services.store, tried, services.settings)
    return render(
        request,
        "weights_preview.html",
        version=version,
        active=active,
        rollback=rollback,
        note=notes.get(number or 0),
        seeds=seeds,
        previewed=_SEEDS_PREVIEWED,
        counts=Counter((flip.after.kind, flip.after.passed) for flip in flips),
        shown=shown,
        items=services.live_items(k for _, after in shown for k in (after.seed, after.candidate)),
        effects=list(map(effect_in_words, effects)),
        is_fixed=bool(services.settings.weights),
    )


@router.post("/weights/activate")
def activate(
    services: Served,
    user: Ops,
    version: Field,
    replaces: Field,
    rollback: Annotated[bool, Form()] = False,
) -> Response:
    """`replaces` was active when the flips were shown, so a second click rolls no further back."""
    _check_changeable(services)
    number = versions.number_of(version)
    with services.store.writing() as session:
        if (active := _active(session)) == version:
            return already("/weights")
        if active != replaces or (
            rollback and versions.trail(session, Asset.WEIGHTS)[-2:-1] != [number]
        ):
            news = f"Not activated: {active} came into force while this page was open. Look again."
            return redirect("/weights", news, is_warning=True)
        if rollback:
            versions.roll_back(session, Asset.WEIGHTS, user.name)
        else:
            versions.activate(session, Asset.WEIGHTS, number, user.name)
    services.replayer.start(user.name, version)
    return redirect("/weights", f"In force now: {version}.")


@router.post("/weights/replay")
def replay(services: Served, user: Ops) -> Response:
    _check_changeable(services)
    if services.replayer.is_running:
        return already("/weights")
    with services.store.reading() as session:
        services.replayer.start(user.name, _active(session))
    return redirect("/weights")


def _page(
    request: Request, services: Services, user: User, status: int = 200, **fit: object
) -> Response:
    with services.store.reading() as session:
        history = session.versions.history(Asset.WEIGHTS)[::-1]
        trail = list(map(versions.name_of, versions.trail(session, Asset.WEIGHTS)))
        in_force = versions.name_in_force(session, services.settings)
    form = {"start": "shipped", "max_fp_percent": None, "refusal": None, "lessons": ""} | fit
    context = {"history": history, "trail": trail, "in_force": in_force}
    return render(request, "weights.html", status, **context, **form, **_status(services, user))


def _status(services: Services, user: User) -> dict[str, Any]:
    run, others = services.replayer.run, {}
    with services.store.reading() as session:
        active = _active(session)
    if not (is_running := services.replayer.is_running):
        update_frame(services.store)
        with services.store.reading() as session:
            ours = versions.name_in_force(session, services.settings)
            others = session.of(Audits).standing_by_others(ours)
        run = run if run and run.weights == active else None
    return {
        "run": run,
        "active": active,
        "is_running": is_running,
        "awaiting": others and awaiting_in_words(others),
        "may_change": user.is_ops and not services.settings.weights,
    }


def _active(session: Session) -> str:
    return versions.name_of(session.versions.active().get(Asset.WEIGHTS))


def _check_changeable(services: Services) -> None:
    if services.settings.weights:
        raise VerifierError(
            "The setting `weights` names a file, which wins over the store's versions. "
            "Start the server without it."
        )
