"""The movement model's emissions in PyMC: normal priors, with the states in order of speed."""

import numpy as np
import pymc as pm
import pytensor.tensor as pt

from analysis.core.arrays import Floats, Integers
from analysis.hmm.families.priors import MovementPriors, NormalPrior
from analysis.hmm.setup import Emissions
from analysis.inference.backend import constant

# Gaps between log speeds are sampled as they are, down to about this, and then on a log scale.
_KNEE = 0.25
# A covariate is judged against the animals' SD, so the data must set that. With no covariate, a
# firm prior keeps a state that some animal seldom uses from turning into another for it.
_FREEDOM_TO_JUDGE, _FREEDOM_TO_DESCRIBE = 1, 30


def emissions(priors: list[NormalPrior], states: int, ordered: bool) -> Emissions:
    """`priors` has one for each row of the table. If `ordered`, the first row rises."""
    means, sds = np.repeat(priors[ordered:], states, axis=0).T

    def others() -> pt.TensorVariable:
        return pm.Normal("others", constant("other_means", means), constant("other_sds", sds))

    if not ordered:
        return Emissions(lambda: [others()], {"others": means.shape})

    def build() -> list[pt.TensorVariable]:
        gaps = pm.Flat("gaps", shape=(constant("gap_count", states - 1, int),))
        speeds = pm.Flat("slowest") + pt.concatenate([[0.0], pt.cumsum(_KNEE * pt.softplus(gaps))])
        prior = pm.logp(pm.Normal.dist(0, constant("speed_sd", priors[0].sd)), speeds)
        pm.Potential("speed_prior", prior.sum() - pt.softplus(-gaps).sum())
        return [speeds, others()]

    return Emissions(build, {"slowest": (), "gaps": (states - 1,), "others": means.shape})


def with_effects(
    plain: Emissions, owners: Integers, priors: MovementPriors, states: int
) -> Emissions:
    """Then a row for each effect on the means. `owners` numbers their SDs, with -1 for fixed ones.

    Given its SD, a random effect is normal, and the variance is inverse chi-squared with f degrees
    of freedom. Summed over that, m effects u have the log density
    -(m + f) log(f scale^2 + u'u) / 2.
    """
    freedom = _FREEDOM_TO_JUDGE if (owners < 0).any() else _FREEDOM_TO_DESCRIBE
    sharing = owners == np.arange(max(owners.max(), 0) + 1)[:, None]

    def build() -> list[pt.TensorVariable]:
        precisions = constant("fixed_precisions", (owners < 0) / priors.mean_effect_sd**2)
        count = constant("state_count", states, int)
        effects = pm.Flat("mean_effects", shape=(precisions.shape[0] * count,))
        squares, shared = effects.reshape((-1, count)) ** 2, constant("sharing", sharing)
        sums = constant("effect_floor", freedom * priors.mean_effect_scale**2) + pt.dot(
            shared, squares
        )
        random = (shared.sum(axis=1)[:, None] + constant("freedom", freedom)) * pt.log(sums)
        fixed = precisions[:, None] * squares
        pm.Potential("mean_effect_prior", -(random.sum() + fixed.sum()) / 2)
        return [*plain.build(), effects]

    return Emissions(build, plain.shapes | {"mean_effects": (len(owners) * states,)})


def in_order(table: Floats) -> Floats:
    """From a table of shape (rows, states), whose first row rises, to the sampler's coordinates."""
    gaps = np.log(np.expm1(np.maximum(np.diff(table[0]), 0.05) / _KNEE))
    return np.concatenate([table[0, :1], gaps, table[1:].ravel()])
