"""From prepared steps and priors to the flight model's posterior."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from analysis.arrays import Floats, Integers
from analysis.engine.modes import covariance_root
from analysis.engine.sampling import CHAINS, sample
from analysis.movement.altitudes import Altimetry, altimetry
from analysis.movement.chain import Draw, FlightChain
from analysis.movement.likelihood import FlightLikelihood
from analysis.movement.model import compile_model
from analysis.movement.parameters import EMISSIONS
from analysis.movement.priors import FlightPriors
from analysis.movement.spec import STATES, STATES_WITHOUT_TERRAIN
from analysis.movement.starts import Peak, find_peaks
from analysis.posterior import Posterior
from analysis.progress import COMPILING, STARTING, Report
from analysis.spec import BaseSpec


@dataclass(frozen=True)
class FlightInference:
    """
    Attributes
    ----------
    probabilities
        Of each state at each step, with shape (steps, states).
    altitudes_m
        The posterior mean at each step's start and end, with shape (steps, 2).
    draws, paths
        A few hundred joint draws, and their states as one array of shape (draws, steps).
    viterbi
        The likeliest path, given the posterior means of the parameters and altitudes.
    """

    states: tuple[str, ...]
    posterior: Posterior
    probabilities: Floats
    altitudes_m: Floats
    altimetry: Altimetry
    draws: list[Draw]
    paths: Integers
    viterbi: Integers
    peaks: list[Peak]


def infer(
    steps: pd.DataFrame,
    priors: FlightPriors,
    spec: BaseSpec,
    report: Report,
    *,
    keep_altitudes: bool = False,
) -> FlightInference:
    """`steps` is as `make_steps` gives it."""
    rng = np.random.default_rng(spec.seed)
    has_terrain = bool(steps["terrain"].notna().any())
    states = STATES if has_terrain else STATES_WITHOUT_TERRAIN
    heights = altimetry(steps, priors.altitude_error_m, priors.use_tags_errors)

    report(COMPILING)
    likelihood = FlightLikelihood(steps, heights.typical_error_m)
    model = compile_model(priors, likelihood, has_terrain)
    likelihood(model.parameters(np.zeros(model.size)))  # Its kernels compile on the first call.
    report(STARTING)
    peaks = find_peaks(model, steps, heights.typical_error_m, rng)
    centre = peaks[0].mode.point
    whitening = (centre, covariance_root(model.log_density(likelihood), centre))

    chains = [FlightChain(model, steps, heights, whitening, keep_altitudes) for _ in range(CHAINS)]
    labels = _labels(states, has_terrain)
    posterior = sample(chains, labels, rng, spec.sampling_limit_s, report, near_normal=True)
    if not has_terrain:
        modelled = ~labels["parameter"].str.startswith("terrain").to_numpy()
        labels = labels[modelled].reset_index(drop=True)
        posterior = replace(posterior, labels=labels, draws=posterior.draws[..., modelled])

    draws = [draw for chain in chains for draw in chain.draws.kept]
    weights = np.sum([chain.probability_sum for chain in chains], axis=0)
    altitudes = np.mean([chain.altitude_sum / chain.draws.seen for chain in chains], axis=0)
    likelihood.set_true_climbs(np.diff(altitudes)[heights.ends[:, 0]])
    return FlightInference(
        states,
        posterior,
        probabilities=(weights / weights.sum(axis=0)).T,
        altitudes_m=altitudes[heights.ends],
        altimetry=heights,
        draws=draws,
        paths=np.array([draw.path for draw in draws]),
        viterbi=likelihood.likeliest_path(np.mean([draw.table for draw in draws], axis=0).ravel()),
        peaks=peaks,
    )


def _labels(states: tuple[str, ...], has_terrain: bool) -> pd.DataFrame:
    fixed = {("climb_m", states[3]), ("climb_m", states[4]), ("climb_sd_m", states[3])}
    rows = [
        (name, state, (name, state) not in fixed and (has_terrain or "terrain" not in name))
        for name in EMISSIONS
        for state in states
    ]
    rows += [("switch", f"{before}>{after}", True) for before in states for after in states]
    rows += [("first", state, True) for state in states]
    return pd.DataFrame(rows, columns=["parameter", "level", "free"])
