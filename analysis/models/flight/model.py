"""The flight model's emissions: the numbers of their priors, and where to start."""

from collections.abc import Sequence

import numpy as np

from analysis.core.arrays import Floats
from analysis.inference.parts import Part, Shapes
from analysis.models.flight.priors import FlightPriors
from analysis.models.flight.states import COLUMNS, GLIDING, SLOW

_SHAPES: Shapes = {
    "climb": (2,),
    "climb_sd": (3,),
    "turn": (2,),
    "convoluted_turn": (),
    "fast_scale": (),
    "slow_scales": (2,),
    "perched_scale": (),
    "shape": (4,),
}
_TERRAIN_SHAPES: Shapes = {"terrain": (2,), "ridge": (), "terrain_sd": (3,)}
_ADDED_SHAPES: Shapes = {"added": (7,)}


def emissions(priors: FlightPriors, has_terrain: bool, columns: Sequence[int] = ()) -> Part:
    """Of the paper's five states or, given `columns`, of those among all the `states.COLUMNS`."""
    shapes = [priors.flight_shape, priors.flight_shape, priors.perched_shape, priors.flight_shape]
    added = [priors.flight_scale_m, priors.slow_scale_m, priors.flight_shape, priors.perched_shape]
    # A range has its lower ends, and then its upper ones.
    numbers = {
        "climb_unit": priors.climb_prior_sd_m,
        "climb_means": [priors.directed_climb_m, priors.convoluted_climb_m],
        "climb_floor": priors.min_climb_m,
        "climb_sd": priors.climb_sd_m,
        "perched_climb_sd": priors.perched_climb_sd_m,
        "flight_scale": np.log(priors.flight_scale_m),
        "perched_scale": np.log(priors.perched_scale_m),
        "shapes": np.log(shapes).T,
        "terrain_unit": priors.terrain_prior_sd,
        "terrain_origin": priors.terrain_mean,
        "ridge_mean": priors.ridge_terrain_mean,
        "terrain_sd": priors.terrain_sd,
        "added": np.transpose([*np.log(added), (0, 1), (0, 1), priors.flapping_climb_sd_m]),
        "soars": COLUMNS.index(GLIDING) in columns,
        "walks": COLUMNS.index(SLOW) in columns,
    }
    rows = np.arange(8 if has_terrain else 6)[:, None]
    return Part(
        "analysis.models.flight.graph:emissions",
        {name: np.array(value, float) for name, value in numbers.items()}
        | {"cells": (rows * len(COLUMNS) + np.array(columns, int)).ravel()},
        _SHAPES | (_TERRAIN_SHAPES if has_terrain else {}) | (_ADDED_SHAPES if columns else {}),
        (has_terrain, bool(columns)),
    )


def draw_start(shapes: Shapes, rng: np.random.Generator) -> Floats:
    """With means near the prior's."""
    start = {name: rng.normal(size=shape) for name, shape in shapes.items()}
    start["climb"] -= 1
    if "terrain" in start:
        start["terrain"] *= 0.1
        start["ridge"] -= 1.5
    return np.concatenate([values.ravel() for values in start.values()])
