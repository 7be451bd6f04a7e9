"""The flight model's parameters as a table with a column for each state.

Its rows are the emissions, then the transition matrix, then the initial probabilities.
"""

from analysis.arrays import Floats

STATE_COUNT = 5
PERCHING = 3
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


def as_table(parameters: Floats) -> Floats:
    return parameters.reshape(-1, STATE_COUNT)
