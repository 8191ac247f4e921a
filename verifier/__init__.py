"""Decides which news items belong together, and shows why."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from verifier.api import Verifier, verify
    from verifier.errors import VerifierError
    from verifier.model.decision import Decision
    from verifier.model.item import Item

__all__ = ["Decision", "Item", "Verifier", "VerifierError", "verify"]

_HOMES = {"Decision": "model.decision", "Item": "model.item", "VerifierError": "errors"}


def __getattr__(name: str) -> Any:
    """Imports on first use, so that `verifier --help` need not load the models' libraries."""
    if name not in __all__:
        raise AttributeError(f"module 'verifier' has no attribute {name!r}")
    return getattr(import_module(f"verifier.{_HOMES.get(name, 'api')}"), name)
