"""The flight model's priors: the paper's own, and the same scaled to the data."""

import math
from collections.abc import Collection
from typing import Annotated, TypedDict

import numpy as np
import pandas as pd
from pydantic import AfterValidator, Field, PositiveFloat

from analysis.hmm.chain.priors import ChainPriors
from analysis.models.flight.readings import (
    error_when_still_m,
    is_flying,
    robust_sd,
)
from analysis.models.flight.signs import MIN_FLIGHT_SPEED_M_S
from tracks import InputError

MIN_FLIGHT_SHAPE = 1.5
MIN_CLIMB_M_S = 12 / 60
# Any slower, and a state of movement would only hold the larger errors of a bird that stays put.
_MIN_SLOW_M_S = 0.1
_LEAST_WILD_SHARE = 0.002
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


def paper_priors(steps: pd.DataFrame) -> FlightPriors:
    """The paper's terrain runs from 0 to 1. Its priors would make no sense for metres."""
    if steps["terrain"].dropna().between(0, 1).all():
        return FlightPriors()
    return FlightPriors(**_terrain(steps))


def altitude_error(steps: pd.DataFrame) -> tuple[float, bool]:
    """Its usual SD in metres, and whether the tag gives one for each fix."""
    if steps["error_start_m"].count() > steps["altitude_start_m"].count() / 2:
        return max(float(steps["error_start_m"].median()), 1), True
    error_m, papers = error_when_still_m(steps), FlightPriors().altitude_error_m
    # An estimate near the paper's value is too noisy to improve on it.
    return error_m if abs(error_m / papers - 1) > 0.2 else papers, False


def scale_priors(steps: pd.DataFrame, step_s: float) -> FlightPriors:
    """Keep the paper's ties and order, with bounds that stop a walking bird passing for flying.

    The steps are `with_doubts`.
    """
    floor_m, flying = MIN_FLIGHT_SPEED_M_S * step_s, is_flying(steps)
    climbs = steps["tame_climb_m"][flying]
    if climbs.count() < _FEWEST_STEPS:
        raise InputError(
            f"Only {climbs.count()} steps with altitudes are faster than "
            f"{MIN_FLIGHT_SPEED_M_S:g} m/s, so there is too little flight to model. Check the "
            "altitude column, choose a shorter step (--step), or fit the movement model."
        )
    (error_m, from_tags), min_climb_m = altitude_error(steps), MIN_CLIMB_M_S * step_s
    typical_climb_m = max(climbs.std(), robust_sd(climbs), min_climb_m, error_m)
    doubted = steps["doubted_start"] & ~steps["buried_start"]
    return FlightPriors(
        altitude_error_m=error_m,
        use_tags_errors=from_tags,
        wild_share=np.clip(
            doubted.sum() / steps["altitude_start_m"].count(), _LEAST_WILD_SHARE, 0.3
        ),
        perched_climb_sd_m=0.4 * error_m,
        min_climb_m=min_climb_m,
        directed_climb_m=typical_climb_m,
        convoluted_climb_m=0.4 * typical_climb_m,
        climb_prior_sd_m=typical_climb_m,
        # A flight state that could hold its height exactly would take over a standing bird's hops.
        climb_sd_m=(max(min_climb_m, 0.4 * error_m), 3 * typical_climb_m),
        flapping_climb_sd_m=(0.4 * error_m, 3 * typical_climb_m),
        flight_scale_m=(floor_m, 2 * max(steps["step_m"][flying].quantile(0.99), floor_m)),
        perched_scale_m=(0.01, floor_m),
        slow_scale_m=(_MIN_SLOW_M_S * step_s, floor_m),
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
