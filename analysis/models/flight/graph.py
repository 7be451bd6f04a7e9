"""The flight model's emissions in PyMC: the ties and order of Pirotta et al. 2018, and two more."""

from types import SimpleNamespace

import numpy as np
import pymc as pm
import pytensor.tensor as pt


def emissions(given: SimpleNamespace, has_terrain: bool, chooses: bool) -> list[pt.TensorVariable]:
    """Of the paper's five states or, if it `chooses`, of the given columns among all seven.

    The parameters of the others follow their priors, so that one compiled graph serves any choice.
    """
    terrain = _terrain(given) if has_terrain else []
    added = _added(given) if chooses else None
    steps = _steps(given, added[0][1] if added else None)
    rows = [*steps, _turns(), pt.zeros(5), *_climbs(given), *terrain]
    if added is None:
        return rows
    # Flapping is over the usual terrain, and slow movement over that of perching.
    added += [row[[0, 3]] for row in terrain]
    table = pt.concatenate([part for pair in zip(rows, added, strict=True) for part in pair])
    return [table[given.cells]]


def _added(given: SimpleNamespace) -> list[pt.TensorVariable]:
    """The rows of flapping and of slow movement, but for the terrain."""
    own = pm.Uniform("added", given.added[0], given.added[1], shape=7)
    climb_sds = pt.stack([own[6], given.perched_climb_sd])
    return [own[:2], pt.exp(own[2:4]), own[4:6], pt.zeros(2), pt.zeros(2), climb_sds]


def _climbs(given: SimpleNamespace) -> list[pt.TensorVariable]:
    # Means are sampled in units of their prior's SD, so that all coordinates are of one size.
    unit = given.climb_unit
    climb = unit * _normal_above("climb", given.climb_means / unit, given.climb_floor / unit, (2,))
    sd = pm.Uniform("climb_sd", given.climb_sd[0], given.climb_sd[1], shape=3)
    return [
        pt.stack([climb[0], -climb[0], climb[1], 0.0, 0.0]),
        pt.stack([sd[0], sd[0], sd[1], given.perched_climb_sd, sd[2]]),
    ]


def _turns() -> pt.TensorVariable:
    directed, perched = pm.Uniform("turn", np.array([0.5, 0]), np.array([1, 0.5]), shape=2)
    convoluted = pm.Uniform("convoluted_turn", 0, directed)
    return pt.stack([directed, directed, convoluted, perched, directed])


def _steps(given: SimpleNamespace, walking: pt.TensorVariable | None) -> list[pt.TensorVariable]:
    """A state that is not in use must bound no other, or its wandering would drag that along."""
    flight, rest = given.flight_scale, given.perched_scale
    fast = pm.Uniform("fast_scale", flight[0], flight[1])
    fastest = fast if walking is None else pt.where(given.soars, fast, flight[1])
    slow = pm.Uniform("slow_scales", flight[0], fastest, shape=2)
    slowest = slow[0] if walking is None else pt.where(given.walks, walking, np.inf)
    perched = pm.Uniform("perched_scale", rest[0], pt.minimum(rest[1], slowest))
    shape = pt.exp(pm.Uniform("shape", given.shapes[0], given.shapes[1], shape=4))
    return [pt.stack([fast, fast, slow[0], perched, slow[1]]), shape[[0, 0, 1, 2, 3]]]


def _terrain(given: SimpleNamespace) -> list[pt.TensorVariable]:
    unit, origin = given.terrain_unit, given.terrain_origin
    usual = pm.Normal("terrain", shape=2)
    ridge = _normal_above("ridge", (given.ridge_mean - origin) / unit, usual[0], ())
    mean = origin + unit * pt.stack([usual[0], usual[0], usual[0], usual[1], ridge])
    sd = pm.Uniform("terrain_sd", given.terrain_sd[0], given.terrain_sd[1], shape=3)
    return [mean, sd[[0, 0, 0, 1, 2]]]


def _normal_above(
    name: str, mean: pt.TensorVariable, lower: pt.TensorVariable, shape: tuple[int, ...]
) -> pt.TensorVariable:
    """A truncated normal with SD 1. PyMC's own calls erfcx, which cannot be cached."""
    value = lower + pm.HalfFlat(name, shape=shape)
    mass = pt.erfc((lower - mean) / np.sqrt(2)) / 2
    pm.Potential(f"{name}_prior", pm.logp(pm.Normal.dist(mean), value) - pt.log(mass))
    return value
