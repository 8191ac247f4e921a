"""Settings, from flags, then `VERIFIER_*` variables, then `verifier.toml`."""

import tomllib
from pathlib import Path
from typing import Any, Self

from platformdirs import user_cache_path
from pydantic import Field, ValidationError
from pydantic_settings import (
    BaseSettings,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    TomlConfigSettingsSource,
)

from verifier.errors import VerifierError

_BULK_BATCH_SIZE = 1024


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="VERIFIER_", env_ignore_empty=True, toml_file="verifier.toml", extra="ignore"
    )

    db: str = Field(default="verifier.db", min_length=1, repr=False)
    models: Path = Field(default_factory=lambda: user_cache_path("news-relevance-verifier"))
    weights: Path | None = None
    taxonomy: Path | None = None
    index_size: int = Field(default=50_000, ge=1)
    batch_size: int = Field(default=64, ge=1, le=2000)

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
        except tomllib.TOMLDecodeError as error:
            raise VerifierError(f"Cannot read verifier.toml: {error}") from None

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return init_settings, env_settings, TomlConfigSettingsSource(settings_cls)
