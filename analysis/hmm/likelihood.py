"""The likelihood of a hidden-state model, with the states summed out."""

import functools
from collections.abc import Callable

import numpy as np

from analysis.core.arrays import Floats, Integers
from analysis.hmm.chain import recursions, varying
from analysis.hmm.chain.varying import Varying
from analysis.hmm.emissions import Densities, densities_for, new_scratch, open_block
from analysis.hmm.setup import Setup
from analysis.hmm.streams import Fields, Streams
from analysis.hmm.terms import Link
from analysis.inference.kernels import kernel

_NOWHERE = np.empty((0, 0))


class Likelihood:
    """Parameters to the log-likelihood and its gradient, of all the steps or of some `streams`.

    Any latent changes start as the measured ones, taken as independent. That approximation serves
    only to find modes, and `set_true_changes` ends it.
    """

    def __init__(self, setup: Setup, streams: Streams | None = None) -> None:
        streams = streams or setup.streams
        self.streams = streams._replace(latent=streams.latent.copy())
        self.fields: Fields = self.streams[:]
        self.densities = densities_for(setup.kernels)
        self.scratch = new_scratch(streams, setup.switching.states)
        self._link, self._switching = setup.preset.link, setup.switching
        self._approximated = setup.latent
        self._evaluate = _evaluator(self.densities)

    def set_true_changes(self, changes: Floats) -> None:
        self.streams.latent[0], self._approximated = changes + self.streams.latent[1], None

    def _kernels_table(self, parameters: Floats) -> Link:
        table, link_back = self._link(self._switching.table(parameters))
        if self._approximated is None:
            return table, link_back
        table, approximation_back = self._approximated.approximate(table)
        return table, lambda gradient: link_back(approximation_back(gradient))

    def for_kernels(self, parameters: Floats) -> tuple[Floats, tuple[float, ...], Varying | None]:
        """The table, and the chain: its first probabilities if it is fixed, or else all of it."""
        table = self._kernels_table(parameters)[0]
        if self._switching.extra_count:
            return table, (0.0,), self._switching.chain(parameters)
        return table, tuple(table[-1].tolist()), None

    def __call__(self, parameters: Floats, totals: Floats = _NOWHERE) -> tuple[float, Floats]:
        """The state probabilities are added to any `totals`, of shape (states, steps)."""
        switching, data = self._switching, (self.fields, self.scratch, totals)
        table, table_back = self._kernels_table(parameters)
        if not switching.extra_count:
            value, by_table = self._evaluate(table, tuple(table[-1].tolist()), None, None, *data)
            return value, table_back(by_table).ravel()
        chain, chain_back = switching.differentiable(parameters)
        by_chain = Varying._make(map(np.zeros_like, chain))
        value, by_table = self._evaluate(table, (0.0,), chain, by_chain, *data)
        gradient = np.append(table_back(by_table), np.zeros(switching.extra_count))
        chain_back(by_chain, gradient)
        return value, gradient

    def probabilities(self, parameters: Floats) -> Floats:
        """Of each state at each step, with shape (states, steps)."""
        totals = np.zeros((self._switching.states, len(self.streams.profiles)))
        self(parameters, totals)
        return totals

    def _whole(self, parameters: Floats) -> tuple[Floats, Varying, Integers, Integers]:
        """The densities of all steps as one block, and what else the recursions take."""
        table, states = self._kernels_table(parameters)[0], self._switching.states
        streams = self.streams._replace(blocks=self.streams.blocks[[0, -1]])
        block = open_block(streams, 0, new_scratch(streams, states), states)
        self.densities.start(block, table, streams)
        self.densities.finish(block, table, streams)
        return block.densities, self._switching.chain(parameters), streams.profiles, streams.bounds

    def likeliest_path(self, parameters: Floats) -> Integers:
        """By the Viterbi algorithm, with shape (steps,)."""
        return varying.viterbi(*self._whole(parameters))

    def forecasts(self, parameters: Floats) -> Floats:
        """As `probabilities`, but given only the steps before."""
        densities, chain, profiles, bounds = self._whole(parameters)
        forecast = np.empty_like(densities)
        varying.forward(forecast, np.empty(len(profiles)), densities, chain, profiles, bounds)
        return forecast


@functools.cache
def _evaluator(densities: Densities) -> Callable[..., tuple[float, Floats]]:
    start_densities, finish_densities, add_scores = densities

    @kernel
    def evaluate(
        table: Floats,
        initial: tuple[float, ...],
        chain: Varying | None,
        by_chain: Varying,
        fields: Fields,
        scratch: Floats,
        totals: Floats,
    ) -> tuple[float, Floats]:
        """The log-likelihood and its gradient by the table, from a forward and a backward pass.

        Numba compiles a branch away where `chain` is None. Otherwise, adds to `by_chain`.
        """
        streams, states = Streams(*fields), table.shape[1]
        value, gradient, moves = 0.0, np.zeros(table.shape), slice(-1 - states, -1)
        for number in range(len(streams.blocks) - 1):
            block = open_block(streams, number, scratch, states)
            first, bounds, emission, filtered, smoothed, scales, _ = block
            start_densities(block, table, streams)
            value += finish_densities(block, table, streams)
            if chain is None:
                fixed = (scales, emission, table[moves], initial, bounds)
                value += recursions.forward(filtered, *fixed)
                recursions.backward(gradient[moves], gradient[-1], smoothed, filtered, *fixed)
            else:
                changing = (scales, emission, chain, streams.profiles[first:], bounds)
                own_value, joint = varying.forward(filtered, *changing)
                varying.backward(by_chain, smoothed, joint, *changing)
                value += own_value
            add_scores(gradient, block, table, streams)
            for state in range(len(totals)):
                total = totals[state, first:]
                for step in range(bounds[-1]):
                    total[step] += smoothed[state, step]
        return value, gradient

    return evaluate
