"""The widths of the families' priors, which people may change."""

from typing import NamedTuple

from pydantic import Field, PositiveFloat

from analysis.hmm.chain.priors import ChainPriors


class NormalPrior(NamedTuple):
    mean: float
    sd: float


class MovementPriors(ChainPriors):
    mean_sd: PositiveFloat = Field(
        2, title="SD of a state's (log) mean, in SDs of the (logged) data"
    )
    log_spread_sd: PositiveFloat = Field(1, title="SD of the log of a state's relative spread")
    turn_sd: PositiveFloat = Field(3, title="SD of the root of the pull of turns, along each axis")
    zero_sd: PositiveFloat = Field(2, title="SD of the log odds of a zero, about those in the data")
    lean_sd: PositiveFloat = Field(1, title="SD of the artanh of a step's lean on the last one")
    mean_effect_sd: PositiveFloat = Field(
        1, title="SD of the effect on a (log) mean of one SD of a covariate"
    )
    mean_effect_scale: PositiveFloat = Field(
        0.15, title="Scale of the Student t on random effects, such as animals', on a (log) mean"
    )
