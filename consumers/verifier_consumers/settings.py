"""The worker's settings, beside those of the pipeline."""

import ssl
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, SecretStr, model_validator

from verifier.errors import VerifierError
from verifier.settings import Settings

_ADDRESS = r"([\w.-]+|\[[0-9a-fA-F:]+\])(:\d{1,5})?"

Topic = Annotated[str, Field(pattern=r"^[A-Za-z0-9._-]{1,249}$")]


class KafkaSettings(Settings):
    brokers: str | None = Field(default=None, pattern=f"^{_ADDRESS}(, ?{_ADDRESS})*$")
    group: str = Field(default="verifier", min_length=1, max_length=200)
    workers: int = Field(default=1, ge=1, le=256)
    batch_size: int = Field(default=256, ge=1, le=2000)
    session_timeout: float = Field(default=20, ge=1, le=290)
    stall_timeout: float = Field(default=180, ge=1)

    items_topic: Topic = "news.items"
    pairs_topic: Topic = "news.pairs"
    feedback_topic: Topic = "news.feedback"
    decisions_topic: Topic = "news.decisions"
    stories_topic: Topic = "news.stories"
    dead_letters_topic: Topic = "news.dead-letters"
    partitions: int = Field(default=12, ge=1)
    retention_days: int = Field(default=30, ge=1, le=36_500)

    metrics_host: str = "127.0.0.1"
    metrics_port: int | None = Field(default=None, ge=1, le=65_000)
    log_format: Literal["text", "json"] = "text"
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    security_protocol: Literal["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"] = "PLAINTEXT"
    ssl_ca_file: Path | None = None
    ssl_cert_file: Path | None = None
    ssl_key_file: Path | None = None
    ssl_key_password: SecretStr | None = None
    ssl_key_password_file: Path | None = None
    sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] = "SCRAM-SHA-512"
    sasl_username: str | None = None
    sasl_password: SecretStr | None = None
    sasl_password_file: Path | None = None

    @model_validator(mode="after")
    def _read_secret_files(self) -> Self:
        self.sasl_password = self.sasl_password or _secret_in(self.sasl_password_file)
        self.ssl_key_password = self.ssl_key_password or _secret_in(self.ssl_key_password_file)
        return self

    @model_validator(mode="after")
    def _topics_differ(self) -> Self:
        if len({*self.inputs, *self.outputs}) < len(self.inputs) + len(self.outputs):
            raise VerifierError("Each of the six topics needs a name of its own.")
        return self

    @property
    def inputs(self) -> list[str]:
        return [self.items_topic, self.pairs_topic, self.feedback_topic]

    @property
    def outputs(self) -> list[str]:
        return [self.decisions_topic, self.stories_topic, self.dead_letters_topic]

    @property
    def resend_group(self) -> str:
        return f"{self.group}-resend"

    @property
    def secrets(self) -> list[str]:
        given = self.sasl_password, self.ssl_key_password
        return [secret.get_secret_value() for secret in given if secret]

    def connection(self) -> dict[str, Any]:
        """What every Kafka client is given. Settings that would go unused are refused."""
        if not self.brokers:
            raise VerifierError("Name the brokers with --brokers HOST:PORT or VERIFIER_BROKERS.")
        options: dict[str, Any] = {
            "bootstrap_servers": self.brokers.replace(" ", "").split(","),
            "security_protocol": self.security_protocol,
            "client_id": "verifier",
            "bootstrap_timeout_ms": 5000,
            "reconnect_backoff_max_ms": 2000,
        }
        if self.security_protocol.endswith("SSL"):
            options["ssl_context"] = self._ssl_context()
        elif self.ssl_ca_file or self.ssl_cert_file or self.ssl_key_file:
            raise VerifierError("TLS files need the security protocol SSL or SASL_SSL.")
        if self.security_protocol.startswith("SASL"):
            if not (self.sasl_username and self.sasl_password):
                raise VerifierError("SASL needs VERIFIER_SASL_USERNAME and a password.")
            options["sasl_mechanism"] = self.sasl_mechanism
            options["sasl_plain_username"] = self.sasl_username
            options["sasl_plain_password"] = self.sasl_password.get_secret_value()
        elif self.sasl_username or self.sasl_password:
            raise VerifierError("A SASL login needs the security protocol SASL_SSL.")
        return options

    def _ssl_context(self) -> ssl.SSLContext:
        # Without a password OpenSSL would prompt for one, and wait.
        password = self.ssl_key_password.get_secret_value() if self.ssl_key_password else ""
        try:
            context = ssl.create_default_context(cafile=self.ssl_ca_file)
            if self.ssl_cert_file:
                context.load_cert_chain(self.ssl_cert_file, self.ssl_key_file, password)
        except OSError as error:
            files = filter(None, (self.ssl_ca_file, self.ssl_cert_file, self.ssl_key_file))
            names = ", ".join(map(str, files))
            raise VerifierError(f"Cannot load the TLS files {names}: {error}") from None
        return context


def _secret_in(path: Path | None) -> SecretStr | None:
    return SecretStr(path.read_text(encoding="utf-8").rstrip("\r\n")) if path else None
