"""What Prometheus and an orchestrator ask."""

from collections.abc import Iterable

from fastapi import APIRouter, Request, Response
from prometheus_client import CollectorRegistry, ProcessCollector
from prometheus_client.exposition import choose_encoder
from prometheus_client.registry import Collector

from verifier.console.rights import Reader
from verifier.console.services import Served

router = APIRouter()


def registry_of(collectors: Iterable[Collector]) -> CollectorRegistry:
    registry = CollectorRegistry()
    ProcessCollector(registry=registry)
    for collector in collectors:
        registry.register(collector)
    return registry


@router.get("/metrics")
def metrics(request: Request, user: Reader) -> Response:
    encode, content_type = choose_encoder(request.headers.get("accept", ""))
    return Response(encode(request.app.state.registry), headers={"Content-Type": content_type})


@router.get("/livez")
async def liveness() -> dict[str, str]:
    """Asks nothing of the store, and needs none of the threads that may be waiting for it."""
    return {"status": "ok"}


@router.get("/healthz")
def health(services: Served) -> dict[str, str]:
    """Needs no key, and says only that the store answers."""
    with services.store.reading() as session:
        session.log.head()
    return {"status": "ok"}
