"""The likelihood of a hidden-state model, with the states summed out."""

from typing import Any

import numpy as np

from analysis.core.arrays import Floats, Integers
from analysis.hmm import emissions, recursions, varying
from analysis.hmm.setup import CLIMB, STEP, TURN, Setup, Streams
from analysis.hmm.varying import Varying
from analysis.inference.kernels import kernel

_NORMALS = CLIMB.start
_NOWHERE = np.empty((0, 0))


class Likelihood:
    """Parameters to the log-likelihood and its gradient, of all the steps or of some `streams`.

    Climbs start as the measured ones, taken as independent with an extra variance for the altitude
    error. That approximation serves only to find modes, and `set_true_climbs` ends it.
    """

    def __init__(self, setup: Setup, streams: Streams | None = None) -> None:
        streams = streams or setup.streams
        self.streams = streams._replace(normals=streams.normals.copy())
        # Numba tells the type of a plain tuple much faster.
        self.fields = tuple(self.streams)
        self._link, self._switching = setup.preset.link, setup.switching
        self._extra_variance = 2 * setup.altimetry.typical_error_m**2 if setup.altimetry else 0.0
        longest = np.diff(streams.bounds[streams.blocks]).max()
        self.scratch = np.empty(6 * self._switching.states * longest)

    def set_true_climbs(self, climbs: Floats) -> None:
        self.streams.normals[0], self._extra_variance = climbs, 0.0

    def _widened(self, table: Floats) -> Floats:
        if self._extra_variance:
            table = table.copy()
            table[CLIMB][1] = np.sqrt(table[CLIMB][1] ** 2 + self._extra_variance)
        return table

    def for_kernels(self, parameters: Floats) -> tuple[Floats, tuple[float, ...], Varying | None]:
        """The table, and the chain: its first probabilities if it is fixed, or else all of it."""
        table = self._widened(self._link(self._switching.table(parameters))[0])
        if self._switching.extra_count:
            return table, (0.0,), self._switching.chain(parameters)
        return table, tuple(table[-1].tolist()), None

    def __call__(self, parameters: Floats, totals: Floats = _NOWHERE) -> tuple[float, Floats]:
        """Each step's state probabilities are added to `totals`, if it is given."""
        switching = self._switching
        narrow, link_back = self._link(switching.table(parameters))
        table, data = self._widened(narrow), (self.fields, self.scratch, totals)
        if switching.extra_count:
            chain, chain_back = switching.differentiable(parameters)
            by_chain = Varying._make(map(np.zeros_like, chain))
            value, by_table = _evaluate(table, (0.0,), chain, by_chain, *data)
        else:
            value, by_table = _evaluate(table, tuple(table[-1].tolist()), None, None, *data)
        if self._extra_variance:
            by_table[CLIMB][1] *= narrow[CLIMB][1] / table[CLIMB][1]
        gradient = link_back(by_table).ravel()
        if switching.extra_count:
            chain_back(by_chain, gradient := np.append(gradient, np.zeros(switching.extra_count)))
        return value, gradient

    def probabilities(self, parameters: Floats) -> Floats:
        """Of each state at each step, with shape (states, steps)."""
        totals = np.zeros((self._switching.states, len(self.streams.profiles)))
        self(parameters, totals)
        return totals

    def _whole(self, parameters: Floats) -> tuple[Floats, Varying, Integers, Integers]:
        table, streams = self.for_kernels(parameters)[0], self.streams
        work = np.empty((6, self._switching.states, len(streams.profiles)))
        add_fixed_streams(work, table, streams, 0)
        finish_densities(work, table, streams, 0)
        return work[0], self._switching.chain(parameters), streams.profiles, streams.bounds

    def likeliest_path(self, parameters: Floats) -> Integers:
        return varying.viterbi(*self._whole(parameters))

    def forecasts(self, parameters: Floats) -> Floats:
        """As `probabilities`, but given only the steps before."""
        densities, *chain = self._whole(parameters)
        forecast = np.empty_like(densities)
        varying.forward(forecast, np.empty(densities.shape[1]), densities, *chain)  # type: ignore[arg-type]
        return forecast


