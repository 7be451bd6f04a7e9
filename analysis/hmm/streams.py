"""The data as the kernels take them, in blocks of segments that stay in the processor's cache."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from analysis.core.arrays import Floats, Integers
from analysis.hmm.terms import Kernel, Term
from tracks.runs import run_starts

_BLOCK_STEPS = 400
# When a term joins the densities: on the log scale, once or at each draw; or after they leave it.
FIXED, LATENT, MULTIPLIED = range(3)


class Placement(NamedTuple):
    """A term's kernel by number, its layer of `saved`, and its rows of data and of the table."""

    stage: int
    kernel: int
    layer: int
    data_start: int
    data_stop: int
    table_start: int
    table_stop: int


class Streams(NamedTuple):
    """
    Attributes
    ----------
    placements
        A `Placement` in each row.
    data, latent
        The rows of the fixed terms and of any latent one, with shape (rows, steps).
    hints
        Added to the log densities, with shape (states, steps); or with no rows.
    profiles
        Each step's row in the design of the switching.
    bounds, blocks
        Segment k has the steps from `bounds[k]` up to the next, and block b the segments from
        `blocks[b]` up to the next.
    """

    placements: Integers
    data: Floats
    latent: Floats
    hints: Floats
    profiles: Integers
    bounds: Integers
    blocks: Integers


# `Streams` as a plain tuple, whose type Numba tells much faster.
Fields = tuple[Integers, Floats, Floats, Floats, Integers, Integers, Integers]


def lay_out(
    terms: Sequence[Term],
    kernels: Sequence[Kernel],
    hints: Floats,
    profiles: Integers,
    segments: Integers,
) -> Streams:
    """Terms of one stage join the densities in the order given."""
    data: list[Floats] = []
    latent: list[Floats] = []
    placements, layers = [], 0
    for term in terms:
        rows, stage = data, FIXED
        if term.latent:
            rows, stage = latent, LATENT
        elif term.kernel.multiplies:
            stage = MULTIPLIED
        layer = 0
        if term.kernel.saves:
            layer, layers = layers, layers + 1
        spans = len(rows), len(rows) + len(term.data), term.rows.start, term.rows.stop
        placements.append(Placement(stage, kernels.index(term.kernel), layer, *spans))
        rows.extend(term.data)
    none, unset = np.empty((0, len(segments))), np.empty(0, int)
    stacked = np.vstack([none, *data]), np.vstack([none, *latent])
    return select(Streams(np.array(placements), *stacked, hints, profiles, unset, unset), segments)


def placements_of(streams: Streams) -> list[Placement]:
    """Each term's row of `streams.placements`, with its fields named."""
    return [Placement(*row) for row in streams.placements.tolist()]


def bounds_of(segments: Integers) -> Integers:
    """Each segment's first step, and then the number of steps."""
    return np.append(run_starts(segments), len(segments))


def select(streams: Streams, pieces: Integers) -> Streams:
    """With the pieces as its segments. Steps whose piece is negative are left out."""
    kept = pieces >= 0
    bounds = bounds_of(pieces[kept])
    firsts = np.unique(bounds[:-1] // _BLOCK_STEPS, return_index=True)[1]
    return Streams(
        streams.placements,
        np.ascontiguousarray(streams.data[:, kept]),
        np.ascontiguousarray(streams.latent[:, kept]),
        np.ascontiguousarray(streams.hints[:, kept]),
        streams.profiles[kept],
        bounds,
        np.append(firsts, len(bounds) - 1),
    )
