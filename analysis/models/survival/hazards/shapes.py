"""What the survival model needs of the hazards' shape over a stay, be it free or a family's."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np
import pandas as pd

from analysis.core.arrays import Floats, Integers
from analysis.models.survival.stays.cells import Cells
from analysis.regression.matrices import Matrix
from analysis.regression.mixed.problem import Problem, Variance

if TYPE_CHECKING:
    from analysis.models.survival.hazards.mixtures import Outcome

_BEFORE, _AFTER = 8, 14


class Hazards(Protocol):
    """Draws of the hazards of some profiles of one state. Stays outlast any minimum bout."""

    def outcome(self, weights: Floats, times_s: Floats) -> "Outcome":
        """Of a mixture of the profiles, on the state's grid."""

    def log_likelihoods(self, durations_s: Floats, taken: Integers, resolution_s: float) -> Floats:
        """Of a stay for each profile, with shape (stays, draws). `taken` is -1 if cut off."""

    def draw_waits_s(self, count: int, rng: np.random.Generator) -> Floats:
        """Times to each exit, with shape (count, draws, profiles, exits)."""


# From some of the encoded profiles, all of one state; their predictor, with shape (draws,
# profiles, exits); and the shape's part of the latent vector, with a column for each draw.
Drawing = Callable[[slice, Floats, Floats], Hazards]


class Grid(NamedTuple):
    """Times at which a state's curves are worked out. Those not `shown` lie beyond its stays."""

    times_s: Floats
    shown: slice


class Listing(NamedTuple):
    """`pick` takes the parameters that `labels` name from the shape's part of the latent vector."""

    labels: list[tuple[str, str]]
    pick: Callable[[Floats], Floats]


class Frailty(NamedTuple):
    """The random effects of the variance with this `name`, at this `span` of the latent vector.

    `members` says which of them each profile has. Those of one `stratum` act on the same hazards.
    """

    name: str
    span: slice
    members: Matrix
    stratum: Integers


class Shape(Protocol):
    """Its part of the latent vector follows the predictor's: random effects, then coefficients."""

    def problem(self, cells: Cells) -> Problem: ...

    def variances(self, first: int) -> list[Variance]:
        """Its own, numbered from `first`."""

    def prior_root(self, log_shape_sd: float) -> Matrix:
        """Of its coefficients, whose means are zero."""

    def listing(self) -> Listing: ...

    def frailties(self, profiles: pd.DataFrame) -> list[Frailty]: ...

    def grid(self, risk: str, durations_s: pd.Series) -> Grid: ...

    def encode(self, profiles: pd.DataFrame) -> Drawing: ...

    def residual_variance(self, table: pd.DataFrame, averaging: Floats, terms: Floats) -> Floats:
        """Of one stay on the predictor's scale, by draw, for averages of the rows of a table."""


def padded_grid(shown_logs: Floats, step: float) -> Grid:
    """With ever coarser steps on either side."""
    beyond = step * np.cumsum(1.25 ** np.arange(_AFTER))
    logs = np.r_[shown_logs[0] - beyond[:_BEFORE][::-1], shown_logs, shown_logs[-1] + beyond]
    return Grid(np.exp(logs), slice(_BEFORE, _BEFORE + len(shown_logs)))
