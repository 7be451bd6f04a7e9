"""The movement model's emissions: normal priors, with the states in order of speed."""

import numpy as np

from analysis.core.arrays import Floats, Integers
from analysis.hmm.families.priors import MovementPriors, NormalPrior
from analysis.inference.parts import Part

_GRAPH = "analysis.models.movement.graph"
# Gaps between log speeds are sampled as they are, down to about this, and then on a log scale.
_KNEE = 0.25
# A covariate is judged against the animals' SD, so the data must set that. With no covariate, a
# firm prior keeps a state that some animal seldom uses from turning into another for it.
_FREEDOM_TO_JUDGE, _FREEDOM_TO_DESCRIBE = 1, 30


def own_rows(priors: list[NormalPrior], states: int, ordered: bool) -> list[Part]:
    """`priors` has one for each row of the table. If `ordered`, the first row rises."""
    means, sds = np.repeat(np.array(priors[ordered:], float), states, axis=0).T
    others = Part(f"{_GRAPH}:normals", {"means": means, "sds": sds}, {"others": means.shape})
    if not ordered:
        return [others]
    constants = {"gap_count": states - 1, "knee": _KNEE, "speed_sd": float(priors[0].sd)}
    shapes = {"slowest": (), "gaps": (states - 1,)}
    return [Part(f"{_GRAPH}:rising_speeds", constants, shapes), others]


def effect_rows(owners: Integers, priors: MovementPriors, states: int) -> Part:
    """A row for each effect on the means. `owners` numbers their SDs, with -1 for fixed ones."""
    freedom = _FREEDOM_TO_JUDGE if (owners < 0).any() else _FREEDOM_TO_DESCRIBE
    constants = {
        "fixed_precisions": (owners < 0) / priors.mean_effect_sd**2,
        "states": states,
        "sharing": 1.0 * (owners == np.arange(max(owners.max(), 0) + 1)[:, None]),
        "floor": float(freedom * priors.mean_effect_scale**2),
        "freedom": float(freedom),
    }
    return Part(f"{_GRAPH}:mean_effects", constants, {"mean_effects": (len(owners) * states,)})


def in_order(table: Floats) -> Floats:
    """From a table of shape (rows, states), whose first row rises, to the sampler's coordinates."""
    gaps = np.log(np.expm1(np.maximum(np.diff(table[0]), 0.05) / _KNEE))
    return np.concatenate([table[0, :1], gaps, table[1:].ravel()])
