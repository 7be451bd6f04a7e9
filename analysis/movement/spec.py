"""The description of a flight analysis."""

import re
from collections.abc import Mapping
from typing import Any, Literal

from pydantic import field_validator

from analysis.movement.priors import FlightPriors, with_changes
from analysis.spec import BaseSpec
from tracks import InputError
from tracks.errors import quoted
from tracks.settings import Seconds, Texts, setting, split_pair

STATES = ("directed_thermal", "gliding", "convoluted_thermal", "perching", "orographic")
STATES_WITHOUT_TERRAIN = (*STATES[:4], "level_flight")
_BAND = re.compile(r"(-?\d+\.?\d*) *m? *(?:-|\u2013|to|,|:) *(\d+\.?\d*) *m?")


class FlightSettings(BaseSpec):
    """What decides the states, in a flight analysis or in a comparison of its budgets."""

    step_s: Seconds | None = setting(
        "Step",
        "Such as 60s or 4min. By default, the upper quartile of the fix intervals.",
        only="gps",
        ge=1,
        le=86400,
    )
    gap_steps: float | None = setting(
        "Longest gap", "In steps. A longer one splits the track.", only="gps", ge=1, le=100
    )
    min_steps: int | None = setting(
        "Shortest segment", "In steps. Shorter ones are left out.", only="gps", ge=2, le=10_000
    )
    preset: Literal["scaled", "paper"] = setting(
        "Preset",
        "Scaled to the data, or the paper's exact settings, which suit one-minute eagle data.",
        "scaled",
        only="gps",
    )
    prior: Texts = setting(
        "Change priors", "Such as min_climb_m=20 or flight_scale_m=100,3000.", (), only="gps"
    )

    @field_validator("prior")
    @classmethod
    def _check_priors(cls, changes: tuple[str, ...]) -> tuple[str, ...]:
        with_changes(FlightPriors(), changes)
        return changes


class FlightSpec(FlightSettings):
    """The five-state flight model of Pirotta et al. 2018."""

    model: Literal["flight"] = "flight"
    height_band: str | None = setting(
        "Height band", "Metres above ground to count the time in, such as 30-180."
    )
    match_label: Texts = setting(
        "Match labels to states",
        "Such as thermal=directed_thermal+convoluted_thermal. Like names match by themselves.",
        (),
    )
    budget_by: Texts = setting("Also give budgets by", "Columns; numbers go by quartiles.", ())

    @field_validator("match_label")
    @classmethod
    def _check_matches(cls, texts: tuple[str, ...]) -> tuple[str, ...]:
        named = [state for states in _matches(texts).values() for state in states]
        if unknown := set(named) - {*STATES, *STATES_WITHOUT_TERRAIN}:
            raise ValueError(f"{quoted(unknown)} is not a state. Use {quoted(STATES)}.")
        return texts

    @field_validator("height_band")
    @classmethod
    def _check_band(cls, text: str | None) -> str | None:
        if text is None or ((ends := _BAND.fullmatch(text)) and float(ends[1]) < float(ends[2])):
            return text
        raise ValueError(f"'{text}' is not a band of heights. Write one such as 30-180.")

    def band_m(self) -> tuple[float, float] | None:
        ends = _BAND.fullmatch(self.height_band or "")
        return (float(ends[1]), float(ends[2])) if ends else None

    def matches(self) -> dict[str, list[str]]:
        return _matches(self.match_label)

    def check(self, outline: Mapping[str, Any]) -> None:
        """Refuse what can be refused from a dataset's outline alone."""
        if outline["kind"] != "gps":
            raise InputError("The flight model needs GPS tracks. For an ethogram, fit survival.")
        if self.height_band and not outline["has_ground"]:
            raise InputError(
                "A height band needs the ground's elevation. Add an elevation model (--dem FILE), "
                "or download one (--download-terrain)."
            )
        if self.match_label and "label" not in outline["columns"]:
            raise InputError("No column holds labels to match. Choose it (--column label=NAME).")
        if unknown := set(self.budget_by) - {*outline["covariates"], "animal", "track"}:
            raise InputError(
                f"There is no column {quoted(unknown)} to give budgets by. "
                f"Choose among {quoted(outline['covariates'], 40)}."
            )


def _matches(texts: tuple[str, ...]) -> dict[str, list[str]]:
    pairs = (split_pair(text, "LABEL=STATE") for text in texts)
    return {label: re.split(r" *[+,] *", states) for label, states in pairs}
