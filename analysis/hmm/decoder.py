"""Drawing states, and true altitudes, given parameters; and what the draws say about each step."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from analysis.core.arrays import Floats, Integers
from analysis.hmm import recursions, varying
from analysis.hmm.altitudes import draw_altitudes
from analysis.hmm.likelihood import (
    Likelihood,
    add_fixed_streams,
    finish_densities,
    open_block,
)
from analysis.hmm.setup import CLIMB, Setup, Streams
from analysis.inference.kernels import kernel
from analysis.inference.thinning import Thinned

# States and altitudes hold each other in place, and drawing them costs less than the parameters.
_SWEEPS = 2
_KEPT_DRAWS, _KEPT_PARAMETERS = 60, 250
_SMOOTH_EVERY = 3
_SETTLING_DRAWS = 20


class Draw(NamedTuple):
    parameters: Floats
    path: Integers
    altitudes_m: np.typing.NDArray[np.float32] | None


@dataclass(frozen=True)
class Decoded:
    """
    Attributes
    ----------
    probabilities
        Of each state at each step, with shape (steps, states).
    altitudes_m
        At each step's start and end: the posterior mean, or what was measured if there is none.
    draws, paths
        A few hundred joint draws, and their states as one array of shape (draws, steps).
    parameters
        More draws of the parameters alone, one in each row.
    mean, viterbi
        The posterior mean of the parameters, and the likeliest path given it and the altitudes.
    """

    setup: Setup
    probabilities: Floats
    altitudes_m: Floats
    draws: list[Draw]
    paths: Integers
    parameters: Floats
    mean: Floats
    viterbi: Integers

    @property
    def states(self) -> tuple[str, ...]:
        return self.setup.preset.states


class Decoder:
    """Its `likelihood` is given the true altitudes as they were last drawn."""

    def __init__(self, setup: Setup, parameters: Floats, keep_altitudes: bool = False) -> None:
        self.setup, self.likelihood, self._keep_altitudes = setup, Likelihood(setup), keep_altitudes
        self._heights = setup.altimetry[:2] if setup.altimetry else (np.empty(0), np.empty(0))
        if setup.altimetry:
            # The first true climbs are the smoothed ones along the likeliest path.
            path, climbs = self.likelihood.likeliest_path(parameters), np.empty(len(setup.steps))
            unused, no_noise = np.zeros((2, len(self._heights[0])))
            climb = setup.switching.table(parameters)[CLIMB]
            draw_altitudes(
                unused, climbs, *self._heights, no_noise, path, climb, setup.streams.bounds
            )
            self.likelihood.set_true_climbs(climbs)
        self.forget()

    def forget(self) -> None:
        self.draws: Thinned[Draw] = Thinned(_KEPT_DRAWS)
        self.parameters: Thinned[Floats] = Thinned(_KEPT_PARAMETERS)
        self.probability_sum = np.zeros((self.setup.switching.states, len(self.setup.steps)))
        self.altitude_sum = np.zeros_like(self._heights[0])

    def draw(self, parameters: Floats, rng: np.random.Generator, keep: bool) -> None:
        likelihood, sweeps = self.likelihood, _SWEEPS if self.setup.altimetry else 1
        if keep:
            self.parameters.offer(parameters)
        if not self.setup.altimetry and not (keep and self.draws.wants_next):
            self.draws.seen += keep
            return
        path, altitudes = _sweep(
            *likelihood.for_kernels(parameters),
            likelihood.fields,
            likelihood.scratch,
            *self._heights,
            rng.random((sweeps, len(self.setup.steps))),
            rng.standard_normal((sweeps, len(self._heights[0]))),
        )
        if keep:
            if self.draws.seen % _SMOOTH_EVERY == 0 or not self.setup.altimetry:
                likelihood(parameters, self.probability_sum)
            self.altitude_sum += altitudes
            kept = altitudes.astype(np.float32) if self._keep_altitudes else None
            self.draws.offer(Draw(parameters, path, kept))


def gather(decoders: Sequence[Decoder]) -> Decoded:
    setup, draws = decoders[0].setup, [draw for each in decoders for draw in each.draws.kept]
    weights = np.sum([each.probability_sum for each in decoders], axis=0)
    mean, likelihood = np.mean([draw.parameters for draw in draws], axis=0), Likelihood(setup)
    if setup.altimetry:
        points = np.mean([each.altitude_sum / each.draws.seen for each in decoders], axis=0)
        altitudes = points[setup.altimetry.ends]
        likelihood.set_true_climbs(altitudes[:, 1] - altitudes[:, 0])
    else:
        altitudes = setup.steps[["altitude_start_m", "altitude_end_m"]].to_numpy()
    paths = np.array([draw.path for draw in draws])
    probabilities = (weights / weights.sum(axis=0)).T
    parameters = np.array([draw for each in decoders for draw in each.parameters.kept])
    viterbi = likelihood.likeliest_path(mean)
    return Decoded(setup, probabilities, altitudes, draws, paths, parameters, mean, viterbi)


def decode(
    setup: Setup, draws: Floats, rng: np.random.Generator, keep_altitudes: bool = False
) -> Decoded:
    """With draws of the parameters that were made elsewhere, one in each row."""
    decoder = Decoder(setup, draws.mean(axis=0), keep_altitudes)
    for at, parameters in enumerate([*draws[:_SETTLING_DRAWS], *draws]):
        decoder.draw(parameters, rng, keep=at >= min(_SETTLING_DRAWS, len(draws)))
    return gather([decoder])


@kernel
def _sweep(
    table: Floats,
    initial: tuple[float, ...],
    chain: Any,
    fields: Any,
    scratch: Floats,
    measured: Floats,
    variances: Floats,
    uniforms: Floats,
    normals: Floats,
) -> tuple[Integers, Floats]:
    """Draw states and then any altitudes, for each row of random numbers. Updates the climbs."""
    streams, states = Streams(*fields), table.shape[1]
    path, altitudes = np.empty(len(streams.profiles), np.int8), np.empty(len(measured))
    for block in range(len(streams.blocks) - 1):
        first, bounds, work = open_block(streams, block, scratch, states)
        own = slice(first, first + bounds[-1])
        add_fixed_streams(work, table, streams, first)
        densities, fixed = work[0].ravel(), work[0].ravel().copy()
        for sweep in range(len(uniforms)):
            for cell in range(len(fixed)):
                densities[cell] = fixed[cell]
            finish_densities(work, table, streams, first)
            if chain is None:
                transition = table[-1 - states : -1]
                recursions.forward(work[1], work[5, 0], work[0], transition, initial, bounds)
                recursions.draw_states(path[own], work[1], transition, bounds, uniforms[sweep, own])
            else:
                changing = (chain, streams.profiles[own], bounds)
                joint = varying.forward(work[1], work[5, 0], work[0], *changing)[1]
                varying.trace_back(path[own], joint, *changing, uniforms[sweep, own])
            if len(measured):
                points = slice(
                    own.start + streams.blocks[block], own.stop + streams.blocks[block + 1]
                )
                heights = (measured[points], variances[points], normals[sweep, points])
                draw_altitudes(
                    altitudes[points],
                    streams.normals[0, own],
                    *heights,
                    path[own],
                    table[CLIMB],
                    bounds,
                )
    return path, altitudes
