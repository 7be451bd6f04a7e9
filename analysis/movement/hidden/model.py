"""A hidden-state model in PyMC: a preset's emissions, and the priors of the chain."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pymc as pm
import pytensor.tensor as pt

from analysis.arrays import Floats
from analysis.engine.backend import CompiledModel, constant, new_model, observe
from analysis.movement.hidden.setup import Setup

# The root of the odds below which they are sampled on a log scale.
_KNEE = 0.03
Shapes = dict[str, tuple[int, ...]]


class Emissions(NamedTuple):
    """`build` gives the rows of the table, from variables of these unconstrained `shapes`."""

    build: Callable[[], list[Any]]
    shapes: Shapes


class Evidence(NamedTuple):
    """The log-likelihood's curvature and slope in each random effect, near zero."""

    information: Floats
    pull: Floats


def compile_model(setup: Setup, evidence: Evidence | None = None) -> CompiledModel:
    """A model with extras needs the `evidence`."""
    emissions, states = setup.preset.emissions(), setup.switching.states
    shapes = emissions.shapes | {"transition": (states * (states - 1),), "initial": (states - 1,)}
    with new_model() as model:
        ones = constant("ones", np.ones(states))
        rows = [*emissions.build(), _switches(states, ones), pm.Dirichlet("initial", ones)]
        if evidence:
            extras = _extras(setup, evidence)
            rows, shapes = rows + extras.build(), shapes | extras.shapes
        observe(pt.concatenate(rows))
    return CompiledModel(model, shapes)


def draw_start(setup: Setup, rng: np.random.Generator) -> Floats:
    """A random unconstrained point with no extras, in which states persist."""
    states, rare = setup.switching.states, np.log(np.expm1(np.sqrt(0.05) / _KNEE))
    chain = [np.full(states * (states - 1), rare), np.zeros(states - 1)]
    return np.concatenate([setup.preset.draw_start(setup.steps, rng), *chain])


def _switches(states: int, ones: Any) -> Any:
    """Each row is Dirichlet(1, ..., 1), sampled as the odds of each switch against staying.

    On a log scale, a rare switch has a long tail below and a wall above, which forces short steps
    on the sampler. The square root, for all but the smallest odds, is close to normal instead.
    """
    count = ones.shape[0]
    free = pm.Flat("transition", shape=(count * (count - 1),))
    roots = _KNEE * pt.softplus(free)
    odds = (roots**2).reshape((count, count - 1))
    totals = 1 + odds.sum(axis=1, keepdims=True)
    log_slopes = pt.log(roots) - pt.softplus(-free)
    pm.Potential("transition_prior", log_slopes.sum() - count * pt.log(totals).sum())
    cells = pt.concatenate([(odds / totals).ravel(), 1 / totals.ravel()])
    stays = np.eye(states, dtype=bool).ravel()
    return cells[constant("places", np.argsort(np.argsort(stays, kind="stable")), int)]


def _extras(setup: Setup, evidence: Evidence) -> Emissions:
    """Random effects are sampled about their approximate posterior given their SD.

    Those with much data thus come out centred, and those with little non-centred. The map is one
    to one, so that the approximation affects speed only.
    """
    priors, drivers = setup.preset.priors, setup.switching.drivers
    switches, variances = setup.switching.switches.sum(), drivers.variances if drivers else []
    sds = np.r_[
        np.full(len(setup.switching.ages), priors.log_dwell_size_sd),
        np.full(len(drivers.names if drivers else []) * switches, priors.switch_effect_sd),
    ]
    scales = np.repeat([priors.switch_sd_scale * each.scale for each in variances], switches)
    widths = np.array([each.span.stop - each.span.start for each in variances], int)
    owners = np.repeat(np.arange(len(scales)).reshape(-1, switches), widths, axis=0).ravel()

    def build() -> list[Any]:
        fixed = pm.Normal("fixed", 0, constant("fixed_sds", sds))
        sd = pm.HalfNormal("sd", constant("sd_scales", scales))
        own_sd = sd[constant("owners", owners, int)]
        information = constant("information", evidence.information)
        variance = 1 / (information + own_sd**-2)
        standard = pm.Flat("standard", shape=(information.shape[0],))
        effects = constant("pull", evidence.pull) * variance + standard * pt.sqrt(variance)
        pm.Potential(
            "effect_prior",
            (pm.logp(pm.Normal.dist(0, own_sd), effects) + pt.log(variance) / 2).sum(),
        )
        return [fixed, effects, sd]

    return Emissions(build, {"fixed": sds.shape, "standard": owners.shape, "sd": scales.shape})
