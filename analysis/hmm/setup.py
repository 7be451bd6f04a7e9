"""A hidden-state model together with its data: all that the engine is given."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np
import pandas as pd

from analysis.core.arrays import Floats, Integers
from analysis.hmm.altitudes import Altimetry
from analysis.hmm.distributions import Distribution
from analysis.hmm.priors import ChainPriors
from analysis.hmm.switching import Switching
from tracks.gps.step_rules import StepRules

if TYPE_CHECKING:
    from analysis.hmm.model import Emissions

# Segments are worked through in blocks of about this many steps, which stay in the cache.
_BLOCK_STEPS = 400
# The rows of the kernels' table. Each normal's two follow, and then one for each feature.
STEP, TURN, CLIMB = slice(0, 2), slice(2, 4), slice(4, 6)
Link = tuple[Floats, Callable[[Floats], Floats]]


class Measured(NamedTuple):
    """Each has a column for each step, and no rows if the model does without.

    `log_steps` are Weibull; one of minus infinity lies below `log_limit`. `turns` are the cosines
    and sines of wrapped Cauchy ones. With altitudes, the climbs are the first of the `normals`.
    """

    log_steps: Floats
    turns: Floats
    normals: Floats
    features: Floats
    log_limit: float = 0.0


class Streams(NamedTuple):
    """As the kernels take them. Block b holds the segments from `blocks[b]` up to the next."""

    log_steps: Floats
    turns: Floats
    normals: Floats
    features: Floats
    log_limit: float
    hints: Floats
    profiles: Integers
    bounds: Integers
    blocks: Integers


class Preset(Protocol):
    """What the states emit. Its `table` is the one that begins a vector of parameters."""

    @property
    def states(self) -> tuple[str, ...]: ...

    @property
    def priors(self) -> ChainPriors: ...

    def measurements(self, steps: pd.DataFrame) -> dict[str, pd.Series]: ...

    def measured(self, steps: pd.DataFrame) -> Measured: ...

    def altimetry(self, steps: pd.DataFrame) -> Altimetry | None: ...

    def emissions(self) -> "Emissions":
        """Its part of the PyMC model."""

    def draw_start(self, steps: pd.DataFrame, rng: np.random.Generator) -> Floats:
        """A random unconstrained point for that part."""

    def link(self, table: Floats) -> Link:
        """The kernels' table, and the way back for a gradient."""

    def distributions(self, table: Floats) -> dict[str, Distribution]: ...

    def labels(self) -> list[tuple[str, str, bool]]:
        """For each value that `report` gives: its parameter, its state, and whether it is free."""

    def report(self, table: Floats, usual: Floats) -> Floats:
        """Angles are given on the side of the circle where the `usual` table has them."""


def bounds_of(segments: Integers) -> Integers:
    return np.flatnonzero(np.r_[True, segments[1:] != segments[:-1], True])


@dataclass(frozen=True)
class Setup:
    """`profiles` has each step's row in the design. `hints` adds to each state's log density."""

    preset: Preset
    rules: StepRules
    steps: pd.DataFrame
    switching: Switching
    profiles: Integers | None = None
    hints: Floats | None = None
    notes: list[str] = field(default_factory=list)

    @cached_property
    def altimetry(self) -> Altimetry | None:
        return self.preset.altimetry(self.steps)

    @cached_property
    def streams(self) -> Streams:
        count = len(self.steps)
        whole = Streams(
            *self.preset.measured(self.steps),
            np.empty((0, count)) if self.hints is None else self.hints,
            np.zeros(count, int) if self.profiles is None else self.profiles,
            np.empty(0, int),
            np.empty(0, int),
        )
        return select(whole, self.steps["segment"].to_numpy())

    def pieces(self, most_steps: int) -> Integers:
        """Each step's piece, with segments cut into equal ones of at most this length."""
        by_segment = self.steps.groupby("segment")["segment"]
        sizes = by_segment.transform("size")
        within = by_segment.cumcount() * -(-sizes // most_steps) // sizes
        return np.asarray(((within.diff() != 0) | (self.steps["segment"].diff() != 0)).cumsum() - 1)


def select(streams: Streams, pieces: Integers) -> Streams:
    """With the pieces as its segments. Steps whose piece is negative are left out."""
    kept = pieces >= 0
    bounds = bounds_of(pieces[kept])
    firsts = np.unique(bounds[:-1] // _BLOCK_STEPS, return_index=True)[1]
    names = ("log_steps", "turns", "normals", "features", "hints", "profiles")
    arrays = {name: np.ascontiguousarray(getattr(streams, name)[..., kept]) for name in names}
    return streams._replace(**arrays, bounds=bounds, blocks=np.append(firsts, len(bounds) - 1))  # type: ignore[arg-type]
