"""The learned models that pages share, read once for each version."""

from functools import lru_cache
from typing import NamedTuple

from verifier.analysis.knowledge.senses import Senses
from verifier.analysis.knowledge.term_map import TermMap
from verifier.console.services import Services
from verifier.store.learned import Learned, learned_senses, learned_term_map


class Models(NamedTuple):
    senses: Learned[Senses]
    term_map: Learned[TermMap]


@lru_cache(maxsize=1)
def models_of(services: Services) -> Models:
    return Models(learned_senses(), learned_term_map())
