"""Puts the web application together from the modules of `pages`."""

from importlib import import_module
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

from fastapi import Depends, FastAPI
from fastapi.staticfiles import StaticFiles

from verifier.console import api, monitoring, pages, sign_in
from verifier.console.failures import handle_failures
from verifier.console.guard import Guard
from verifier.console.rendering import note_what_is_seen
from verifier.console.rights import by_method, look_up_session
from verifier.console.services import Services
from verifier.console.settings import Right


def create_app(services: Services) -> FastAPI:
    services.settings.check_exposure()
    app = FastAPI(
        title="News relevance verifier",
        version=version("news-relevance-verifier"),
        description=api.DESCRIPTION,
        openapi_url="/api/openapi.json",
        # The stock viewers load their scripts from elsewhere.
        docs_url=None,
        redoc_url=None,
        dependencies=[Depends(look_up_session)],
    )
    modules = [import_module(f"{pages.__name__}.{m.name}") for m in iter_modules(pages.__path__)]

    def offered(name: str) -> list[Any]:
        return [getattr(module, name) for module in modules if hasattr(module, name)]

    app.state.services = services
    app.state.navigation = sorted(chain(*offered("NAVIGATION")), key=lambda entry: entry.order)
    app.state.story_sections = offered("story_section")
    app.state.registry = monitoring.registry_of(
        chain(*(collectors(services) for collectors in offered("collectors")))
    )
    api.mount(app)
    for module in modules:
        allowed = Depends(by_method(getattr(module, "RIGHT", Right.EDITOR)))
        if router := getattr(module, "router", None):
            first = [allowed, Depends(note_what_is_seen)]
            app.include_router(router, dependencies=first, include_in_schema=False)
        if router := getattr(module, "api", None):
            app.include_router(
                router, prefix="/api", dependencies=[allowed, Depends(api.no_unknown_parameters)]
            )
    app.include_router(sign_in.router, include_in_schema=False)
    app.include_router(monitoring.router, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    handle_failures(app)
    app.add_middleware(Guard, settings=services.settings)
    return app
