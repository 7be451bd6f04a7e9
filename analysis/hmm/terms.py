"""What the engine asks of an emission's distribution. This imports no compiler."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from analysis.core.arrays import Floats, Integers

Cdf = Callable[[Floats], Floats]
# A table of parameters, and the way back from a gradient by it to one by the table that gave it.
Link = tuple[Floats, Callable[[Floats], Floats]]


class Distribution(NamedTuple):
    """`cdf` takes values, or a row for each state, to shape (states, values).

    `draw` gives values along a path."""

    cdf: Cdf
    draw: Callable[[Integers, np.random.Generator], Floats]


class Shifted(Protocol):
    """A measure whose `Distribution` is moved at each of some steps, by the preset's table."""

    def shifts(self, table: Floats) -> Floats:
        """With shape (states, steps)."""

    def unshifted(self, values: Floats, shifts: Floats) -> Floats:
        """What the values would have been without these shifts."""

    def along(self, table: Floats, draws: Floats, path: Integers) -> Floats:
        """A series of the measure, from draws of the distribution along a path."""


class Compiled(NamedTuple):
    """Two Numba kernels, which work on the columns `steps` of `data`, of shape (rows, all steps).

    `add(total, saved, data, steps, parameters)` adds each state's log density to `total`.
    `score(out, weights, saved, data, steps, parameters)` adds the gradient of
    sum(weights * log density) to `out`.

    `total`, `weights` and `saved` have shape (states, steps), and `parameters` and `out` have shape
    (parameters, states). A missing value must contribute nothing.
    """

    add: Callable[[Floats, Floats, Floats, slice, Floats], None]
    score: Callable[[Floats, Floats, Floats, Floats, slice, Floats], None]


class Kernel(NamedTuple):
    """
    Attributes
    ----------
    build
        Called when a fit first needs it.
    saves
        Whether `add` leaves terms in `saved` for `score`. If not, neither may touch it.
    multiplies
        Whether `add` multiplies by the density itself, which must then stay near 1.
    """

    build: Callable[[], Compiled]
    saves: bool = False
    multiplies: bool = False


class Term(NamedTuple):
    """One factor of each step's density: a kernel, its rows of data, and its rows of the table.

    The data of a `latent` term are drawn anew between Hamiltonian steps. Its second row is added to
    each draw: 0, or NaN for a step whose value is to say nothing.
    """

    kernel: Kernel
    data: list[Floats]
    rows: slice
    latent: bool = False
