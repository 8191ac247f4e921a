"""How long to wait before trying again."""

import random
import time
from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz


def backoff(failures: int, first: float, longest: float, asked: float = 0.0) -> float:
    """`first` seconds, doubled by each earlier failure, or as long as a server has `asked`."""
    return max(first, min(max(first * 2.0 ** min(failures, 30), asked), longest))


def jittered(pause: float) -> float:
    """A little longer, so that all who failed together do not come back together."""
    return pause * random.uniform(1, 1.2)


def asked_pause(headers: Mapping[str, str]) -> float:
    """Retry-After is a number of seconds, or a date."""
    asked = headers.get("Retry-After", "")
    date = parsedate_tz(asked)
    return (
        max(mktime_tz(date) - time.time(), 0) if date else float(asked) if asked.isdecimal() else 0
    )
