"""A hidden-state model in PyMC: a preset's emissions, and the priors of the chain."""

from typing import NamedTuple

import numpy as np
import pymc as pm
import pytensor.tensor as pt

from analysis.core.arrays import Floats
from analysis.hmm.estimation.evidence import Evidence
from analysis.hmm.setup import Setup, Shapes
from analysis.inference.backend import CompiledModel, constant, new_model, observe

# The root of the odds below which they are sampled on a log scale.
_KNEE = 0.03


def compile_model(setup: Setup, evidence: Evidence | None = None) -> CompiledModel:
    """A model with random effects needs the `evidence`."""
    emissions, states = setup.preset.emissions(), setup.switching.states
    shapes = emissions.shapes | {"transition": (states * (states - 1),), "initial": (states - 1,)}
    with new_model() as model:
        ones, rows = constant("ones", np.ones(states)), emissions.build()
        extras = _extras(setup, evidence)
        switches = _switches(states, ones, extras.shift)
        observe(pt.concatenate([*rows, switches, pm.Dirichlet("initial", ones), *extras.rows]))
    return CompiledModel(model, shapes | extras.shapes)


def draw_start(setup: Setup, rng: np.random.Generator) -> Floats:
    """A random unconstrained point with no extras, in which states persist."""
    return np.append(setup.preset.draw_start(setup.steps, rng), chain_start(setup.switching.states))


def chain_start(states: int, transition: Floats | None = None) -> Floats:
    """The last coordinates of such a point or, given one, of that matrix of transitions."""
    odds = np.full(states * (states - 1), 0.05)
    if transition is not None:
        odds = (transition / transition.diagonal()[:, None])[~np.eye(states, dtype=bool)]
    roots = np.sqrt(odds.clip(1e-6, 100))
    return np.append(np.log(np.expm1(roots / _KNEE)), np.zeros(states - 1))


def _switches(
    states: int, ones: pt.TensorVariable, shift: pt.TensorVariable | None
) -> pt.TensorVariable:
    """Each row is Dirichlet(1, ..., 1), sampled as the odds of each switch against staying.

    On a log scale, a rare switch has a long tail below and a wall above, which forces short steps
    on the sampler. The square root, for all but the smallest odds, is close to normal instead.
    """
    count = ones.shape[0]
    free = pm.Flat("transition", shape=(count * (count - 1),))
    roots = _KNEE * pt.softplus(free)
    odds, log_slopes = roots**2, pt.log(roots) - pt.softplus(-free)
    if shift is not None:
        odds, log_slopes = odds * pt.exp(shift), log_slopes + shift
    odds = odds.reshape((count, count - 1))
    totals = 1 + odds.sum(axis=1, keepdims=True)
    pm.Potential("transition_prior", log_slopes.sum() - count * pt.log(totals).sum())
    cells = pt.concatenate([(odds / totals).ravel(), 1 / totals.ravel()])
    stays = np.eye(states, dtype=bool).ravel()
    return cells[constant("places", np.argsort(np.argsort(stays, kind="stable")), int)]


class _Extras(NamedTuple):
    """`shift` is added to the log odds of each switch."""

    rows: list[pt.TensorVariable]
    shapes: Shapes
    shift: pt.TensorVariable | None = None


def _extras(setup: Setup, evidence: Evidence | None) -> _Extras:
    """Random effects are sampled about their approximate posterior given their SD.

    Those with much data thus come out centred, and those with little non-centred. The map is one
    to one, so that the approximation affects speed only.
    """
    priors, regression = setup.preset.priors, setup.switching.regression
    switches, ages = setup.switching.switches.sum(), len(setup.switching.ages)
    fixed_count = len(regression.names) if regression else 0
    if not setup.switching.extra_count:
        return _Extras([], {})
    sds = np.r_[
        np.full(ages, priors.log_dwell_size_sd),
        np.full(fixed_count * switches, priors.switch_effect_sd),
    ]
    fixed_sds = constant("fixed_sds", sds)
    if not regression or not evidence:
        return _Extras([pm.Normal("fixed", 0, fixed_sds)], {"fixed": sds.shape})

    scales = np.repeat([priors.switch_sd_scale * it.scale for it in regression.variances], switches)
    widths = [each.span.stop - each.span.start for each in regression.variances]
    owners = np.repeat(np.arange(len(scales)).reshape(-1, switches), widths, axis=0).ravel()
    sd = pm.HalfNormal("sd", constant("sd_scales", scales))
    own_sd = sd[constant("owners", owners, int)]
    information = constant("information", evidence.information.ravel())
    variance = 1 / (information + own_sd**-2)
    standard = pm.Flat("standard", shape=(information.shape[0],))
    rotated = constant("pull", evidence.pull.ravel()) * variance + standard * pt.sqrt(variance)
    pm.Potential(
        "effect_prior", (pm.logp(pm.Normal.dist(0, own_sd), rotated) + pt.log(variance) / 2).sum()
    )

    basis = constant("basis", evidence.basis)
    moves = pt.dot(basis, rotated.reshape((basis.shape[1], -1)))
    end = constant("fixed_end", 1 + fixed_count, int)
    offsets = pt.concatenate([constant("no_offsets", np.zeros(ages)), moves[1:end].ravel()])
    fixed = pm.Flat("fixed", shape=(fixed_sds.shape[0],)) + offsets
    pm.Potential("fixed_prior", pm.logp(pm.Normal.dist(0, fixed_sds), fixed).sum())
    shapes = {"fixed": sds.shape, "standard": owners.shape, "sd": scales.shape}
    return _Extras([fixed, moves[end:].ravel(), sd], shapes, moves[0])
