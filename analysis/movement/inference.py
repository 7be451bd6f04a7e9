"""From prepared steps and priors to the flight model's posterior."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from analysis.arrays import Floats, Integers
from analysis.engine.modes import covariance_root
from analysis.engine.sampling import CHAINS, sample
from analysis.movement.chain import FlightChain
from analysis.movement.likelihood import EMISSIONS, FlightLikelihood
from analysis.movement.model import compile_model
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
    counts
        Steps in each state, with shape (draws, cells, states).
    """

    states: tuple[str, ...]
    posterior: Posterior
    probabilities: Floats
    altitudes_m: Floats
    counts: Integers
    peaks: list[Peak]


def infer(
    steps: pd.DataFrame, cells: Integers, priors: FlightPriors, spec: BaseSpec, report: Report
) -> FlightInference:
    """`steps` is as `make_steps` gives it; `cells` numbers the groups to count states in."""
    rng = np.random.default_rng(spec.seed)
    has_terrain = bool(steps["terrain"].notna().any())
    states = STATES if has_terrain else STATES_WITHOUT_TERRAIN
    error_m = priors.altitude_error_m

    report(COMPILING)
    likelihood = FlightLikelihood(steps, error_m)
    model = compile_model(priors, likelihood, has_terrain)
    report(STARTING)
    peaks = find_peaks(model, steps, error_m, rng)
    centre = peaks[0].mode.point
    root = covariance_root(model.log_density(likelihood), centre)

    chains = [FlightChain(model, steps, cells, error_m, centre, root) for _ in range(CHAINS)]
    posterior = sample(chains, _labels(states, has_terrain), rng, spec.sampling_limit_s, report)
    if not has_terrain:
        modelled = ~posterior.labels["parameter"].str.startswith("terrain").to_numpy()
        labels = posterior.labels[modelled].reset_index(drop=True)
        posterior = replace(posterior, labels=labels, draws=posterior.draws[..., modelled])

    counts = np.concatenate([chain.counts for chain in chains])
    altitudes = np.sum([chain.altitude_sum for chain in chains], axis=0) / len(counts)
    probabilities = np.sum([chain.probability_sum for chain in chains], axis=0) / len(counts)
    ends = chains[0].start_points[:, None] + [0, 1]
    return FlightInference(states, posterior, probabilities.T, altitudes[ends], counts, peaks)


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
