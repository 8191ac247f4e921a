"""Which format a JSON value is in, told from its keys."""

from collections.abc import Iterator

from verifier.readers.drafts import Fields, as_object
from verifier.readers.fields import to_outcome
from verifier.readers.json_feed import is_json_feed, read_json_feed
from verifier.readers.ninjs import is_ninjs, read_ninjs
from verifier.readers.outcome import Outcome, Refusal, quoted
from verifier.readers.pages import is_linked_data, read_linked_data
from verifier.readers.platforms import is_flickr, is_youtube, read_flickr, read_youtube
from verifier.readers.wordpress_api import is_wordpress, read_wordpress

_FORMATS = (
    (is_wordpress, read_wordpress),
    (is_linked_data, read_linked_data),
    (is_youtube, read_youtube),
    (is_json_feed, read_json_feed),
    (is_flickr, read_flickr),
    (is_ninjs, read_ninjs),
)
_ENVELOPES = ("items", "_items", "articles", "data", "results")


def read_value(value: object, origin: str) -> Iterator[Outcome]:
    members = value if isinstance(value, list) else _enclosed(as_object(value))
    if members is None:
        yield from _read_object(value, origin)
    else:
        for number, member in enumerate(members, 1):
            yield from _read_object(member, f"{origin}#{number}")


def _enclosed(value: Fields) -> list[object] | None:
    """The records in an API's page of results."""
    if "id" in value or any(recognises(value) for recognises, _ in _FORMATS):
        return None
    return next((value[key] for key in _ENVELOPES if isinstance(value.get(key), list)), None)


def _read_object(value: object, origin: str) -> Iterator[Outcome]:
    if not isinstance(value, dict):
        yield Refusal(origin, f"expected a JSON object, not {quoted(value)}")
    elif read := next((read for recognises, read in _FORMATS if recognises(value)), None):
        yield from read(value, origin)
    elif list(value) == ["error"]:
        message = as_object(value["error"]).get("message", value["error"])
        yield Refusal(origin, f"an API replied with an error: {quoted(message)}")
    else:
        yield to_outcome(value, origin)
