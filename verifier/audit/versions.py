"""Adding and rolling back versions of the weights and of learned knowledge."""

from collections.abc import Callable

from verifier.analysis.knowledge.known_names import KnownNames
from verifier.analysis.knowledge.senses import Senses
from verifier.analysis.knowledge.taxonomy import SHIPPED as SHIPPED_TAXONOMY
from verifier.analysis.knowledge.taxonomy import Taxonomy
from verifier.analysis.knowledge.term_map import TermMap
from verifier.audit.settings import QualitySettings
from verifier.errors import VerifierError
from verifier.model.events import Activation
from verifier.scoring.weights import SHIPPED as SHIPPED_WEIGHTS
from verifier.scoring.weights import Weights
from verifier.settings import Settings
from verifier.store import Session
from verifier.store.amendments import Amendments
from verifier.store.frame import SamplingFrame
from verifier.store.tuning import Tuning
from verifier.store.versions import Asset

_PARSERS: dict[Asset, Callable[[bytes], object]] = {
    Asset.WEIGHTS: lambda content: Weights.parse(content.decode()),
    Asset.TAXONOMY: lambda content: Taxonomy.parse(content.decode()),
    Asset.NAMES: KnownNames.from_bytes,
    Asset.SENSES: Senses.from_bytes,
    Asset.TERM_MAP: TermMap.from_bytes,
}
_DECISIONS_THAT_REVEAL_A_FILE = 100
_SHIPPED = {Asset.WEIGHTS: SHIPPED_WEIGHTS, Asset.TAXONOMY: SHIPPED_TAXONOMY}


def name_of(number: int | None) -> str:
    return f"v{number}" if number else "shipped"


def number_of(name: str) -> int | None:
    digits = name.removeprefix("v")
    if name != "shipped" and not (digits.isdecimal() and len(digits) < 10 and int(digits)):
        raise VerifierError(f"A version is named like v3, or shipped, not {name!r}.")
    return None if name == "shipped" else int(digits)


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
    return stored_weights(session, session.versions.active().get(Asset.WEIGHTS))


def name_in_force(session: Session, settings: QualitySettings) -> str:
    """The weights that judge new pairs. Only its decisions reveal that a worker has a file."""
    latest = session.of(SamplingFrame).latest(_DECISIONS_THAT_REVEAL_A_FILE)
    if settings.weights:
        # Ours, unless workers without it have done most of the judging since we started.
        ours = [unit.weights == "file" for unit in latest if unit.at > settings.read_at]
        if 2 * sum(ours) >= len(ours):
            return "file"
    by_file = [unit.seq for unit in latest if unit.weights == "file"]
    if 2 * len(by_file) > len(latest):
        since = session.log.changes(by_file[0], session.log.head())
        if not any(isinstance(e, Activation) and e.asset == Asset.WEIGHTS for e in since):
            return "file"
    return name_of(session.versions.active().get(Asset.WEIGHTS))


def stored_weights(session: Session, number: int | None) -> Weights:
    return Weights.parse(content_of(session, Asset.WEIGHTS, number).decode())


def keep(session: Session, weights: Weights, author: str, note: str) -> int | None:
    """The version with these weights, which is added if need be. Under the write lock."""
    history = (version.number for version in session.versions.history(Asset.WEIGHTS))
    for number in (session.versions.active().get(Asset.WEIGHTS), None, *history):
        if stored_weights(session, number) == weights:
            return number
    return session.versions.add(Asset.WEIGHTS, weights.as_toml().encode(), author, note)


def activate(session: Session, asset: Asset, number: int | None, author: str) -> None:
    """Under the write lock."""
    if number:
        checked(asset, session.versions.content(asset, number))
    if number != session.versions.active().get(asset):
        summary = f"put the {asset} {name_of(number)} in force"
        session.of(Amendments).activate(asset, number, author, summary)


def put_in_force(session: Session, weights: Weights, author: str, note: str) -> int | None:
    number = keep(session, weights, author, note)
    activate(session, Asset.WEIGHTS, number, author)
    return number


def trail(session: Session, asset: Asset) -> list[int | None]:
    """The versions that rollbacks would pass through, from the shipped to the active one."""
    numbers: list[int | None] = [None]
    for activation in session.of(Tuning).activations(asset):
        # One that does not say was a rollback if it went back.
        if activation.is_rollback is not False and numbers[-2:-1] == [activation.version]:
            numbers.pop()
        elif numbers[-1] != activation.version:
            numbers.append(activation.version)
    return numbers


def roll_back(session: Session, asset: Asset, author: str) -> int | None:
    """Undo the last activation; again, and the one before it. Under the write lock."""
    *earlier, active = trail(session, asset)
    if not earlier:
        raise VerifierError(f"There is no activation of the {asset} to roll back.")
    summary = f"rolled the {asset} back from {name_of(active)} to {name_of(earlier[-1])}"
    session.of(Amendments).activate(asset, earlier[-1], author, summary, is_rollback=True)
    return earlier[-1]
