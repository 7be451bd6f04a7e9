"""The flight model's priors: the paper's own, and the same scaled to the data."""

import math
from collections.abc import Collection
from typing import Annotated, TypedDict

import numpy as np
import pandas as pd
from pydantic import AfterValidator, Field, PositiveFloat

from analysis.hmm.chain.priors import ChainPriors
from tracks import InputError

MIN_FLIGHT_SPEED_M_S = 2.0
MIN_FLIGHT_SHAPE = 1.5
MIN_CLIMB_M_S = 12 / 60
_STILL_SPEED_M_S = 0.5
_FEWEST_STEPS = 10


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
    perched_climb_sd_m: PositiveFloat = Field(10, title="SD of the climb when perching (fixed)")
    min_climb_m: PositiveFloat = Field(30, title="Least mean climb in thermals")
    directed_climb_m: float = Field(100, title="Prior mean of the climb in directed thermals")
    convoluted_climb_m: float = Field(40, title="Prior mean of the climb in convoluted thermals")
    climb_prior_sd_m: PositiveFloat = Field(0.0005**-0.5, title="Prior SD of both")
    climb_sd_m: Range = Field((0, 150), title="SD of the climb in flight (uniform)")
    flight_scale_m: LogRange = Field(_SCALES, title="Step scale in flight (log-uniform)")
    perched_scale_m: LogRange = Field(_SCALES, title="Step scale when perching (log-uniform)")
    flight_shape: LogRange = Field(_SHAPES, title="Step shape in flight (log-uniform)")
    perched_shape: LogRange = Field(_SHAPES, title="Step shape when perching (log-uniform)")
    terrain_mean: float = Field(0.3, title="Prior mean of the usual terrain")
    ridge_terrain_mean: float = Field(0.4, title="Prior mean of the terrain in orographic soaring")
    terrain_prior_sd: PositiveFloat = Field(10**-0.5, title="Prior SD of both")
    terrain_sd: Range = Field((0, 0.2), title="SD of the terrain (uniform)")

    def _implied_by(self, changed: Collection[str]) -> dict[str, bool]:
        return {"use_tags_errors": False} if "altitude_error_m" in changed else {}


def paper_priors(steps: pd.DataFrame) -> FlightPriors:
    """The paper's terrain runs from 0 to 1. Its priors would make no sense for metres."""
    if steps["terrain"].dropna().between(0, 1).all():
        return FlightPriors()
    return FlightPriors(**_terrain(steps))


def scale_priors(steps: pd.DataFrame, step_s: float) -> FlightPriors:
    """Keep the paper's ties and order, with bounds that stop a walking bird passing for flying."""
    floor_m = MIN_FLIGHT_SPEED_M_S * step_s
    climbs = steps["altitude_end_m"] - steps["altitude_start_m"]
    flying = steps["step_m"] > floor_m
    if climbs[flying].count() < _FEWEST_STEPS:
        raise InputError(
            f"Only {climbs[flying].count()} steps with altitudes are faster than "
            f"{MIN_FLIGHT_SPEED_M_S:g} m/s, so there is too little flight to model. Check the "
            "altitude column, choose a shorter step (--step), or fit the movement model."
        )
    from_tags = bool(steps["error_start_m"].count() > steps["altitude_start_m"].count() / 2)
    error_m = steps["error_start_m"].median() if from_tags else _estimate_error_m(steps, step_s)
    min_climb_m = MIN_CLIMB_M_S * step_s
    typical_climb_m = max(climbs[flying].std(), min_climb_m, error_m)
    return FlightPriors(
        altitude_error_m=error_m,
        use_tags_errors=from_tags,
        perched_climb_sd_m=0.4 * error_m,
        min_climb_m=min_climb_m,
        directed_climb_m=typical_climb_m,
        convoluted_climb_m=0.4 * typical_climb_m,
        climb_prior_sd_m=typical_climb_m,
        # A flight state that could hold its height exactly would take over a standing bird's hops.
        climb_sd_m=(max(min_climb_m, 0.4 * error_m), 3 * typical_climb_m),
        flight_scale_m=(floor_m, 2 * steps["step_m"][flying].quantile(0.99)),
        perched_scale_m=(0.01, floor_m),
        flight_shape=(MIN_FLIGHT_SHAPE, 20),
        **_terrain(steps),
    )


class _TerrainPriors(TypedDict, total=False):
    terrain_mean: float
    ridge_terrain_mean: float
    terrain_prior_sd: float
    terrain_sd: tuple[float, float]


def _terrain(steps: pd.DataFrame) -> _TerrainPriors:
    mean, spread = steps["terrain"].mean(), steps["terrain"].std()
    if not spread > 0:
        return {}
    return {
        "terrain_mean": mean,
        "ridge_terrain_mean": mean + spread,
        "terrain_prior_sd": 4 * spread,
        "terrain_sd": (0.02 * spread, 4 * spread),
    }


def _estimate_error_m(steps: pd.DataFrame, step_s: float) -> float:
    """Successive climbs share one fix's error, so their covariance is minus its variance."""
    climbs = steps["altitude_end_m"] - steps["altitude_start_m"]
    still = climbs.where(steps["step_m"] < _STILL_SPEED_M_S * step_s)
    products = (still * still.groupby(steps["segment"]).shift()).dropna()
    papers = FlightPriors().altitude_error_m
    if len(products) < 3 * _FEWEST_STEPS:
        return papers
    error_m = float(np.sqrt(max(-products.mean(), 2.0**2)))
    # An estimate near the paper's value is too noisy to improve on it.
    return error_m if error_m < 20 else papers
