"""A service's log on standard error: one line an entry, as text or JSON, with no secret in it."""

import json
import logging
from collections.abc import Sequence
from datetime import UTC, datetime

from verifier.commands.display.terminal import printable
from verifier_consumers.settings import KafkaSettings

_FIELDS = ("origin", "cause")
_SECONDS_BETWEEN_REPEATS = 60


class Formatter(logging.Formatter):
    def __init__(self, as_json: bool, secrets: Sequence[str]) -> None:
        super().__init__()
        self._as_json = as_json
        self._secrets = secrets

    def format(self, record: logging.LogRecord) -> str:
        moment = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        level = record.levelname.lower()
        texts = {"message": record.getMessage()}
        texts |= {name: getattr(record, name) for name in _FIELDS if hasattr(record, name)}
        if record.exc_info:
            texts["exception"] = self.formatException(record.exc_info)
        for secret in self._secrets:
            texts = {name: text.replace(secret, "***") for name, text in texts.items()}
        if self._as_json:
            source = {"logger": record.name, "pid": record.process}
            return json.dumps({"time": moment, "level": level, **source, **texts})
        message = printable(" ".join(texts["message"].splitlines()))
        line = f"{moment} {level} [{record.process}] {message}"
        return f"{line}\n{texts['exception']}" if record.exc_info else line


class Throttle(logging.Filter):
    """In an outage kafka-python says the same things many times a second."""

    def __init__(self) -> None:
        super().__init__()
        self._said: dict[tuple[str, int], float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if record.name.partition(".")[0] != "kafka":
            return True
        place = record.pathname, record.lineno
        if is_due := record.created >= self._said.get(place, 0) + _SECONDS_BETWEEN_REPEATS:
            self._said[place] = record.created
        return is_due


def configure(settings: KafkaSettings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(Formatter(settings.log_format == "json", settings.secrets))
    handler.addFilter(Throttle())
    level = logging.getLevelNamesMapping()[settings.log_level.upper()]
    # Libraries never go below WARNING: kafka-python logs passwords and messages at DEBUG.
    logging.basicConfig(handlers=[handler], level=max(level, logging.WARNING), force=True)
    logging.captureWarnings(True)
    for package in ("verifier", "verifier_consumers"):
        logging.getLogger(package).setLevel(level)
