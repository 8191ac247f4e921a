"""Settings, from flags, then `VERIFIER_*` variables, then `verifier.toml`."""

import tomllib
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any, Self

from platformdirs import user_cache_path
from pydantic import (
    AnyHttpUrl,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    Secret,
    ValidationError,
)
from pydantic_settings import (
    BaseSettings,
    InitSettingsSource,
    NoDecode,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
)

from verifier.errors import VerifierError
from verifier.linguistics.language_names import LANGUAGES, language_code

_BULK_BATCH_SIZE = 1024
_FILE = Path("verifier.toml")
# One file serves every command. These add settings, and are loaded only for a key unknown so far.
_MORE_SETTINGS = (
    "verifier.console.settings",
    "verifier_consumers.settings",
    "verifier.audit.settings",
    "verifier.vocabulary.taxonomy.sources",
)


# Base64 of at least 24 random bytes.
_BASE64 = r"^(whsec_)?([A-Za-z0-9+/]{4}){8,}([A-Za-z0-9+/]{2}(==|[A-Za-z0-9+/]=))?$"
_SigningSecret = Secret[Annotated[str, Field(pattern=_BASE64)]]


class WebhookSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    url: Secret[AnyHttpUrl]
    secret: _SigningSecret
    previous_secret: _SigningSecret | None = None


def _languages(given: object) -> list[str]:
    """A list, one text with commas, or "all"."""
    if given == "all":
        return []
    tags = given if isinstance(given, list | tuple) else str(given).strip("[]").split(",")
    codes = [language_code(str(tag).strip("\"' ")) for tag in tags if str(tag).strip()]
    if unknown := [code for code in codes if code not in LANGUAGES]:
        raise ValueError(f"{unknown[0]!r} is none of {' '.join(LANGUAGES)}")
    return codes


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="VERIFIER_", env_ignore_empty=True, extra="ignore")

    db: str = Field(default="verifier.db", min_length=1, repr=False)
    models: Path = Field(default_factory=lambda: user_cache_path("news-relevance-verifier"))
    weights: Path | None = None
    taxonomy: Path | None = None
    index_size: int = Field(default=200_000, ge=1)
    index_days: float | None = Field(default=None, gt=0)
    languages: Annotated[tuple[str, ...], NoDecode, BeforeValidator(_languages)] = ()
    pixels: bool = True
    picture_hosts: frozenset[str] = frozenset()
    batch_size: int = Field(default=64, ge=1, le=2000)
    keep_failed_days: float | None = Field(default=None, gt=0)
    keep_text_days: float | None = Field(default=None, gt=0)
    webhooks: dict[str, WebhookSettings] = Field(default_factory=dict)

    @property
    def bulk_batch_size(self) -> int:
        """Where nobody is waiting, large batches are quicker and show each item more rivals."""
        return self.batch_size if "batch_size" in self.model_fields_set else _BULK_BATCH_SIZE

    @classmethod
    def load(cls, **flags: Any) -> Self:
        """A flag that is None was not given."""
        try:
            return cls(**{name: value for name, value in flags.items() if value is not None})
        except ValidationError as error:
            causes = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
            raise VerifierError(f"Bad setting {'; '.join(causes)}") from None

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return init_settings, env_settings, InitSettingsSource(settings_cls, _read_file())


def _read_file() -> dict[str, Any]:
    try:
        given = tomllib.loads(_FILE.read_text("utf-8-sig")) if _FILE.is_file() else {}
    except ValueError as error:
        raise VerifierError(f"Cannot read {_FILE}, which must be TOML in UTF-8: {error}") from None
    for name in given:
        _check_known(name)
    return given


def _names() -> set[str]:
    return set(Settings.model_fields).union(*(k.model_fields for k in Settings.__subclasses__()))


def _check_known(name: str) -> None:
    modules = iter(_MORE_SETTINGS)
    while name not in (known := _names()):
        if not (module := next(modules, None)):
            hint = "".join(
                f" Did you mean {near}?" for near in get_close_matches(name.lower(), known, 1)
            )
            raise VerifierError(f"{_FILE} has an unknown setting, {name!r}.{hint}")
        import_module(module)
