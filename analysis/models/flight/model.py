"""The flight model's emissions in PyMC: the ties and order of Pirotta et al. 2018, and two more."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from numpy.typing import ArrayLike

from analysis.core.arrays import Floats
from analysis.hmm.setup import Emissions, Shapes
from analysis.inference.backend import constant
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


def emissions(priors: FlightPriors, has_terrain: bool, columns: Sequence[int] = ()) -> Emissions:
    """Of the paper's five states or, given `columns`, of those among all the `states.COLUMNS`.

    The parameters of the others follow their priors, so that one compiled graph serves any choice.
    """

    def build() -> list[pt.TensorVariable]:
        terrain = _terrain(priors) if has_terrain else []
        added = _added(priors) if columns else None
        steps = _steps(priors, _AS_PUBLISHED if added is None else _order_of(columns, added[0][1]))
        rows = [*steps, _turns(), pt.zeros(5), *_climbs(priors), *terrain]
        if added is None:
            return rows
        # Flapping is over the usual terrain, and slow movement over that of perching.
        added += [row[[0, 3]] for row in terrain]
        chosen = constant("columns", columns, int)
        return [pt.concatenate(pair)[chosen] for pair in zip(rows, added, strict=True)]

    shapes = _SHAPES | _TERRAIN_SHAPES if has_terrain else _SHAPES
    return Emissions(build, shapes | _ADDED_SHAPES if columns else shapes)


class _Order(NamedTuple):
    """`soars` is 1 if any state has the fastest step, and `walking` bounds that of perching."""

    soars: pt.TensorVariable | None
    walking: pt.TensorVariable | None


_AS_PUBLISHED = _Order(None, None)


def _order_of(columns: Sequence[int], walking: pt.TensorVariable) -> _Order:
    """A state that is not in use must bound no other, or its wandering would drag that along."""
    soars, walks = (
        constant(f"has_{state}", COLUMNS.index(state) in columns) for state in (GLIDING, SLOW)
    )
    return _Order(soars, pt.where(walks, walking, np.inf))


def _added(priors: FlightPriors) -> list[pt.TensorVariable]:
    """The rows of flapping and of slow movement, but for the terrain."""
    logged = [priors.flight_scale_m, priors.slow_scale_m, priors.flight_shape, priors.perched_shape]
    own = _uniform("added", [*np.log(logged), (0, 1), (0, 1), priors.flapping_climb_sd_m])
    climb_sds = pt.stack([own[6], constant("slow_climb_sd", priors.perched_climb_sd_m)])
    return [own[:2], pt.exp(own[2:4]), own[4:6], pt.zeros(2), pt.zeros(2), climb_sds]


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


def _steps(priors: FlightPriors, order: _Order) -> list[pt.TensorVariable]:
    flight = constant("flight_scale_range", np.log(priors.flight_scale_m))
    rest = constant("perched_scale_range", np.log(priors.perched_scale_m))
    fast = pm.Uniform("fast_scale", flight[0], flight[1])
    fastest = fast if order.soars is None else pt.where(order.soars, fast, flight[1])
    slow = pm.Uniform("slow_scales", flight[0], fastest, shape=2)
    slowest = slow[0] if order.walking is None else order.walking
    perched = pm.Uniform("perched_scale", rest[0], pt.minimum(rest[1], slowest))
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
