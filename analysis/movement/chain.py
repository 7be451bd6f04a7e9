"""One chain of the flight model, exact in the altitude error.

Each round takes a Hamiltonian step on the parameters given the true altitudes, with the states
summed out; then draws states given both; then true altitudes given the states.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.arrays import Floats, Integers
from analysis.engine.backend import CompiledModel
from analysis.engine.kernels import kernel
from analysis.engine.thinning import Thinned
from analysis.movement.altitudes import Altimetry, draw_altitudes
from analysis.movement.likelihood import FlightLikelihood, add_fixed_streams, finish_densities
from analysis.movement.parameters import CLIMB, INITIAL, STATE_COUNT, TRANSITION, as_table
from analysis.movement.recursions import draw_states, forward

# States and altitudes hold each other in place, and drawing them costs less than the parameters.
SWEEPS = 2
_KEPT_DRAWS = 60
_SMOOTH_EVERY = 3


class Draw(NamedTuple):
    table: Floats
    path: Integers
    altitudes_m: np.typing.NDArray[np.float32] | None


class FlightChain:
    """A sampling `Target` that also gathers what the draws say about each step."""

    def __init__(
        self,
        model: CompiledModel,
        steps: pd.DataFrame,
        altimetry: Altimetry,
        whitening: tuple[Floats, Floats],
        keep_altitudes: bool,
    ) -> None:
        self.size = model.size
        self._model, (self._centre, self._root) = model, whitening
        self._altimetry, self._keep_altitudes = altimetry, keep_altitudes
        self._likelihood = FlightLikelihood(steps, altimetry.typical_error_m)
        self._log_density = model.log_density(self._likelihood)
        # The first true climbs are the smoothed ones along the likeliest path at the mode.
        table = as_table(model.parameters(self._centre))
        path, climbs = self._likelihood.likeliest_path(table), np.empty(len(steps))
        heights = (altimetry.measured_m, altimetry.variances, np.zeros_like(altimetry.variances))
        bounds = self._likelihood.streams.bounds
        draw_altitudes(np.empty_like(heights[0]), climbs, *heights, path, table[CLIMB], bounds)
        self._likelihood.set_true_climbs(climbs)
        self.forget()

    def forget(self) -> None:
        self.draws: Thinned[Draw] = Thinned(_KEPT_DRAWS)
        self.probability_sum = np.zeros((STATE_COUNT, len(self._likelihood.climbs)))
        self.altitude_sum = np.zeros_like(self._altimetry.measured_m)

    def log_density(self, position: Floats) -> tuple[float, Floats]:
        value, gradient = self._log_density(self._centre + self._root @ position)
        return value, gradient @ self._root

    def settle(self, position: Floats, rng: np.random.Generator, keep: bool) -> Floats:
        likelihood, altimetry = self._likelihood, self._altimetry
        table = as_table(self._model.parameters(self._centre + self._root @ position))
        path, altitudes = _sweep(
            table,
            tuple(table[INITIAL].tolist()),
            likelihood.climbs,
            *likelihood.streams,
            likelihood.scratch,
            altimetry.measured_m,
            altimetry.variances,
            rng.random((SWEEPS, len(likelihood.climbs))),
            rng.standard_normal((SWEEPS, len(altimetry.measured_m))),
        )
        if keep:
            if self.draws.seen % _SMOOTH_EVERY == 0:
                likelihood(table.ravel(), self.probability_sum)
            self.altitude_sum += altitudes
            kept = altitudes.astype(np.float32) if self._keep_altitudes else None
            self.draws.offer(Draw(table, path, kept))
        reported = table.copy()
        reported[3] = np.exp(table[3])
        return reported.ravel()


@kernel
def _sweep(
    table: Floats,
    initial: tuple[float, ...],
    climbs: Floats,
    cosines: Floats,
    log_steps: Floats,
    log_limit: float,
    terrain: Floats,
    bounds: Integers,
    blocks: Integers,
    scratch: Floats,
    measured: Floats,
    variances: Floats,
    uniforms: Floats,
    normals: Floats,
) -> tuple[Integers, Floats]:
    """Draw states and then altitudes, once for each row of random numbers. Updates `climbs`."""
    states = len(initial)
    path, altitudes = np.empty(len(climbs), np.int8), np.empty(len(measured))
    for block in range(len(blocks) - 1):
        first, end = bounds[blocks[block]], bounds[blocks[block + 1]]
        own, own_bounds = slice(first, end), bounds[blocks[block] : blocks[block + 1] + 1] - first
        points = slice(first + blocks[block], end + blocks[block + 1])
        work = scratch[: 6 * states * (end - first)].reshape(6, states, end - first)
        add_fixed_streams(work, table, log_steps[own], log_limit, terrain[own])
        densities, fixed = work[0].ravel(), work[0].ravel().copy()
        for sweep in range(len(uniforms)):
            for cell in range(len(fixed)):
                densities[cell] = fixed[cell]
            finish_densities(work, table, climbs[own], cosines[own])
            forward(work[1], work[5, 0], work[0], table[TRANSITION], initial, own_bounds)
            draw_states(path[own], work[1], table[TRANSITION], own_bounds, uniforms[sweep, own])
            heights = (measured[points], variances[points], normals[sweep, points])
            draw_altitudes(
                altitudes[points], climbs[own], *heights, path[own], table[CLIMB], own_bounds
            )
    return path, altitudes
