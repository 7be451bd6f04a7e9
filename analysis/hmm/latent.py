"""A measure whose true values are unknown, and are drawn along with the states."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from analysis.core.arrays import Flags, Floats, Integers
from analysis.hmm.terms import Cdf, Link

# A Numba kernel: (true, changes, measured, variances, normals, path, parameters, bounds). Given the
# states, it writes a draw of the true values and of their changes. Zero normals give their mean.
DrawTrue = Callable[[Floats, Floats, Floats, Floats, Floats, Integers, Floats, Integers], None]


class Latent(Protocol):
    """Values at the *points* between steps, measured with error. The states emit their changes.

    A segment has one more point than steps, so step t of segment k runs from point t + k to the
    next.
    """

    @property
    def name(self) -> str:
        """Of the changes, among the preset's measurements."""

    @property
    def measured(self) -> Floats:
        """By point; NaN where there is none."""

    def variances_along(self, path: Integers, table: Floats, bounds: Integers) -> Floats:
        """Of the errors, by point. Wild ones, judged by this path of states, have far larger."""

    @property
    def ends(self) -> Integers:
        """Each step's two points, with shape (steps, 2)."""

    @property
    def draw(self) -> DrawTrue: ...

    def approximate(self, table: Floats) -> Link:
        """The table under which the measured changes may be taken as independent."""

    def measured_cdf(self, table: Floats) -> Cdf:
        """Of the measured changes, errors included."""

    def error_simulator(self, steps: Flags) -> Callable[[np.random.Generator], Floats]:
        """It draws the error in each of these steps' changes."""
