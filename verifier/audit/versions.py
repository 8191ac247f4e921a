"""Adding and rolling back versions of the weights and of learned knowledge."""

from collections.abc import Callable

from verifier.analysis.knowledge.known_names import KnownNames
from verifier.analysis.knowledge.senses import Senses
from verifier.analysis.knowledge.taxonomy import SHIPPED as SHIPPED_TAXONOMY
from verifier.analysis.knowledge.taxonomy import Taxonomy
from verifier.analysis.knowledge.term_map import TermMap
from verifier.errors import VerifierError
from verifier.scoring.weights import SHIPPED as SHIPPED_WEIGHTS
from verifier.scoring.weights import Weights
from verifier.settings import Settings
from verifier.store import Session
from verifier.store.tuning import Tuning
from verifier.store.versions import Asset

_PARSERS: dict[Asset, Callable[[bytes], object]] = {
    Asset.WEIGHTS: lambda content: Weights.parse(content.decode()),
    Asset.TAXONOMY: lambda content: Taxonomy.parse(content.decode()),
    Asset.NAMES: KnownNames.from_bytes,
    Asset.SENSES: Senses.from_bytes,
    Asset.TERM_MAP: TermMap.from_bytes,
}
_SHIPPED = {Asset.WEIGHTS: SHIPPED_WEIGHTS, Asset.TAXONOMY: SHIPPED_TAXONOMY}


def name_of(number: int | None) -> str:
    return f"v{number}" if number else "shipped"


def checked(asset: Asset, content: bytes) -> bytes:
    """Content that every worker will be able to load."""
    content = content.removeprefix(b"\xef\xbb\xbf")
    try:
        _PARSERS[asset](content)
    except ValueError as error:
        raise VerifierError(f"This cannot be a version of the {asset}: {error}") from error
    return content


def content_of(session: Session, asset: Asset, number: int | None) -> bytes:
    if number is not None:
        return session.versions.content(asset, number)
    if asset not in _SHIPPED:
        raise VerifierError(f"No version of the {asset} is shipped.")
    return _SHIPPED[asset].read_bytes()


def in_force(session: Session, settings: Settings) -> Weights:
    """A file in the settings wins, as it does for a worker."""
    if settings.weights:
        return Weights.load(settings.weights)
    return _stored_weights(session, session.versions.active().get(Asset.WEIGHTS))


def put_in_force(session: Session, weights: Weights, author: str, note: str) -> int | None:
    """Activate the version with these weights, adding it if need be. Under the write lock."""
    active = session.versions.active().get(Asset.WEIGHTS)
    known = [active, *_numbers(session)]
    if same := [number for number in known if _stored_weights(session, number) == weights]:
        number = same[0]
    else:
        number = session.versions.add(Asset.WEIGHTS, weights.as_toml().encode(), author, note)
    if number != active:
        session.versions.activate(Asset.WEIGHTS, number, author)
    return number


def roll_back(session: Session, asset: Asset, author: str) -> int | None:
    """Undo the last activation; again, and the one before it. Under the write lock."""
    trail: list[int | None] = [None]
    for activation in session.of(Tuning).activations(asset):
        # One that does not say was a rollback if it went back.
        if activation.is_rollback is not False and trail[-2:-1] == [activation.version]:
            trail.pop()
        elif trail[-1] != activation.version:
            trail.append(activation.version)
    if len(trail) < 2:
        raise VerifierError(f"There is no activation of the {asset} to roll back.")
    session.versions.activate(asset, trail[-2], author, is_rollback=True)
    return trail[-2]


def _numbers(session: Session) -> list[int | None]:
    return [None, *(version.number for version in session.versions.history(Asset.WEIGHTS))]


def _stored_weights(session: Session, number: int | None) -> Weights:
    return Weights.parse(content_of(session, Asset.WEIGHTS, number).decode())
