"""A hidden-state model's priors: a preset's emissions, and those of the chain."""

import numpy as np

from analysis.core.arrays import Floats
from analysis.hmm.estimation.evidence import Evidence
from analysis.hmm.setup import Setup
from analysis.inference.compiled import CompiledModel
from analysis.inference.parts import Part

_GRAPH = "analysis.hmm.estimation.graph"
# The root of the odds below which they are sampled on a log scale.
_KNEE = 0.03


def compile_model(setup: Setup, evidence: Evidence | None = None) -> CompiledModel:
    """A model with random effects needs the `evidence`."""
    return CompiledModel([*setup.preset.emissions(), *_chain(setup, evidence)])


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


def _chain(setup: Setup, evidence: Evidence | None) -> list[Part]:
    switching, priors = setup.switching, setup.preset.priors
    states, regression, ages = switching.states, switching.regression, len(switching.ages)
    switches, stays = states * (states - 1), np.eye(states, dtype=bool).ravel()
    plain = Part(
        f"{_GRAPH}:plain",
        {
            "later": np.arange(states - 1.0, 0, -1),
            "knee": _KNEE,
            "places": np.argsort(np.argsort(stays, kind="stable")),
        },
        {"transition": (switches,), "initial": (states - 1,)},
    )
    if not switching.extra_count:
        return [plain]
    fixed_count = len(regression.names) if regression else 0
    sds = np.r_[
        np.full(ages, priors.log_dwell_size_sd, float),
        np.full(fixed_count * switches, priors.switch_effect_sd, float),
    ]
    if not regression or not evidence:
        return [plain, Part(f"{_GRAPH}:fixed_effects", {"fixed_sds": sds}, {"fixed": sds.shape})]

    scales = np.repeat([priors.switch_sd_scale * it.scale for it in regression.variances], switches)
    widths = [each.span.stop - each.span.start for each in regression.variances]
    owners = np.repeat(np.arange(len(scales)).reshape(-1, switches), widths, axis=0).ravel()
    constants = {
        "fixed_sds": sds,
        "sd_scales": scales.astype(float),
        "owners": owners,
        "information": evidence.information.ravel(),
        "pull": evidence.pull.ravel(),
        "basis": evidence.basis,
        "fixed_end": 1 + fixed_count,
        "no_offsets": np.zeros(ages),
    }
    shapes = {"fixed": sds.shape, "standard": owners.shape, "sd": scales.shape}
    graph = f"{_GRAPH}:with_random_effects"
    return [Part(graph, {**plain.constants, **constants}, plain.shapes | shapes)]
