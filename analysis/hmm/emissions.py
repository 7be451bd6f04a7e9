"""The density of each step in each state, as the product of terms, and its gradient.

Numba must know whom a kernel calls, so these are compiled for a given tuple of kernels. Which of
them a model uses, and how often, is data.
"""

import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from analysis.core.arrays import Floats, Integers
from analysis.hmm.chain import recursions
from analysis.hmm.streams import FIXED, LATENT, MULTIPLIED, Streams, placements_of
from analysis.hmm.terms import Kernel
from analysis.inference.kernels import kernel
from analysis.inference.numba_internals import borrowed

# The buffers of a `Block` that come before its saved terms.
_OWN_LAYERS = 4


class Block(NamedTuple):
    """Some whole segments, and the buffers for working on them.

    `bounds` counts from the step `first`. `densities`, `filtered` and `smoothed` have shape
    (states, steps), `scales` has shape (steps,), and `saved` has shape (layers, states, steps).
    """

    first: int
    bounds: Integers
    densities: Floats
    filtered: Floats
    smoothed: Floats
    scales: Floats
    saved: Floats


def new_scratch(streams: Streams, states: int) -> Floats:
    """Memory for any one block, with shape (layers, states * steps of the longest)."""
    saved_layers = 1 + max(term.layer for term in placements_of(streams))
    longest = np.diff(streams.bounds[streams.blocks]).max()
    return np.empty((_OWN_LAYERS + saved_layers, states * longest))


@kernel
def open_block(streams: Streams, number: int, scratch: Floats, states: int) -> Block:
    """Its buffers lie side by side at the start of `scratch`."""
    bounds = streams.bounds[streams.blocks[number] : streams.blocks[number + 1] + 1]
    count, depth = bounds[-1] - bounds[0], len(scratch)
    layers = scratch.reshape(-1)[: depth * states * count].reshape(depth, states, count)
    return Block(
        first=bounds[0],
        bounds=bounds - bounds[0],
        densities=layers[0],
        filtered=layers[1],
        smoothed=layers[2],
        scales=layers[3, 0],
        saved=layers[_OWN_LAYERS:],
    )


class Densities(NamedTuple):
    """Kernels that take a block, the table of shape (rows, states), and the streams.

    Attributes
    ----------
    start
        Writes the log densities of the terms that no draw changes.
    finish
        Adds the rest. Leaves densities up to a factor for each step, and returns sum(log factor).
    score
        Adds the gradient of sum(smoothed * log density) by the table to its first argument.
    """

    start: Callable[[Block, Floats, Streams], None]
    finish: Callable[[Block, Floats, Streams], float]
    score: Callable[[Floats, Block, Floats, Streams], None]


def _numbered(functions: Sequence[Callable[..., None]]) -> Callable[..., None]:
    """A kernel that calls the function whose number is its first argument."""
    first = functions[0]
    if len(functions) == 1:

        @kernel
        def call_last(number: int, *arguments: object) -> None:
            first(*arguments)

        return call_last
    others = _numbered(functions[1:])

    @kernel
    def call_numbered(number: int, *arguments: object) -> None:
        if number == 0:
            first(*arguments)
        else:
            others(number - 1, *arguments)

    return call_numbered


@functools.cache
def densities_for(kernels: tuple[Kernel, ...]) -> Densities:
    """The kernels that combine these terms' densities and scores, built once for each tuple."""
    compiled = [each.build() for each in kernels]
    add_term = _numbered([each.add for each in compiled])
    score_term = _numbered([each.score for each in compiled])

    @kernel
    def add_stage(wanted: np.int64, block: Block, table: Floats, streams: Streams) -> None:
        """Given a plain constant as `wanted`, Numba would compile this again for each."""
        steps = slice(block.first, block.first + len(block.scales))
        # Counting references to each term's views would take a twentieth of the time.
        data = borrowed(streams.latent if wanted == LATENT else streams.data)
        total, saved, rows = borrowed(block.densities), borrowed(block.saved), borrowed(table)
        for term in range(len(streams.placements)):
            stage, number, layer, top, bottom, start, stop = streams.placements[term]
            if stage == wanted:
                add_term(number, total, saved[layer], data[top:bottom], steps, rows[start:stop])

    @kernel
    def start_densities(block: Block, table: Floats, streams: Streams) -> None:
        densities, hints = block.densities, streams.hints
        densities.fill(0.0)
        add_stage(np.int64(FIXED), block, table, streams)
        for state in range(len(hints)):
            for step in range(densities.shape[1]):
                densities[state, step] += hints[state, block.first + step]

    @kernel
    def finish_densities(block: Block, table: Floats, streams: Streams) -> float:
        add_stage(np.int64(LATENT), block, table, streams)
        log_factors = recursions.rescale(block.densities, block.scales)
        add_stage(np.int64(MULTIPLIED), block, table, streams)
        return log_factors

    @kernel
    def add_scores(gradient: Floats, block: Block, table: Floats, streams: Streams) -> None:
        steps = slice(block.first, block.first + len(block.scales))
        weights, saved, rows = borrowed(block.smoothed), borrowed(block.saved), borrowed(table)
        fixed, latent, out = borrowed(streams.data), borrowed(streams.latent), borrowed(gradient)
        for term in range(len(streams.placements)):
            stage, number, layer, top, bottom, start, stop = streams.placements[term]
            data = latent if stage == LATENT else fixed
            own = (saved[layer], data[top:bottom], steps, rows[start:stop])
            score_term(number, out[start:stop], weights, *own)

    return Densities(start_densities, finish_densities, add_scores)
