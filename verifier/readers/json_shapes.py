"""Which format a JSON value is in, told from its keys."""

from collections.abc import Iterator

from verifier.readers.fields import to_outcome
from verifier.readers.outcome import Outcome, Refusal, quoted


def read_value(value: object, origin: str) -> Iterator[Outcome]:
    if isinstance(value, list):
        for number, member in enumerate(value, 1):
            yield from _read_object(member, f"{origin}#{number}")
    else:
        yield from _read_object(value, origin)


def _read_object(value: object, origin: str) -> Iterator[Outcome]:
    if not isinstance(value, dict):
        yield Refusal(origin, f"expected a JSON object, not {quoted(value)}")
    else:
        yield to_outcome(value, origin)
