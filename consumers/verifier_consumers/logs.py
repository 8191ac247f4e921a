"""A service's log on standard error: one line an entry, as text or JSON, with no secret in it."""

import json
import logging
from collections.abc import Sequence
from datetime import UTC, datetime

from verifier.display.terminal import printable
from verifier_consumers.settings import KafkaSettings

_FIELDS = ("origin", "cause")


class _Formatter(logging.Formatter):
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


def configure(settings: KafkaSettings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(settings.log_format == "json", settings.secrets))
    level = logging.getLevelNamesMapping()[settings.log_level.upper()]
    # Libraries never go below WARNING: kafka-python logs passwords and messages at DEBUG.
    logging.basicConfig(handlers=[handler], level=max(level, logging.WARNING), force=True)
    logging.captureWarnings(True)
    for package in ("verifier", "verifier_consumers"):
        logging.getLogger(package).setLevel(level)
