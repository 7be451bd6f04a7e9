"""One chain of the flight model, exact in the altitude error.

Each round takes a Hamiltonian step on the parameters given the true altitudes, with the states
summed out; then draws states given both; then true altitudes given the states.
"""

import numpy as np
import pandas as pd

from analysis.arrays import Floats, Integers
from analysis.engine.backend import CompiledModel
from analysis.movement.altitudes import draw_altitudes
from analysis.movement.likelihood import (
    CLIMB,
    STATE_COUNT,
    TRANSITION,
    FlightLikelihood,
    as_table,
)
from analysis.movement.recursions import draw_states

# States and altitudes hold each other in place, and drawing them costs little beside NUTS.
_SWEEPS = 3


class FlightChain:
    """A sampling `Target` that also gathers what the draws say about each step.

    `cells` numbers the steps' groups, for which `counts` has each draw's steps in each state.
    """

    def __init__(
        self,
        model: CompiledModel,
        steps: pd.DataFrame,
        cells: Integers,
        altitude_error_m: float,
        centre: Floats,
        root: Floats,
    ) -> None:
        self.size = model.size
        self._model, self._centre, self._root = model, centre, root
        self._cells, self._error_m = cells, altitude_error_m
        self._likelihood = FlightLikelihood(steps, altitude_error_m)
        self._log_density = model.log_density(self._likelihood)

        segment = np.cumsum(np.isin(np.arange(len(steps)), self._likelihood.bounds)) - 1
        self.start_points = np.arange(len(steps)) + segment
        self._measured = np.empty(self.start_points[-1] + 2)
        self._measured[self.start_points + 1] = steps["altitude_end_m"]
        self._measured[self.start_points] = steps["altitude_start_m"]
        self.forget()

    def forget(self) -> None:
        self.counts: list[Integers] = []
        self.probability_sum = np.zeros_like(self._likelihood.smoothed)
        self.altitude_sum = np.zeros_like(self._measured)

    def log_density(self, position: Floats) -> tuple[float, Floats]:
        value, gradient = self._log_density(self._centre + self._root @ position)
        return value, gradient @ self._root

    def settle(self, position: Floats, rng: np.random.Generator, keep: bool) -> Floats:
        likelihood = self._likelihood
        parameters = self._model.parameters(self._centre + self._root @ position)
        table = as_table(parameters)
        for _ in range(_SWEEPS):
            path, altitudes = self._sweep(table, rng)
        if keep:
            size = (self._cells.max() + 1) * STATE_COUNT
            counts = np.bincount(self._cells * STATE_COUNT + path, minlength=size)
            self.counts.append(counts.astype(np.int32).reshape(-1, STATE_COUNT))
            self.probability_sum += likelihood.smoothed
            self.altitude_sum += altitudes
        reported = table.copy()
        reported[3] = np.exp(table[3])
        return reported.ravel()

    def _sweep(self, table: Floats, rng: np.random.Generator) -> tuple[Integers, Floats]:
        likelihood, bounds = self._likelihood, self._likelihood.bounds
        likelihood(table.ravel())
        uniforms = rng.random(len(self._cells))
        path = draw_states(likelihood.filtered, table[TRANSITION], bounds, uniforms)
        normals = rng.standard_normal(len(self._measured))
        altitudes = draw_altitudes(
            self._measured, self._error_m, path, table[CLIMB], bounds, normals
        )
        likelihood.set_true_climbs(np.diff(altitudes)[self.start_points])
        return path, altitudes
