"""The flight model's likelihood given the climbs, with the states summed out."""

import numpy as np
import pandas as pd

from analysis.arrays import Floats, Integers
from analysis.engine.kernels import kernel
from analysis.movement import emissions, recursions

STATE_COUNT = 5
# The parameter vector is a table with a column for each state: these rows, then the transition
# matrix, then the initial probabilities.
EMISSIONS = (
    "climb_m",
    "climb_sd_m",
    "turn_concentration",
    "step_scale_m",
    "step_shape",
    "terrain_mean",
    "terrain_sd",
)
CLIMB, TURN, STEP, TERRAIN = slice(0, 2), slice(2, 3), slice(3, 5), slice(5, 7)
TRANSITION, INITIAL = slice(7, 12), 12
_SHORTEST_MEASURABLE_STEP_M = 1.0


def as_table(parameters: Floats) -> Floats:
    return parameters.reshape(-1, STATE_COUNT)


class FlightLikelihood:
    """Parameters (with the step scale as its log) to the log-likelihood and its gradient.

    A call leaves the `filtered` and `smoothed` state probabilities behind. `climbs` start as the
    measured ones, taken as independent with an extra variance for the altitude error; that
    approximation serves only to find modes, and `set_true_climbs` ends it.
    """

    def __init__(self, steps: pd.DataFrame, altitude_error_m: float) -> None:
        segment = steps["segment"].to_numpy()
        self.bounds = np.flatnonzero(np.r_[True, segment[1:] != segment[:-1], True])
        self.climbs = np.array(steps["altitude_end_m"] - steps["altitude_start_m"], dtype=float)
        self._extra_variance = 2 * altitude_error_m**2

        lengths = steps["step_m"]
        # A zero shows that positions are rounded, so that tiny steps are only known to be tiny.
        limit = np.fmax(_SHORTEST_MEASURABLE_STEP_M, lengths[lengths > 0].min())
        short = (lengths < limit) & (lengths == 0).any()
        self._data = (
            np.array(np.cos(steps["turn_rad"])),
            np.array(np.log(lengths.mask(short))),
            np.flatnonzero(short),
            float(np.log(limit)),
            np.array(steps["terrain"], dtype=float),
            self.bounds,
        )
        self.filtered, self.smoothed, emission = np.empty((3, STATE_COUNT, len(steps)))
        self._buffers = (emission, np.empty(len(steps)))

    def set_true_climbs(self, climbs: Floats) -> None:
        self.climbs, self._extra_variance = climbs, 0.0

    def __call__(self, parameters: Floats) -> tuple[float, Floats]:
        table = as_table(parameters).copy()
        own_sd = table[1].copy()
        table[1] = np.sqrt(own_sd**2 + self._extra_variance)
        value, gradient = _evaluate(
            table,
            tuple(table[INITIAL]),
            self.climbs,
            *self._data,
            self.filtered,
            self.smoothed,
            *self._buffers,
        )
        gradient[1] *= own_sd / table[1]
        return value, gradient.ravel()


@kernel
def _evaluate(
    table: Floats,
    initial: tuple[float, ...],
    climbs: Floats,
    cosines: Floats,
    log_steps: Floats,
    short: Integers,
    log_limit: float,
    terrain: Floats,
    bounds: Integers,
    filtered: Floats,
    smoothed: Floats,
    emission: Floats,
    scales: Floats,
) -> tuple[float, Floats]:
    emission.fill(0.0)
    emissions.add_normal(emission, climbs, table[CLIMB])
    emissions.add_wrapped_cauchy(emission, cosines, table[TURN])
    emissions.add_weibull(emission, log_steps, short, log_limit, table[STEP])
    emissions.add_normal(emission, terrain, table[TERRAIN])

    chain = (emission, table[TRANSITION], initial, bounds)
    value = recursions.rescale(emission, scales)
    value += recursions.forward(filtered, scales, *chain)
    by_transition, by_initial = recursions.backward(smoothed, filtered, scales, *chain)

    gradient = np.empty_like(table)
    for state in range(len(initial)):
        gradient[INITIAL, state] = by_initial[state]
        for before in range(len(initial)):
            gradient[TRANSITION][before, state] = by_transition[before, state]
    emissions.score_normal(gradient[CLIMB], smoothed, climbs, table[CLIMB])
    emissions.score_wrapped_cauchy(gradient[TURN], smoothed, cosines, table[TURN])
    emissions.score_weibull(gradient[STEP], smoothed, log_steps, short, log_limit, table[STEP])
    emissions.score_normal(gradient[TERRAIN], smoothed, terrain, table[TERRAIN])
    return value, gradient
