"""What the messages on the input topics ask for."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, ValidationError

from verifier.errors import VerifierError
from verifier.model.decision import Outcome
from verifier.model.item import MAX_ID, Status
from verifier.readers import Record, Refusal, parse_item, read_message
from verifier.readers.lines import MAX_DOCUMENT
from verifier.requests import PairRequest, Request, VerdictRequest
from verifier_consumers.broker import Message, origin_of
from verifier_consumers.settings import KafkaSettings

MAX_CANDIDATES = 500
MAX_RECORDS = 1000
# A resent dead letter says here when it was first sent, in milliseconds.
FIRST_SENT = "verifier-first-sent"

_NO_NUL = r"^[^\x00]*$"

Id = Annotated[str, Field(min_length=1, max_length=MAX_ID, pattern=_NO_NUL)]


class Pairs(BaseModel):
    """A seed, and the candidates to judge against it. Each is an item or a stored item's id."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    seed: Id | dict[str, Any]
    candidates: list[Id | dict[str, Any]] = Field(max_length=MAX_CANDIDATES)


class Feedback(BaseModel):
    """An editor's verdict on a pair."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    seed: Id
    candidate: Id
    verdict: Outcome | None = Field(description="Null takes a verdict back.")
    editor: str = Field(default="portal", min_length=1, max_length=200, pattern=_NO_NUL)
    at: AwareDatetime | None = Field(
        default=None, description="When it was given; by default, and at most, the message's time."
    )


@dataclass
class Reading:
    """One message: its sound parts as requests, and the causes for refusing the others."""

    message: Message
    requests: list[Request] = field(default_factory=list)
    causes: list[str] = field(default_factory=list)

    @property
    def origin(self) -> str:
        return origin_of(self.message)

    def brings(self) -> Iterator[str]:
        for request in self.requests:
            if isinstance(request, Record):
                yield request.item.id
            elif isinstance(request, PairRequest):
                yield from (record.item.id for record in request.inline)

    def names(self) -> Iterator[str]:
        for request in self.requests:
            if isinstance(request, PairRequest):
                yield from (request.seed, *request.candidates)
            elif isinstance(request, VerdictRequest):
                yield from (request.seed, request.candidate)


def read(message: Message, settings: KafkaSettings) -> Reading:
    """Never raises: whatever is wrong with a message must not hold up the next."""
    reading = Reading(message)
    try:
        if len(message.value or b"") > MAX_DOCUMENT:
            raise VerifierError(f"the message is longer than the limit of {MAX_DOCUMENT:,} bytes")
        if message.topic == settings.items_topic:
            _read_items(reading)
        elif message.topic == settings.pairs_topic:
            _read_pairs(reading)
        else:
            _read_feedback(reading)
    except ValidationError as error:
        problem = error.errors(include_url=False)[0]
        return Reading(message, causes=[": ".join([*map(str, problem["loc"][:1]), problem["msg"]])])
    except Exception as error:
        cause = str(error) if isinstance(error, VerifierError) else f"reading it caused {error!r}"
        return Reading(message, causes=[cause])
    return reading


def first_sent(message: Message) -> int:
    given = dict(message.headers).get(FIRST_SENT) or b""
    is_sound = given.isdigit() and len(given) < 20
    return min(int(given), message.timestamp) if is_sound else message.timestamp


def _read_items(reading: Reading) -> None:
    message, origin = reading.message, reading.origin
    receipt = f"{origin} {message.timestamp}"
    if message.value is None:
        reading.requests.append(Record(origin, parse_item(_withdrawal(message.key)), receipt))
        return
    outcomes = read_message(message.value, origin)
    if len(outcomes) > MAX_RECORDS:
        raise VerifierError(f"the message holds more than the limit of {MAX_RECORDS:,} records")
    for number, outcome in enumerate(outcomes):
        if isinstance(outcome, Record):
            ours = f"{receipt} {number}" if number else receipt
            reading.requests.append(replace(outcome, origin=origin, receipt=ours))
        elif isinstance(outcome, Refusal):
            place = outcome.origin.removeprefix(origin).lstrip(":")
            is_one_of_many = place and len(outcomes) > 1
            reading.causes.append(
                f"at {place}: {outcome.cause}" if is_one_of_many else outcome.cause
            )


def _withdrawal(key: bytes | None) -> dict[str, str]:
    if not key:
        raise VerifierError("a null value withdraws the item that its key names, and it has no key")
    try:
        return {"id": key.decode(), "status": Status.CANCELED}
    except UnicodeDecodeError:
        raise VerifierError("the key is not UTF-8") from None


def _read_pairs(reading: Reading) -> None:
    pairs = Pairs.model_validate_json(reading.message.value or b"")
    inline: list[Record] = []

    def id_of(given: str | dict[str, Any]) -> str:
        if isinstance(given, str):
            return given
        receipt = f"{reading.origin} {reading.message.timestamp} {len(inline)}"
        inline.append(Record(reading.origin, parse_item(given), receipt))
        return inline[-1].item.id

    seed, candidates = id_of(pairs.seed), []
    for number, candidate in enumerate(pairs.candidates, 1):
        try:
            candidates.append(id_of(candidate))
        except VerifierError as error:
            reading.causes.append(f"candidate {number}: {error}")
    # A search engine asked for an article's like often answers with the article.
    others = [key for key in dict.fromkeys(candidates) if key != seed]
    reading.requests.append(PairRequest(reading.origin, seed, others, inline))


def _read_feedback(reading: Reading) -> None:
    message = reading.message
    feedback = Feedback.model_validate_json(message.value or b"")
    # The offset orders verdicts that were sent within one millisecond.
    sent = (first_sent(message) + message.offset % 1000 / 1000) / 1000
    at = min(sent, feedback.at.timestamp()) if feedback.at else sent
    pair = feedback.seed, feedback.candidate
    reading.requests.append(
        VerdictRequest(reading.origin, *pair, feedback.verdict, feedback.editor, at)
    )
