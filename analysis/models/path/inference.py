"""Sampling the walk's posterior, exactly in the errors' heavy tails.

Each round takes a Hamiltonian step on the parameters and the activities given the fixes' weights,
with the path summed out; then draws a path, and new weights given that.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.core.arrays import Flags, Floats
from analysis.core.progress import COMPILING, STARTING, Report
from analysis.inference.compiled import CompiledModel
from analysis.inference.posterior import Posterior
from analysis.inference.sampling import CHAINS, sample
from analysis.inference.thinning import Thinned
from analysis.models.path.likelihood import Likelihood
from analysis.models.path.model import compile_model, labels
from analysis.models.path.starting import Whitening, find_start
from analysis.models.path.walks import Walks

_KEPT_DRAWS = 50


class Draw(NamedTuple):
    """The model's vector, and the fixes' weights."""

    vector: NDArray[np.float32]
    weights: NDArray[np.float32]


class Inferred(NamedTuple):
    """`weights` has each fix's posterior mean. The `wild` ones were set aside."""

    walks: Walks
    posterior: Posterior
    draws: list[Draw]
    weights: Floats
    wild: Flags

    def likelihoods(self, most: int | None = None) -> Iterator[tuple[Likelihood, Floats]]:
        """For draws from evenly along all: one likelihood with each's weights, and its vector."""
        likelihood, count = Likelihood(self.walks, self.wild), len(self.draws)
        for at in np.linspace(0, count - 1, min(most or count, count)).astype(int):
            likelihood.weights = self.draws[at].weights.astype(float)
            yield likelihood, self.draws[at].vector.astype(float)


class _Chain:
    """A sampling `Target`."""

    def __init__(
        self, model: CompiledModel, start: Likelihood, whitening: Whitening, reported: int
    ) -> None:
        self.size, self._reported = model.size, reported
        self._model, self._whitening = model, whitening
        self._likelihood = Likelihood(start.walks, start.wild)
        self._likelihood.weights = start.weights.copy()
        self._log_density = whitening.of(model.log_density(self._likelihood))

    def forget(self) -> None:
        self.draws: Thinned[Draw] = Thinned(_KEPT_DRAWS)
        self.weight_sum = np.zeros_like(self._likelihood.weights)

    def log_density(self, position: Floats) -> tuple[float, Floats]:
        return self._log_density(position)

    def gibbs_step(self, position: Floats, rng: np.random.Generator, keep: bool) -> Floats:
        vector = self._model.parameters(self._whitening.point(position))
        self._likelihood.draw_weights(vector, rng)
        if keep:
            weights = self._likelihood.weights
            self.weight_sum += weights
            self.draws.offer(Draw(vector.astype(np.float32), weights.astype(np.float32)))
        return np.exp(vector[-self._reported :])


def infer(walks: Walks, rng: np.random.Generator, limit_s: float, report: Report) -> Inferred:
    report(COMPILING)
    model, likelihood = compile_model(walks), Likelihood(walks, np.zeros(len(walks.seconds), bool))
    likelihood(model.parameters(np.zeros(model.size)))
    report(STARTING)
    whitening, names = find_start(model, likelihood, rng), labels(walks)
    chains = [_Chain(model, likelihood, whitening, len(names)) for _ in range(CHAINS)]
    posterior = sample(chains, names, rng, limit_s, report, alternates=True)
    weights = np.mean([it.weight_sum / it.draws.seen for it in chains], axis=0)
    draws = [draw for it in chains for draw in it.draws.kept]
    return Inferred(walks, posterior, draws, weights * ~likelihood.wild, likelihood.wild)
