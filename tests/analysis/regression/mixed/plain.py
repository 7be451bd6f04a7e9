"""A mixed model's priors as ordinary PyMC, and a test of the sampler's density against a twin."""

import numpy as np
import pymc as pm
import pytensor.tensor as pt

from analysis.regression.mixed.inference import MixedTarget, Reporting
from analysis.regression.mixed.laplace import Laplace
from analysis.regression.mixed.whitening import to_model
from tests.gradients import assert_gradient


def declare_latent(priors):
    """Adds the priors to the open model, centred. At most two effects may be correlated."""
    coefficients = pm.Flat("coefficients", shape=len(priors.means))
    standard = pt.dot(priors.root.toarray(), coefficients - priors.means)
    heavy = np.isin(np.arange(priors.root.shape[0]), priors.heavy_rows)
    normal, student = pm.Normal.dist(), pm.StudentT.dist(nu=3, mu=0, sigma=1)
    pm.Potential("levels", pt.where(heavy, pm.logp(student, standard), pm.logp(normal, standard)))

    log_sds = pm.Flat("log_sds", shape=len(priors.variances))
    for pool in priors.pools:
        centre, scale = log_sds[pool].mean(), priors.variances[pool[0]].scale
        law = pm.HalfStudentT.dist(nu=priors.degrees_of(pool), sigma=scale)
        pm.Potential(f"pool {pool[0]}", pm.logp(law, pt.exp(centre)) + centre)
        if len(pool) > 1:
            about = pm.Normal.dist(centre, priors.sd_spread)
            pm.Potential(f"within pool {pool[0]}", pm.logp(about, log_sds[pool]))

    sds, effects, eta = pt.exp(log_sds), [], priors.correlation_eta
    for at, variance in enumerate(priors.variances):
        mean, sd = 0, sds[at]
        if variance.first < at:
            assert variance.first == at - 1
            # In two dimensions, this is the LKJ distribution.
            correlation = 2 * pm.Beta(f"correlation {at}", eta, eta) - 1
            mean = correlation * sd / sds[at - 1] * effects[-1]
            sd = sd * pt.sqrt(1 - correlation**2)
        size = variance.span.stop - variance.span.start
        effects.append(pm.Normal(f"effects {at}", mean, sd, shape=size))
    first = len(priors.crude)
    return pt.concatenate([coefficients[:first], *effects, coefficients[first:]])


def values_at(point, priors):
    log_sds, logits = np.split(point[priors.size :], [len(priors.variances)])
    values = {"coefficients": point[priors.coefficients], "log_sds": log_sds}
    values |= {f"effects {at}": point[it.span] for at, it in enumerate(priors.variances)}
    for (later, _), logit in zip(priors.pairs, logits, strict=True):
        values[f"correlation {later}_logodds__"] = logit
    return values


def assert_same_posterior(twin, problem, priors, error=None):
    """Up to a constant, with the Jacobian of the sampler's coordinates taken by differences.

    For an approximate likelihood, `error` bounds its error in terms of the twin's values.
    """
    whitening, likelihood = Laplace(problem, priors).fit()
    target = MixedTarget(priors, whitening, likelihood, Reporting([], lambda latent: latent[:0], 1))
    # Uncompiled, PyTensor cannot add up this many terms itself.
    plain_terms = twin.compile_logp(sum=False, mode="FAST_COMPILE")

    def point_at(position):
        return to_model(whitening.fields(), position)[0]

    fast, plain, points = [], [], []
    for position in np.random.default_rng(0).normal(0, 1, (5, target.size)):
        nudges = 1e-5 * np.eye(target.size)
        slopes = [(point_at(position + it) - point_at(position - it)) / 2e-5 for it in nudges]
        points.append(values_at(point_at(position), priors))
        own = sum(term.sum() for term in plain_terms(points[-1]))
        plain.append(own + np.linalg.slogdet(slopes)[1])
        fast.append(target.log_density(position)[0])
    assert np.ptp(plain) > 1
    tolerance = 1e-4
    if error is not None:
        error_at = twin.compile_fn(
            error, inputs=twin.value_vars, mode="FAST_COMPILE", on_unused_input="ignore"
        )
        errors = np.array([error_at(point) for point in points])
        tolerance = errors[:-1] + errors[1:]
    assert np.isfinite([*fast, *plain]).all()
    np.testing.assert_array_less(np.abs(np.diff(fast) - np.diff(plain)), tolerance)
    assert_gradient(target.log_density, position)
