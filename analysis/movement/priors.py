"""The flight model's priors: the paper's own, and the same scaled to the data."""

import math

import numpy as np
import pandas as pd

from tracks import InputError
from tracks.settings import Frozen

Range = tuple[float, float]

MIN_FLIGHT_SPEED_M_S = 2.0
MIN_FLIGHT_SHAPE = 1.5
MIN_CLIMB_M_S = 12 / 60
_STILL_SPEED_M_S = 0.5
_FEWEST_STEPS = 10


class FlightPriors(Frozen):
    """Lengths are for one step. The defaults are those of Appendix S1 of Pirotta et al. 2018.

    Means have normal priors. SDs are uniform, and step scales and shapes are log-uniform,
    within their ranges and the order of the states.
    """

    altitude_error_m: float = 25
    perched_climb_sd_m: float = 10
    min_climb_m: float = 30
    directed_climb_m: float = 100
    convoluted_climb_m: float = 40
    climb_prior_sd_m: float = 0.0005**-0.5
    climb_sd_m: Range = (0, 150)
    flight_scale_m: Range = (math.exp(-1), math.exp(7))
    perched_scale_m: Range = (math.exp(-1), math.exp(7))
    flight_shape: Range = (math.exp(-1), math.exp(2))
    perched_shape: Range = (math.exp(-1), math.exp(2))
    terrain_mean: float = 0.3
    ridge_terrain_mean: float = 0.4
    terrain_prior_sd: float = 10**-0.5
    terrain_sd: Range = (0, 0.2)


def scale_priors(steps: pd.DataFrame, step_s: float) -> FlightPriors:
    """Keep the paper's ties and order, with bounds that stop a walking bird passing for flying."""
    floor_m = MIN_FLIGHT_SPEED_M_S * step_s
    climbs = steps["altitude_end_m"] - steps["altitude_start_m"]
    flying = steps["step_m"] > floor_m
    if climbs[flying].count() < _FEWEST_STEPS:
        raise InputError(
            f"Only {climbs[flying].count()} steps with altitudes are faster than "
            f"{MIN_FLIGHT_SPEED_M_S:g} m/s, so there is too little flight to model. Check the "
            "altitude column, or choose a shorter step (--step)."
        )
    error_m = estimate_altitude_error_m(steps, step_s)
    min_climb_m = MIN_CLIMB_M_S * step_s
    typical_climb_m = max(climbs[flying].std(), min_climb_m, error_m)
    terrain = {}
    if (spread := steps["terrain"].std()) > 0:
        terrain = {
            "terrain_mean": steps["terrain"].mean(),
            "ridge_terrain_mean": steps["terrain"].mean() + spread,
            "terrain_prior_sd": 4 * spread,
            "terrain_sd": (0.02 * spread, 4 * spread),
        }
    return FlightPriors(
        altitude_error_m=error_m,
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
        **terrain,
    )


def estimate_altitude_error_m(steps: pd.DataFrame, step_s: float) -> float:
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
