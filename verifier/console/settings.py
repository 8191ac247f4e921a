"""Where the console listens, and who may use it."""

import hashlib
import hmac
from enum import StrEnum
from ipaddress import ip_address

from pydantic import BaseModel, ConfigDict, Field

from verifier.audit.settings import QualitySettings
from verifier.errors import VerifierError
from verifier.settings import Settings


class Right(StrEnum):
    """Editors and ops can also read. A sender can only send."""

    READER = "reader"
    EDITOR = "editor"
    OPS = "ops"
    SENDER = "sender"


class Account(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    rights: frozenset[Right] = Field(min_length=1)
    key_sha256: str = Field(pattern="^[0-9a-f]{64}$", repr=False)

    def opens_with(self, key: str) -> bool:
        return hmac.compare_digest(self.key_sha256, digest(key))


# Only direct subclasses of Settings make their keys known to verifier.toml.
class ConsoleSettings(QualitySettings, Settings):
    host: str = Field(default="127.0.0.1", min_length=1)
    port: int = Field(default=8000, ge=0, le=65535)
    allowed_hosts: tuple[str, ...] = ()
    accounts: dict[str, Account] = Field(default_factory=dict)
    session_hours: float = Field(default=12, gt=0, le=24 * 365)
    max_body_bytes: int = Field(default=8 * 2**20, ge=1024)

    @property
    def session_seconds(self) -> int:
        return round(self.session_hours * 3600)

    def check_exposure(self) -> None:
        """Without accounts everyone has every right, so only this machine may come in."""
        outside = [name for name in (self.host, *self.allowed_hosts) if not is_loopback(name)]
        if outside and not self.accounts:
            raise VerifierError(
                f"Refusing to serve on {outside[0]} without credentials. "
                "Make an account first: verifier key NAME --right editor"
            )


def digest(key: str) -> str:
    """Keys are long and random, so a slow password hash would add nothing."""
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