# The layers of a block's work space: densities, filtered and smoothed probabilities, the terms
# saved for steps and for turns, and the scales. The block begins at the step `first`.
@kernel
def add_fixed_streams(work: Floats, table: Floats, streams: Streams, first: int) -> None:
    """Start the log densities with the streams that the altitude error does not touch."""
    own, row = slice(first, first + work.shape[2]), _NORMALS + 2 * len(streams.normals)
    work[0].fill(0.0)
    if len(streams.log_steps):
        emissions.add_weibull(
            work[0], work[3], streams.log_steps[0, own], streams.log_limit, table[STEP]
        )
    for at in range(1, len(streams.normals)):
        emissions.add_normal(work[0], streams.normals[at, own], table[_NORMALS + 2 * at :])
    for at in range(len(streams.features)):
        emissions.add_linear(work[0], streams.features[at, own], table[row + at])
    for state in range(len(streams.hints)):
        for step in range(work.shape[2]):
            work[0, state, step] += streams.hints[state, first + step]


@kernel
def finish_densities(work: Floats, table: Floats, streams: Streams, first: int) -> float:
    """Leaves densities up to a factor for each step, and returns the sum of the factors' logs."""
    own, turns = slice(first, first + work.shape[2]), streams.turns
    if len(streams.normals):
        emissions.add_normal(work[0], streams.normals[0, own], table[CLIMB])
    log_factors = recursions.rescale(work[0], work[5, 0])
    if len(turns):
        emissions.multiply_wrapped_cauchy(
            work[0], work[4], turns[0, own], turns[1, own], table[TURN]
        )
    return log_factors


@kernel
def _add_scores(
    gradient: Floats, work: Floats, table: Floats, streams: Streams, first: int
) -> None:
    own, smoothed, turns = slice(first, first + work.shape[2]), work[2], streams.turns
    if len(streams.log_steps):
        logs = streams.log_steps[0, own]
        emissions.score_weibull(
            gradient[STEP], smoothed, work[3], logs, streams.log_limit, table[STEP]
        )
    if len(turns):
        emissions.score_wrapped_cauchy(
            gradient[TURN], smoothed, work[4], turns[0, own], turns[1, own], table[TURN]
        )
    row = _NORMALS
    for at in range(len(streams.normals)):
        emissions.score_normal(gradient[row:], smoothed, streams.normals[at, own], table[row:])
        row += 2
    for at in range(len(streams.features)):
        emissions.score_linear(gradient[row + at], smoothed, streams.features[at, own])


@kernel
def open_block(
    streams: Streams, block: int, scratch: Floats, states: int
) -> tuple[int, Integers, Floats]:
    """Its first step, its segments' bounds from there, and its work space."""
    bounds = streams.bounds[streams.blocks[block] : streams.blocks[block + 1] + 1]
    count = bounds[-1] - bounds[0]
    return bounds[0], bounds - bounds[0], scratch[: 6 * states * count].reshape(6, states, count)


@kernel
def _evaluate(
    table: Floats,
    initial: tuple[float, ...],
    chain: Any,
    by_chain: Any,
    fields: Any,
    scratch: Floats,
    totals: Floats,
) -> tuple[float, Floats]:
    """Numba compiles a branch away where `chain` is None."""
    streams, states = Streams(*fields), table.shape[1]
    value, gradient, moves = 0.0, np.zeros(table.shape), slice(-1 - states, -1)
    for block in range(len(streams.blocks) - 1):
        first, bounds, work = open_block(streams, block, scratch, states)
        add_fixed_streams(work, table, streams, first)
        value += finish_densities(work, table, streams, first)
        if chain is None:
            fixed = (work[5, 0], work[0], table[moves], initial, bounds)
            value += recursions.forward(work[1], *fixed)
            recursions.backward(gradient[moves], gradient[-1], work[2], work[1], *fixed)
        else:
            changing = (work[5, 0], work[0], chain, streams.profiles[first:], bounds)
            own_value, joint = varying.forward(work[1], *changing)
            varying.backward(by_chain, work[2], joint, *changing)
            value += own_value
        _add_scores(gradient, work, table, streams, first)
        for state in range(len(totals)):
            total = totals[state, first:]
            for step in range(bounds[-1]):
                total[step] += work[2, state, step]
    return value, gradient
