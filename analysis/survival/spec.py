"""The description of a multi-state survival analysis."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import PositiveFloat, field_validator

from analysis.formulas import check_against, parse_formula
from analysis.spec import BaseSpec
from tracks import InputError
from tracks.settings import Frozen, setting

FACTORS = ("transition", "state", "behaviour", "previous", "animal", "observation")
VARIABLES = (*FACTORS, "previous_duration")


class SurvivalPriors(Frozen):
    """Coefficients and log shapes are normal; frailty SDs are half Student t with 3 degrees.

    Where unset, the coefficients' means and SDs are scaled to the data.
    """

    coefficient_mean: float | None = None
    coefficient_sd: PositiveFloat | None = None
    log_shape_sd: PositiveFloat = 0.5
    frailty_scale: PositiveFloat = 1.0


class SurvivalSpec(BaseSpec):
    """The multi-state model with frailties of Gygax et al. 2022, as competing risks."""

    model: Literal["survival"] = "survival"
    channel: str | None = setting(
        "Channel", "Its name, or one of its behaviours. By default, that with the most coded time."
    )
    formula: str | None = setting(
        "Formula",
        "For the log of the mean time to each exit, in lme4's syntax. By default "
        "0 + transition + (1|animal) + (1|observation), less any grouping that the data lack.",
    )
    shape_formula: str = setting("Shape formula", "For the log of the Weibull shape.", "0 + state")
    family: Literal["weibull"] = setting("Family", "Of the time to each exit.", "weibull")
    scheme: Literal["competing"] = setting(
        "Scheme", "A state's exits compete as risks.", "competing"
    )
    priors: SurvivalPriors = SurvivalPriors()

    @field_validator("formula")
    @classmethod
    def _check_formula(cls, text: str | None) -> str | None:
        return None if text is None else parse_formula(text).text

    @field_validator("shape_formula")
    @classmethod
    def _check_shape_formula(cls, text: str) -> str:
        formula = parse_formula(text)
        if formula.groupings:
            raise ValueError("The shape's formula cannot have groups such as (1|animal).")
        return formula.text

    def check(self, outline: Mapping[str, Any]) -> None:
        """Refuse what can be refused from a dataset's outline alone."""
        if outline["kind"] != "ethogram":
            raise InputError("The survival model needs an ethogram. For GPS tracks, fit flight.")
        if outline["layout"] == "scans":
            raise InputError(
                "Scans have no durations, so they give budgets only. Compare those (fit budget) "
                "or, if each row is in fact an entry that lasts until the next, say so (--layout "
                "entries)."
            )
        for text in filter(None, (self.formula, self.shape_formula)):
            check_against(text, outline, VARIABLES)
