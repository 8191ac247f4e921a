"""What is measured, and against what."""

import time

from pydantic import Field, PrivateAttr

from verifier.scoring.weights import SHARE_WRONG
from verifier.settings import Settings

DAY = 86_400


class QualitySettings(Settings):
    window_days: float = Field(default=30, gt=0, le=3650)
    target_fp: float = Field(default=SHARE_WRONG, gt=0, lt=1)
    gauge_seconds: float = Field(default=60, ge=0, description="How long gauges are reused.")

    _read_at: float = PrivateAttr(default_factory=time.time)

    @property
    def read_at(self) -> float:
        return self._read_at

    @property
    def window_seconds(self) -> float:
        return self.window_days * DAY
