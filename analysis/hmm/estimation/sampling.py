"""Sampling a hidden-state model, exactly in any error of measurement.

Each round takes a Hamiltonian step on the parameters given the true values, with the states
summed out; then draws states given both; then true values given the states.
"""

import numpy as np
import pandas as pd

from analysis.core.arrays import Floats
from analysis.core.progress import Report
from analysis.hmm.decoder import Decoded, Decoder, gather
from analysis.hmm.estimation.modes import LaplaceApproximation
from analysis.inference.posterior import Posterior
from analysis.inference.sampling import CHAINS, sample

# With fewer steps in a state than this, a posterior may be far from normal.
_NEAR_NORMAL_FROM = 200


class _Chain:
    """A sampling `Target`."""

    def __init__(self, laplace: LaplaceApproximation, keep_true_values: bool) -> None:
        self.size, self._laplace = len(laplace.centre), laplace
        at_mode = laplace.parameters(np.zeros(self.size))
        self.decoder = Decoder(laplace.setup, at_mode, keep_true_values)
        self._usual = laplace.setup.switching.table(at_mode)
        self._log_density = laplace.log_density(self.decoder.likelihood)

    def forget(self) -> None:
        self.decoder.forget()

    def log_density(self, position: Floats) -> tuple[float, Floats]:
        return self._log_density(position)

    def gibbs_step(self, position: Floats, rng: np.random.Generator, keep: bool) -> Floats:
        parameters, setup = self._laplace.parameters(position), self._laplace.setup
        self.decoder.draw(parameters, rng, keep)
        emissions = setup.preset.report(setup.switching.table(parameters), self._usual)
        return np.concatenate([emissions, setup.switching.report(parameters)])


def infer(
    laplace: LaplaceApproximation,
    rng: np.random.Generator,
    limit_s: float,
    report: Report,
    *,
    keep_true_values: bool = False,
) -> tuple[Posterior, Decoded]:
    """The posterior, by chains that start from the Laplace fit, and the states that they decode."""
    setup, regression = laplace.setup, laplace.setup.switching.regression
    rows = setup.preset.labels() + [
        (*row, True) for row in setup.switching.labels(setup.preset.states)
    ]
    labels = pd.DataFrame(rows, columns=["parameter", "level", "free"])
    # A preset with a latent measure needs ties and bounds, which hold even rare states in place.
    ample = (
        bool(setup.latent) or laplace.modes[0].probabilities.sum(axis=1).min() > _NEAR_NORMAL_FROM
    )
    # Each SD's effects are whitened by themselves, so groupings that overlap still need NUTS.
    groupings = len(regression.formula.group_columns) if regression else 0
    chains = [_Chain(laplace, keep_true_values) for _ in range(CHAINS)]
    posterior = sample(
        chains,
        labels,
        rng,
        limit_s,
        report,
        near_normal=ample and groupings <= 1,
    )
    return posterior, gather([chain.decoder for chain in chains])
