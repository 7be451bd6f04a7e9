"""The flight model's likelihood given the climbs, with the states summed out."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.arrays import Floats, Integers
from analysis.engine.kernels import kernel
from analysis.movement import emissions, recursions
from analysis.movement.parameters import (
    CLIMB,
    INITIAL,
    STATE_COUNT,
    STEP,
    TERRAIN,
    TRANSITION,
    TURN,
    as_table,
)

_SHORTEST_MEASURABLE_STEP_M = 1.0
# Segments are worked through in blocks of about this many steps, which stay in the cache.
_BLOCK_STEPS = 400
_NOWHERE = np.empty((0, 0))


class Streams(NamedTuple):
    """What was measured, but for the climbs. Block b holds segments `blocks[b]` up to the next."""

    cosines: Floats
    log_steps: Floats
    log_limit: float
    terrain: Floats
    bounds: Integers
    blocks: Integers


def segment_bounds(steps: pd.DataFrame) -> Integers:
    segment = steps["segment"].to_numpy()
    return np.flatnonzero(np.r_[True, segment[1:] != segment[:-1], True])


def _streams(steps: pd.DataFrame) -> Streams:
    lengths, bounds = steps["step_m"], segment_bounds(steps)
    # A zero shows that positions are rounded, so that tiny steps are only known to be tiny.
    limit = np.fmax(_SHORTEST_MEASURABLE_STEP_M, lengths[lengths > 0].min())
    short = (lengths < limit) & (lengths == 0).any()
    firsts = np.unique(bounds[:-1] // _BLOCK_STEPS, return_index=True)[1]
    return Streams(
        np.array(np.cos(steps["turn_rad"])),
        np.array(np.log(lengths.mask(short)).mask(short, -np.inf)),
        float(np.log(limit)),
        np.array(steps["terrain"], dtype=float),
        bounds,
        np.append(firsts, len(bounds) - 1),
    )


class FlightLikelihood:
    """Parameters (with the step scale as its log) to the log-likelihood and its gradient.

    `climbs` start as the measured ones, taken as independent with an extra variance for the
    altitude error. That approximation serves only to find modes, and `set_true_climbs` ends it.
    """

    def __init__(self, steps: pd.DataFrame, altitude_error_m: float) -> None:
        self.streams = streams = _streams(steps)
        self.climbs = np.array(steps["altitude_end_m"] - steps["altitude_start_m"], dtype=float)
        self._extra_variance = 2 * altitude_error_m**2
        self.scratch = np.empty(6 * STATE_COUNT * np.diff(streams.bounds[streams.blocks]).max())

    def set_true_climbs(self, climbs: Floats) -> None:
        self.climbs, self._extra_variance = climbs, 0.0

    def _widened(self, parameters: Floats) -> Floats:
        table = as_table(parameters).copy()
        table[1] = np.sqrt(table[1] ** 2 + self._extra_variance)
        return table

    def __call__(self, parameters: Floats, totals: Floats = _NOWHERE) -> tuple[float, Floats]:
        """Each step's state probabilities are added to `totals`, if it is given."""
        table = self._widened(parameters) if self._extra_variance else as_table(parameters)
        data = (self.climbs, *self.streams, self.scratch, totals)
        value, gradient = _evaluate(table, tuple(table[INITIAL].tolist()), *data)
        if self._extra_variance:
            gradient[1] *= as_table(parameters)[1] / table[1]
        return value, gradient.ravel()

    def probabilities(self, parameters: Floats) -> Floats:
        """Of each state at each step, with shape (states, steps)."""
        totals = np.zeros((STATE_COUNT, len(self.climbs)))
        self(parameters, totals)
        return totals

    def likeliest_path(self, parameters: Floats) -> Integers:
        table, streams = self._widened(parameters), self.streams
        work = np.empty((6, STATE_COUNT, len(self.climbs)))
        add_fixed_streams(work, table, streams.log_steps, streams.log_limit, streams.terrain)
        finish_densities(work, table, self.climbs, streams.cosines)
        return recursions.viterbi(work[0], table[TRANSITION], table[INITIAL], streams.bounds)


# The layers of a block's work space: densities, filtered and smoothed probabilities, the terms
# saved for steps and for turns, and the scales.
@kernel
def add_fixed_streams(
    work: Floats, table: Floats, log_steps: Floats, log_limit: float, terrain: Floats
) -> None:
    """Start the log densities with the streams that the altitude error does not touch."""
    work[0].fill(0.0)
    emissions.add_weibull(work[0], work[3], log_steps, log_limit, table[STEP])
    emissions.add_normal(work[0], terrain, table[TERRAIN])


@kernel
def finish_densities(work: Floats, table: Floats, climbs: Floats, cosines: Floats) -> float:
    """Leaves densities up to a factor for each step, and returns the sum of the factors' logs."""
    emissions.add_normal(work[0], climbs, table[CLIMB])
    log_factors = recursions.rescale(work[0], work[5, 0])
    emissions.multiply_wrapped_cauchy(work[0], work[4], cosines, table[TURN])
    return log_factors


@kernel
def _evaluate(
    table: Floats,
    initial: tuple[float, ...],
    climbs: Floats,
    cosines: Floats,
    log_steps: Floats,
    log_limit: float,
    terrain: Floats,
    bounds: Integers,
    blocks: Integers,
    scratch: Floats,
    totals: Floats,
) -> tuple[float, Floats]:
    states, value, gradient = len(initial), 0.0, np.zeros(table.shape)
    for block in range(len(blocks) - 1):
        first, end = bounds[blocks[block]], bounds[blocks[block + 1]]
        own, own_bounds = slice(first, end), bounds[blocks[block] : blocks[block + 1] + 1] - first
        work = scratch[: 6 * states * (end - first)].reshape(6, states, end - first)
        add_fixed_streams(work, table, log_steps[own], log_limit, terrain[own])
        value += finish_densities(work, table, climbs[own], cosines[own])

        chain, smoothed = (work[5, 0], work[0], table[TRANSITION], initial, own_bounds), work[2]
        value += recursions.forward(work[1], *chain)
        recursions.backward(gradient[TRANSITION], gradient[INITIAL], smoothed, work[1], *chain)
        emissions.score_normal(gradient[CLIMB], smoothed, climbs[own], table[CLIMB])
        emissions.score_normal(gradient[TERRAIN], smoothed, terrain[own], table[TERRAIN])
        emissions.score_wrapped_cauchy(gradient[TURN], smoothed, work[4], cosines[own], table[TURN])
        emissions.score_weibull(
            gradient[STEP], smoothed, work[3], log_steps[own], log_limit, table[STEP]
        )
        for state in range(len(totals)):
            total = totals[state, own]
            for step in range(end - first):
                total[step] += smoothed[state, step]
    return value, gradient
