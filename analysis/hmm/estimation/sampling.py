"""Sampling a hidden-state model, exactly in any error of measurement.

Each round takes a Hamiltonian step on the parameters given the true values, with the states
summed out; then draws states given both; then true values given the states.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from analysis.core.arrays import Floats
from analysis.core.progress import Report
from analysis.hmm.decoder import Decoded, Decoder, decode, gather, pool
from analysis.hmm.estimation.modes import LaplaceApproximation
from analysis.hmm.estimation.versions import Version
from analysis.inference.posterior import Posterior
from analysis.inference.sampling import CHAINS, FIRST_DRAWS, sample

_DRAWS_OF_A_VERSION = 12


class _Chain:
    """A sampling `Target`."""

    def __init__(self, laplace: LaplaceApproximation, keeps_positions: bool) -> None:
        self.size, self._laplace = len(laplace.centre), laplace
        self._keeps_positions = keeps_positions
        at_mode = laplace.parameters(np.zeros(self.size))
        self.decoder = Decoder(laplace.setup, at_mode, CHAINS, FIRST_DRAWS)
        self._usual = laplace.setup.switching.table(at_mode)
        self._log_density = laplace.log_density(self.decoder.likelihood)

    def forget(self) -> None:
        self.decoder.forget()
        self.positions: list[Floats] = []

    def log_density(self, position: Floats) -> tuple[float, Floats]:
        return self._log_density(position)

    def gibbs_step(self, position: Floats, rng: np.random.Generator, keep: bool) -> Floats:
        parameters = self._laplace.parameters(position)
        self.decoder.draw(parameters, rng, keep)
        if keep and self._keeps_positions:
            self.positions.append(position)
        return self.report(parameters)

    def report(self, parameters: Floats) -> Floats:
        setup = self._laplace.setup
        emissions = setup.preset.report(setup.switching.table(parameters), self._usual)
        return np.concatenate([emissions, setup.switching.report(parameters)])


def infer(
    laplace: LaplaceApproximation,
    rng: np.random.Generator,
    limit_s: float,
    report: Report,
    *,
    versions: Sequence[Version] = (),
) -> tuple[Posterior, Decoded]:
    """The posterior, by chains that start from the Laplace fit, and the states that they decode.

    Both are pooled over any `versions`, of which the first is the Laplace fit's own.
    """
    setup = laplace.setup
    rows = setup.preset.labels() + [
        (*row, True) for row in setup.switching.labels(setup.preset.states)
    ]
    labels = pd.DataFrame(rows, columns=["parameter", "level", "free"])
    chains = [_Chain(laplace, bool(versions)) for _ in range(CHAINS)]
    posterior = sample(chains, labels, rng, limit_s, report, alternates=bool(setup.latent))
    decoded = gather([chain.decoder for chain in chains])
    if not versions:
        return posterior, decoded

    positions = np.array([chain.positions for chain in chains])
    owners = np.arange(positions[..., 0].size) % len(versions)
    moved = positions.reshape(len(owners), -1) + np.array([it.offset for it in versions])[owners]
    parameters = np.array([laplace.parameters(it) for it in moved])
    others = [
        decode(version.setup, _evenly(parameters[owners == number]), rng)
        for number, version in enumerate(versions[1:], 1)
    ]
    draws = np.reshape([chains[0].report(it) for it in parameters], posterior.draws.shape)
    return replace(posterior, draws=draws), pool([decoded, *others])


def _evenly(draws: Floats) -> Floats:
    return draws.take(np.linspace(0, len(draws) - 1, _DRAWS_OF_A_VERSION).astype(int), axis=0)
