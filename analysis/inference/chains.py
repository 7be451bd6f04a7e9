"""One chain: where it is, the sampler that moves it, and what it has drawn."""

from typing import Protocol

import numpy as np

from analysis.core.arrays import Floats
from analysis.inference.frames import Frame
from analysis.inference.quarter_turns import StepStatistics


class Target(Protocol):
    """One chain's view of a posterior, in coordinates where it is about standard normal."""

    size: int

    def log_density(self, position: Floats) -> tuple[float, Floats]: ...

    def gibbs_step(self, position: Floats, rng: np.random.Generator, keep: bool) -> Floats:
        """After each Hamiltonian step: draw any other unknowns, and return the parameters."""

    def forget(self) -> None:
        """Drop whatever was kept, because sampling starts again."""


class Sampler(Protocol):
    def step(self, position: Floats) -> tuple[Floats, StepStatistics]: ...

    def stop_tuning(self) -> None: ...


class Chain:
    """Its `sampler` works in the coordinates of a `Frame`, and its `position` is the target's."""

    def __init__(self, target: Target, rng: np.random.Generator, alternates: bool) -> None:
        self.target, self.rng, self._alternates = target, rng, alternates
        self.position = rng.normal(size=target.size)
        # Far out in a skewed posterior the density can underflow; the centre is safe.
        while not np.isfinite(target.log_density(self.position)[0]) and self.position.any():
            self.position = (self.position / 2).round(3)
        target.gibbs_step(self.position, rng, keep=False)

    def restart(self, frame: Frame, sampler: Sampler) -> None:
        self._frame, self._sampler = frame, sampler
        self._coordinates = frame.coordinates(self.position)
        self.draws: list[Floats] = []
        self.statistics: list[StepStatistics] = []
        self.target.forget()

    def warm_up(self) -> None:
        self._step()
        if self._alternates:
            self.target.gibbs_step(self.position, self.rng, keep=False)

    def draw(self) -> None:
        self._sampler.stop_tuning()
        self.statistics.append(self._step())
        self.draws.append(self.target.gibbs_step(self.position, self.rng, keep=True))

    def _step(self) -> StepStatistics:
        self._coordinates, statistics = self._sampler.step(self._coordinates)
        self.position = self._frame.position(self._coordinates)
        return statistics
