"""The description of a multi-state survival analysis."""

from collections.abc import Sequence
from typing import Literal

from pydantic import Field, PositiveFloat, field_validator

from analysis.formulas import parse_formula
from analysis.spec import BaseSpec, Frozen
from tracks import InputError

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
    formula: str | None = Field(
        default=None,
        title="Formula",
        description="For the log of the mean time to each exit, in lme4's syntax. By default "
        "0 + transition + (1|animal) + (1|observation), less any grouping that the data lack.",
    )
    shape_formula: str = Field(
        default="0 + state", title="Shape formula", description="For the log of the Weibull shape."
    )
    first_stays_whole: bool = Field(
        default=False,
        title="First stays are whole",
        description="Each observation of an entry log began just as its first stay did.",
    )
    family: Literal["weibull"] = Field(
        default="weibull", title="Family", description="The distribution of the time to each exit."
    )
    scheme: Literal["competing"] = Field(
        default="competing", title="Scheme", description="A state's exits compete as risks."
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

    def check(self, kind: str, covariates: Sequence[str]) -> None:
        """Refuse what can be refused without the data themselves."""
        if kind != "ethogram":
            raise InputError("The survival model needs an ethogram. For GPS tracks, fit flight.")
        for text in filter(None, (self.formula, self.shape_formula)):
            parse_formula(text).check_columns([*VARIABLES, *covariates])
