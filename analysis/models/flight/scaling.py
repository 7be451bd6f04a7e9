"""The flight model's priors for some steps: the paper's own, or the same scaled to the data."""

from typing import TypedDict

import numpy as np
import pandas as pd

from analysis.models.flight.priors import FlightPriors
from analysis.models.flight.readings import error_when_still_m, is_flying, robust_sd
from analysis.models.flight.signs import MIN_FLIGHT_SPEED_M_S
from tracks import InputError

MIN_FLIGHT_SHAPE = 1.5
MIN_CLIMB_M_S = 12 / 60
# Any slower, and a state of movement would only hold the larger errors of a bird that stays put.
_MIN_SLOW_M_S = 0.1
_LEAST_WILD_SHARE = 0.002
_FEWEST_STEPS = 10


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
