"""The flight model as the engine sees it."""

from typing import TYPE_CHECKING, Literal

import numpy as np
import pandas as pd

from analysis.core.arrays import Floats
from analysis.hmm import distributions
from analysis.hmm.altitudes import Altimetry, altimetry
from analysis.hmm.setup import CLIMB, STEP, TURN, Link, Measured
from analysis.models.flight.priors import FlightPriors
from analysis.models.hidden_states.spec import STATES, STATES_WITHOUT_TERRAIN
from tracks.settings import Frozen

if TYPE_CHECKING:
    from analysis.hmm.model import Emissions

PERCHING = 3
# Each parameter's row in the table.
EMISSIONS = {
    "climb_m": 4,
    "climb_sd_m": 5,
    "turn_concentration": 2,
    "step_scale_m": 0,
    "step_shape": 1,
    "terrain_mean": 6,
    "terrain_sd": 7,
}
_FIXED = {("climb_m", PERCHING), ("climb_m", 4), ("climb_sd_m", PERCHING)}
_SHORTEST_MEASURABLE_STEP_M = 1.0


class Flight(Frozen):
    """Its table is the kernels' own. The step's scale is there as its log."""

    model: Literal["flight"] = "flight"
    priors: FlightPriors
    has_terrain: bool

    @property
    def states(self) -> tuple[str, ...]:
        return STATES if self.has_terrain else STATES_WITHOUT_TERRAIN

    def measurements(self, steps: pd.DataFrame) -> dict[str, pd.Series]:
        climbs = steps["altitude_end_m"] - steps["altitude_start_m"]
        terrain = {"terrain": steps["terrain"]} if self.has_terrain else {}
        return {
            "step_m": steps["step_m"],
            "turn_rad": steps["turn_rad"],
            "climb_m": climbs,
            **terrain,
        }

    def measured(self, steps: pd.DataFrame) -> Measured:
        lengths, turns, *normals = self.measurements(steps).values()
        # A zero shows that positions are rounded, so that tiny steps are only known to be tiny.
        limit = np.fmax(_SHORTEST_MEASURABLE_STEP_M, lengths[lengths > 0].min())
        short = (lengths < limit) & (lengths == 0).any()
        return Measured(
            np.array([np.log(lengths.mask(short)).mask(short, -np.inf)]),
            np.array([np.cos(turns), np.sin(turns)]),
            np.array(normals, dtype=float),
            np.empty((0, len(steps))),
            float(np.log(limit)),
        )

    def altimetry(self, steps: pd.DataFrame) -> Altimetry:
        return altimetry(steps, self.priors.altitude_error_m, self.priors.use_tags_errors)

    def emissions(self) -> "Emissions":
        from analysis.models.flight.model import emissions  # Decoding alone needs no PyMC.

        return emissions(self.priors, self.has_terrain)

    def draw_start(self, steps: pd.DataFrame, rng: np.random.Generator) -> Floats:
        from analysis.models.flight.model import draw_start

        return draw_start(self.emissions().shapes, rng)

    def link(self, table: Floats) -> Link:
        return table, np.asarray

    def distributions(self, table: Floats) -> dict[str, distributions.Distribution]:
        terrain = {"terrain": distributions.normal(table[6], table[7])} if self.has_terrain else {}
        return {
            "step_m": distributions.weibull(*table[STEP]),
            "turn_rad": distributions.wrapped_cauchy(*table[TURN][::-1]),
            "climb_m": distributions.normal(*table[CLIMB]),
            **terrain,
        }

    def _names(self) -> list[str]:
        return list(EMISSIONS)[: 7 if self.has_terrain else 5]

    def labels(self) -> list[tuple[str, str, bool]]:
        return [
            (name, state, (name, at) not in _FIXED)
            for name in self._names()
            for at, state in enumerate(self.states)
        ]

    def report(self, table: Floats, usual: Floats) -> Floats:
        values = table[[EMISSIONS[name] for name in self._names()]]
        values[3] = np.exp(values[3])
        return values.ravel()
