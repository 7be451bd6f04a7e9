"""A hidden-state model together with its data: all that the engine is given."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Protocol

import numpy as np
import pandas as pd

from analysis.core.arrays import Floats, Integers
from analysis.hmm.chain.priors import ChainPriors
from analysis.hmm.chain.switching import Switching
from analysis.hmm.latent import Latent
from analysis.hmm.streams import Streams, lay_out
from analysis.hmm.terms import Distribution, Kernel, Link, Shifted, Term
from analysis.inference.parts import Part
from tracks.gps.steps.rules import StepRules
from tracks.runs import run_numbers


class Preset(Protocol):
    """What the states emit. Its `table` is the one that begins a vector of parameters."""

    @property
    def states(self) -> tuple[str, ...]: ...

    @property
    def priors(self) -> ChainPriors: ...

    @property
    def row_count(self) -> int:
        """Of its table, before the chain's."""

    @property
    def kernels(self) -> tuple[Kernel, ...]:
        """All that its terms may use. Presets with the same ones share compiled code."""

    def measurements(self, steps: pd.DataFrame) -> dict[str, pd.Series]: ...

    def terms(self, steps: pd.DataFrame) -> list[Term]:
        """Their rows are those of the table that `link` gives."""

    def latent(self, steps: pd.DataFrame) -> Latent | None:
        """What lies behind its latent term, if it has one."""

    def emissions(self) -> list[Part]:
        """Its parts of the PyMC model, which give the rows of its table."""

    def draw_start(self, steps: pd.DataFrame, rng: np.random.Generator) -> Floats:
        """A random unconstrained point for those parts."""

    def link(self, table: Floats) -> Link:
        """The kernels' table, and the way back for a gradient."""

    def distributions(self, table: Floats) -> dict[str, Distribution]: ...

    def shifted(self, steps: pd.DataFrame) -> Mapping[str, Shifted]:
        """Those of its measures whose distributions move from step to step."""

    def labels(self) -> list[tuple[str, str, bool]]:
        """For each value that `report` gives: its parameter, its state, and whether it is free."""

    def report(self, table: Floats, usual: Floats) -> Floats:
        """Angles are given on the side of the circle where the `usual` table has them."""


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
    def latent(self) -> Latent | None:
        return self.preset.latent(self.steps)

    @cached_property
    def kernels(self) -> tuple[Kernel, ...]:
        """In the order by which the streams number them."""
        return self.preset.kernels

    @cached_property
    def streams(self) -> Streams:
        count = len(self.steps)
        return lay_out(
            self.preset.terms(self.steps),
            self.kernels,
            np.empty((0, count)) if self.hints is None else self.hints,
            np.zeros(count, int) if self.profiles is None else self.profiles,
            self.steps["segment"].to_numpy(),
        )

    def without_extras(self) -> "Setup":
        """With a fixed matrix of transitions."""
        if not self.switching.extra_count:
            return self
        return replace(self, switching=Switching(self.switching.states), profiles=None)

    def pieces(self, most_steps: int) -> Integers:
        """Each step's piece, with segments cut into equal ones of at most this length."""
        by_segment = self.steps.groupby("segment")["segment"]
        sizes = by_segment.transform("size")
        within = by_segment.cumcount() * -(-sizes // most_steps) // sizes
        return run_numbers(self.steps["segment"], within)
