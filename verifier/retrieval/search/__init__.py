"""Finding stored items by their words, and ranking results by what they share with a query."""

from verifier.retrieval.search.finder import Finder, Found

__all__ = ["Finder", "Found"]
