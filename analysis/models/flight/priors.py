"""The flight model's priors, which people may change."""

import math
from collections.abc import Collection
from typing import Annotated

from pydantic import AfterValidator, Field, PositiveFloat

from analysis.hmm.chain.priors import ChainPriors


def _check_range(ends: tuple[float, float]) -> tuple[float, float]:
    if not 0 <= ends[0] < ends[1]:
        raise ValueError(f"{ends} is not a range. Give a lower end of 0 or more, then the upper.")
    return ends


Range = Annotated[tuple[float, float], AfterValidator(_check_range)]
LogRange = Annotated[tuple[PositiveFloat, PositiveFloat], AfterValidator(_check_range)]
_SCALES, _SHAPES = (math.exp(-1), math.exp(7)), (math.exp(-1), math.exp(2))


class FlightPriors(ChainPriors):
    """Lengths are for one step. The defaults are those of Appendix S1 of Pirotta et al. 2018."""

    altitude_error_m: PositiveFloat = Field(25, title="SD of the altitude error (fixed)")
    use_tags_errors: bool = Field(False, title="Whether each fix's own error replaces that")
    wild_share: float = Field(0, ge=0, lt=0.5, title="Share of altitudes with far larger errors")
    perched_climb_sd_m: PositiveFloat = Field(10, title="SD of the climb when perching (fixed)")
    min_climb_m: PositiveFloat = Field(30, title="Least mean climb in thermals")
    directed_climb_m: float = Field(100, title="Prior mean of the climb in directed thermals")
    convoluted_climb_m: float = Field(40, title="Prior mean of the climb in convoluted thermals")
    climb_prior_sd_m: PositiveFloat = Field(0.0005**-0.5, title="Prior SD of both")
    climb_sd_m: Range = Field((0, 150), title="SD of the climb in flight (uniform)")
    flapping_climb_sd_m: Range = Field((0, 150), title="The same in flapping or level flight")
    flight_scale_m: LogRange = Field(_SCALES, title="Step scale in flight (log-uniform)")
    perched_scale_m: LogRange = Field(_SCALES, title="Step scale when perching (log-uniform)")
    slow_scale_m: LogRange = Field((6, 120), title="Step scale in slow movement (log-uniform)")
    flight_shape: LogRange = Field(_SHAPES, title="Step shape in flight (log-uniform)")
    perched_shape: LogRange = Field(_SHAPES, title="Step shape when not flying (log-uniform)")
    terrain_mean: float = Field(0.3, title="Prior mean of the usual terrain")
    ridge_terrain_mean: float = Field(0.4, title="Prior mean of the terrain in orographic soaring")
    terrain_prior_sd: PositiveFloat = Field(10**-0.5, title="Prior SD of both")
    terrain_sd: Range = Field((0, 0.2), title="SD of the terrain (uniform)")

    def _implied_by(self, changed: Collection[str]) -> dict[str, bool]:
        return {"use_tags_errors": False} if "altitude_error_m" in changed else {}
