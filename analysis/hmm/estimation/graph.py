"""The priors of the chain of states, in PyMC."""

from types import SimpleNamespace

import pymc as pm
import pytensor.tensor as pt


def plain(given: SimpleNamespace) -> list[pt.TensorVariable]:
    """The matrix of transitions, and the first step's probabilities."""
    return [_switches(given, pt.zeros(())), _initial(given)]


def fixed_effects(given: SimpleNamespace) -> list[pt.TensorVariable]:
    return [pm.Normal("fixed", 0, given.fixed_sds)]


def with_random_effects(given: SimpleNamespace) -> list[pt.TensorVariable]:
    """The same two, then the fixed effects, the random ones and their SDs.

    Random effects are sampled about their approximate posterior given their SD. Those with much
    data thus come out centred, and those with little non-centred. The map is one to one, so that
    the approximation affects speed only.
    """
    sd = pm.HalfNormal("sd", given.sd_scales)
    own_sd = sd[given.owners]
    variance = 1 / (given.information + own_sd**-2)
    standard = pm.Flat("standard", shape=(given.information.shape[0],))
    rotated = given.pull * variance + standard * pt.sqrt(variance)
    pm.Potential(
        "effect_prior", (pm.logp(pm.Normal.dist(0, own_sd), rotated) + pt.log(variance) / 2).sum()
    )

    moves = pt.dot(given.basis, rotated.reshape((given.basis.shape[1], -1)))
    offsets = pt.concatenate([given.no_offsets, moves[1 : given.fixed_end].ravel()])
    fixed = pm.Flat("fixed", shape=(given.fixed_sds.shape[0],)) + offsets
    pm.Potential("fixed_prior", pm.logp(pm.Normal.dist(0, given.fixed_sds), fixed).sum())
    chain = [_switches(given, moves[0]), _initial(given)]
    return [*chain, fixed, moves[given.fixed_end :].ravel(), sd]


def _initial(given: SimpleNamespace) -> pt.TensorVariable:
    """Dirichlet(1, ..., 1), by breaking a stick at the quantiles of standard normals.

    Few tracks say little about it, so this leaves its posterior close to normal too.
    """
    scores = pm.Normal("initial", shape=(given.later.shape[0],))
    log_kept = pt.log(pt.erfc(scores / 2**0.5) / 2) / given.later
    left = pt.exp(pt.cumsum(pt.concatenate([pt.zeros(1), log_kept])))
    return left * pt.concatenate([-pt.expm1(log_kept), pt.ones(1)])


def _switches(given: SimpleNamespace, shift: pt.TensorVariable) -> pt.TensorVariable:
    """Each row is Dirichlet(1, ..., 1), sampled as the odds of each switch against staying.

    On a log scale, a rare switch has a long tail below and a wall above, which forces short steps
    on the sampler. The square root, for all but the smallest odds, is close to normal instead.
    `shift` is added to the log odds.
    """
    count = given.later.shape[0] + 1
    free = pm.Flat("transition", shape=(count * (count - 1),))
    roots = given.knee * pt.softplus(free)
    odds = (roots**2 * pt.exp(shift)).reshape((count, count - 1))
    log_slopes = pt.log(roots) - pt.softplus(-free) + shift
    totals = 1 + odds.sum(axis=1, keepdims=True)
    pm.Potential("transition_prior", log_slopes.sum() - count * pt.log(totals).sum())
    return pt.concatenate([(odds / totals).ravel(), 1 / totals.ravel()])[given.places]
