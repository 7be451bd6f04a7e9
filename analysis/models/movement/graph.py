"""The priors of the movement model's emissions, in PyMC."""

from types import SimpleNamespace

import pymc as pm
import pytensor.tensor as pt


def rising_speeds(given: SimpleNamespace) -> list[pt.TensorVariable]:
    gaps = pm.Flat("gaps", shape=(given.gap_count,))
    rises = pt.cumsum(given.knee * pt.softplus(gaps))
    speeds = pm.Flat("slowest") + pt.concatenate([[0.0], rises])
    prior = pm.logp(pm.Normal.dist(0, given.speed_sd), speeds)
    pm.Potential("speed_prior", prior.sum() - pt.softplus(-gaps).sum())
    return [speeds]


def normals(given: SimpleNamespace) -> list[pt.TensorVariable]:
    return [pm.Normal("others", given.means, given.sds)]


def mean_effects(given: SimpleNamespace) -> list[pt.TensorVariable]:
    """Given its SD, a random effect is normal, and the variance is inverse chi-squared.

    Summed over that, with f degrees of freedom, m effects u have the log density
    -(m + f) log(f scale^2 + u'u) / 2.
    """
    effects = pm.Flat("mean_effects", shape=(given.fixed_precisions.shape[0] * given.states,))
    squares = effects.reshape((-1, given.states)) ** 2
    sums = given.floor + pt.dot(given.sharing, squares)
    random = (given.sharing.sum(axis=1)[:, None] + given.freedom) * pt.log(sums)
    fixed = given.fixed_precisions[:, None] * squares
    pm.Potential("mean_effect_prior", -(random.sum() + fixed.sum()) / 2)
    return [effects]
