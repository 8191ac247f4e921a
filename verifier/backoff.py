"""How long to wait before trying again."""

from collections.abc import Mapping


def backoff(failures: int, first: float, longest: float, asked: float = 0.0) -> float:
    """`first` seconds, doubled by each earlier failure, or as long as a server has `asked`."""
    return max(first, min(max(first * 2.0 ** min(failures, 30), asked), longest))


def asked_pause(headers: Mapping[str, str]) -> float:
    asked = headers.get("Retry-After", "")
    return float(asked) if asked.isdecimal() else 0.0
