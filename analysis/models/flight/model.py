"""The flight model's emissions in PyMC: the priors, ties and order of Pirotta et al. 2018."""

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from numpy.typing import ArrayLike

from analysis.core.arrays import Floats
from analysis.hmm.setup import Emissions, Shapes
from analysis.inference.backend import constant
from analysis.models.flight.priors import FlightPriors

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


def emissions(priors: FlightPriors, has_terrain: bool) -> Emissions:
    """States run: directed thermal, gliding, convoluted thermal, perching, orographic."""

    def build() -> list[pt.TensorVariable]:
        terrain = _terrain(priors) if has_terrain else []
        return [*_steps(priors), _turns(), pt.zeros(5), *_climbs(priors), *terrain]

    return Emissions(build, _SHAPES | _TERRAIN_SHAPES if has_terrain else _SHAPES)


def draw_start(shapes: Shapes, rng: np.random.Generator) -> Floats:
    """With means near the prior's."""
    start = {name: rng.normal(size=shape) for name, shape in shapes.items()}
    start["climb"] -= 1
    if "terrain" in start:
        start["terrain"] *= 0.1
        start["ridge"] -= 1.5
    return np.concatenate([values.ravel() for values in start.values()])


def _climbs(priors: FlightPriors) -> list[pt.TensorVariable]:
    # Means are sampled in units of their prior's SD, so that all coordinates are of one size.
    unit = constant("climb_unit", priors.climb_prior_sd_m)
    means = constant("climb_means", [priors.directed_climb_m, priors.convoluted_climb_m])
    floor = constant("climb_floor", priors.min_climb_m)
    climb = unit * _normal_above("climb", means / unit, floor / unit)
    sd = _uniform("climb_sd", [priors.climb_sd_m] * 3)
    perched_sd = constant("perched_climb_sd", priors.perched_climb_sd_m)
    return [
        pt.stack([climb[0], -climb[0], climb[1], 0.0, 0.0]),
        pt.stack([sd[0], sd[0], sd[1], perched_sd, sd[2]]),
    ]


def _turns() -> pt.TensorVariable:
    directed, perched = _uniform("turn", [(0.5, 1), (0, 0.5)])
    convoluted = pm.Uniform("convoluted_turn", 0, directed)
    return pt.stack([directed, directed, convoluted, perched, directed])


def _steps(priors: FlightPriors) -> list[pt.TensorVariable]:
    flight = constant("flight_scale_range", np.log(priors.flight_scale_m))
    rest = constant("perched_scale_range", np.log(priors.perched_scale_m))
    fast = pm.Uniform("fast_scale", flight[0], flight[1])
    slow = pm.Uniform("slow_scales", flight[0], fast, shape=2)
    perched = pm.Uniform("perched_scale", rest[0], pt.minimum(rest[1], slow[0]))
    ranges = [priors.flight_shape, priors.flight_shape, priors.perched_shape, priors.flight_shape]
    shape = pt.exp(_uniform("shape", np.log(ranges)))
    return [pt.stack([fast, fast, slow[0], perched, slow[1]]), shape[[0, 0, 1, 2, 3]]]


def _terrain(priors: FlightPriors) -> list[pt.TensorVariable]:
    unit = constant("terrain_unit", priors.terrain_prior_sd)
    origin = constant("terrain_origin", priors.terrain_mean)
    ridge_mean = (constant("ridge_mean", priors.ridge_terrain_mean) - origin) / unit
    usual = pm.Normal("terrain", shape=2)
    ridge = _normal_above("ridge", ridge_mean, usual[0])
    mean = origin + unit * pt.stack([usual[0], usual[0], usual[0], usual[1], ridge])
    return [mean, _uniform("terrain_sd", [priors.terrain_sd] * 3)[[0, 0, 0, 1, 2]]]


def _normal_above(
    name: str, mean: pt.TensorVariable, lower: pt.TensorVariable
) -> pt.TensorVariable:
    """A truncated normal with SD 1. PyMC's own calls erfcx, which cannot be cached."""
    value = lower + pm.HalfFlat(name, shape=(_SHAPES | _TERRAIN_SHAPES)[name])
    mass = pt.erfc((lower - mean) / np.sqrt(2)) / 2
    pm.Potential(f"{name}_prior", pm.logp(pm.Normal.dist(mean), value) - pt.log(mass))
    return value


def _uniform(name: str, ranges: ArrayLike) -> pt.TensorVariable:
    lower, upper = np.array(ranges, dtype=float).T
    bounds = constant(f"{name}_lower", lower), constant(f"{name}_upper", upper)
    return pm.Uniform(name, *bounds, shape=len(lower))
