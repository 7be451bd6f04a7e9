"""Flight tracks drawn from the model."""

import numpy as np
import pandas as pd

from analysis.models.flight.states import STATES
from tracks.gps.geodesy import WGS84
from tracks.settings import Frozen

ByState = tuple[float, float, float, float, float]
_LOWEST_ALTITUDE_M = 400


class FlightTruth(Frozen):
    climb_m: ByState
    climb_sd_m: ByState
    turn_concentration: ByState
    step_scale_m: ByState
    step_shape: ByState
    terrain_mean: ByState
    terrain_sd: ByState
    switch: tuple[ByState, ...]
    first: ByState
    altitude_error_m: float
    step_s: float
    home: tuple[float, float]
    states: tuple[str, ...] = STATES


# The medians in Table S3 of Pirotta et al. 2018.
EAGLES = FlightTruth(
    climb_m=(76, -76, 53, 0, 0),
    climb_sd_m=(65, 65, 72, 10, 97),
    turn_concentration=(0.84, 0.84, 0.63, 0, 0.84),
    step_scale_m=(1065, 1065, 390, 23, 663),
    step_shape=(3.61, 3.61, 1.90, 0.93, 1.83),
    terrain_mean=(0.327, 0.327, 0.327, 0.378, 0.450),
    terrain_sd=(0.050, 0.050, 0.050, 0.071, 0.053),
    switch=(
        (0.785, 0.199, 0.001, 0.001, 0.013),
        (0.015, 0.723, 0.223, 0.001, 0.038),
        (0.002, 0.179, 0.789, 0.012, 0.019),
        (0, 0, 0.035, 0.946, 0.018),
        (0, 0.064, 0.025, 0.019, 0.892),
    ),
    first=(0.019, 0.155, 0.447, 0.137, 0.238),
    altitude_error_m=25,
    step_s=60,
    home=(-78.0, 40.5),
)


def simulate_tracks(
    truth: FlightTruth, birds: int, segments: int, steps: int, rng: np.random.Generator
) -> pd.DataFrame:
    """Fixes in Movebank's columns. `true_state` is the state of the step that starts at a fix."""
    lengths = 10 + rng.multinomial(steps - 10 * segments, rng.dirichlet(np.full(segments, 2.0)))
    parts = []
    for bird, own in enumerate(np.array_split(lengths, birds)):
        place = tuple(truth.home + rng.normal(scale=0.3, size=2))
        time = pd.Timestamp("2021-04-01 14:00" if bird % 4 < 2 else "2021-10-01 14:00")
        for length in own:
            fixes = _segment(truth, length, place, rng)
            times = time + pd.to_timedelta(np.arange(length + 1) * truth.step_s, unit="s")
            fixes.insert(0, "timestamp", times)
            fixes.insert(0, "individual-local-identifier", f"bird-{bird + 1:02}")
            parts.append(fixes.assign(sex="fm"[bird % 2], age="adult" if bird % 3 else "sub-adult"))
            place = (fixes["location-long"].iloc[-1], fixes["location-lat"].iloc[-1])
            time += (times[-1] - time).ceil("D") + pd.Timedelta(
                days=int(length * truth.step_s > 8e4)
            )
    return pd.concat(parts, ignore_index=True)


def _segment(
    truth: FlightTruth, length: int, place: tuple[float, ...], rng: np.random.Generator
) -> pd.DataFrame:
    # The published probabilities are rounded, and so do not quite add up to one.
    cumulative = np.cumsum([*truth.switch, truth.first], axis=1)
    cumulative /= cumulative[:, -1:]
    state, path = -1, []
    for uniform in rng.random(length + 1):
        path.append(state := int(np.searchsorted(cumulative[state], uniform, "right")))

    def by_step(values: ByState) -> np.typing.NDArray[np.float64]:
        return np.array(values)[path]

    steps_m = by_step(truth.step_scale_m) * rng.weibull(by_step(truth.step_shape))
    rho = by_step(truth.turn_concentration)
    turns = 2 * np.arctan((1 - rho) / (1 + rho) * rng.standard_cauchy(length + 1))
    places, bearing = [place], rng.uniform(0, 360)
    for step_m, turn in zip(steps_m[:-1], np.degrees(turns), strict=False):
        longitude, latitude, back = WGS84.fwd(places[-1][0], places[-1][1], bearing - turn, step_m)
        places.append((longitude, latitude))
        bearing = back + 180

    climbs = rng.normal(by_step(truth.climb_m), by_step(truth.climb_sd_m))
    altitudes = climbs.cumsum() - climbs
    altitudes += _LOWEST_ALTITUDE_M - altitudes.min()
    return pd.DataFrame(np.round(places, 7), columns=["location-long", "location-lat"]).assign(
        **{"height-above-msl": rng.normal(altitudes, truth.altitude_error_m).round(1)},
        terrain=rng.normal(by_step(truth.terrain_mean), by_step(truth.terrain_sd)).round(4),
        true_state=[*np.array(truth.states)[path[:-1]], ""],
    )
