"""The description of a flight analysis."""

from collections.abc import Mapping
from typing import Any, Literal

from analysis.spec import BaseSpec
from tracks import InputError
from tracks.settings import Seconds, setting

STATES = ("directed_thermal", "gliding", "convoluted_thermal", "perching", "orographic")
STATES_WITHOUT_TERRAIN = (*STATES[:4], "level_flight")


class FlightSpec(BaseSpec):
    """The five-state flight model of Pirotta et al. 2018."""

    model: Literal["flight"] = "flight"
    step_s: Seconds | None = setting(
        "Step",
        "Such as 60s or 4min. By default, the upper quartile of the fix intervals.",
        ge=1,
        le=86400,
    )
    priors: Literal["scaled", "paper"] = setting(
        "Priors",
        "Scaled to the data, or the paper's own, which suit one-minute eagle data.",
        "scaled",
    )

    def check(self, outline: Mapping[str, Any]) -> None:
        """Refuse what can be refused from a dataset's outline alone."""
        if outline["kind"] != "gps":
            raise InputError("The flight model needs GPS tracks. For an ethogram, fit survival.")
