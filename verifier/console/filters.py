"""What templates can call. All of it returns plain text, which Jinja then escapes."""

from datetime import UTC, datetime
from urllib.parse import quote, urlencode

from verifier.linguistics.language_names import LANGUAGES, language_code, language_name
from verifier.model.item import web_address
from verifier.serving.cards import headline, shortened

_RIGHT_TO_LEFT = "ar", "fa", "he", "ur"
_KIND_NAMES = {"image": "photo", "blog": "blog post"}


def written_in(language: str | None) -> dict[str, str | None]:
    """An element's attributes, for `xmlattr`."""
    code = language_code(language or "")
    direction = "rtl" if code in _RIGHT_TO_LEFT else "auto"
    return {"lang": code if code in LANGUAGES else None, "dir": direction}


def kind_name(kind: str) -> str:
    return _KIND_NAMES.get(kind, kind)


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or f'{noun}s'}"


def points(score: float) -> str:
    return f"{score:+.2f}".replace("-", "−") if round(score, 2) else "0.00"


def moment(when: datetime | float) -> datetime:
    return when.astimezone(UTC) if isinstance(when, datetime) else datetime.fromtimestamp(when, UTC)


def address(path: str, /, **query: object) -> str:
    given = {name: value for name, value in query.items() if value not in (None, "")}
    return f"{path}?{urlencode(given, doseq=True)}" if given else path


def item_url(item_id: str) -> str:
    """Ids are often URLs themselves, so they travel in the query."""
    return address("/item", id=item_id)


def story_url(story: str, **query: object) -> str:
    return address(f"/stories/{quote(story, safe='')}", **query)


def decision_url(seed: str, candidate: str) -> str:
    return address("/decision", seed=seed, candidate=candidate)


FILTERS = (
    web_address,
    shortened,
    headline,
    kind_name,
    counted,
    points,
    moment,
    written_in,
    language_name,
)
GLOBALS = (address, item_url, story_url, decision_url)
