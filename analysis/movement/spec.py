"""The description of a flight analysis."""

import re
from collections.abc import Sequence
from typing import Literal

from pydantic import Field, field_validator

from analysis.spec import BaseSpec
from tracks import InputError
from tracks.reading.times import SECONDS_IN

STATES = ("directed_thermal", "gliding", "convoluted_thermal", "perching", "orographic")
STATES_WITHOUT_TERRAIN = (*STATES[:4], "level_flight")


class FlightSpec(BaseSpec):
    """The five-state flight model of Pirotta et al. 2018."""

    model: Literal["flight"] = "flight"
    step_s: float | None = Field(
        default=None,
        ge=1,
        le=86400,
        title="Step",
        description="Such as 60s or 4min. By default, the upper quartile of the fix intervals.",
    )
    priors: Literal["scaled", "paper"] = Field(
        default="scaled",
        title="Priors",
        description="Scaled to the data, or the paper's own, which suit one-minute eagle data.",
    )

    @field_validator("step_s", mode="before")
    @classmethod
    def _read_unit(cls, step: object) -> object:
        if not isinstance(step, str):
            return step
        if match := re.fullmatch(r"(\d+\.?\d*) *(s|min|h)?", step.strip().lower()):
            return float(match[1]) * SECONDS_IN[match[2] or "s"]
        raise ValueError(f"'{step}' is not a step. Write a number and a unit: 60s, 4min or 1h.")

    def check(self, kind: str, covariates: Sequence[str]) -> None:
        """Refuse what can be refused without the data themselves."""
        if kind != "gps":
            raise InputError("The flight model needs GPS tracks. For an ethogram, fit survival.")
