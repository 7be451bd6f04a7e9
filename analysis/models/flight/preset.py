"""The flight model as the engine sees it."""

from typing import Literal

import numpy as np
import pandas as pd

from analysis.core.arrays import Floats
from analysis.hmm.families.normal import DIRECT_NORMAL, normal
from analysis.hmm.families.weibull import WEIBULL, censored_logs, weibull
from analysis.hmm.families.wrapped_cauchy import WRAPPED_CAUCHY, cosines_and_sines, wrapped_cauchy
from analysis.hmm.setup import Emissions
from analysis.hmm.terms import Distribution, Kernel, Link, Term
from analysis.models.flight.altitudes import Altimetry, altimetry
from analysis.models.flight.priors import FlightPriors
from analysis.models.flight.states import STATES, STATES_WITHOUT_TERRAIN
from tracks.settings import Frozen

PERCHING = 3
# The rows of the table that each measure's kernel takes.
_STEP, _TURN, _CLIMB, _TERRAIN = slice(0, 2), slice(2, 4), slice(4, 6), slice(6, 8)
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

    @property
    def kernels(self) -> tuple[Kernel, ...]:
        return WEIBULL.kernel, WRAPPED_CAUCHY.kernel, DIRECT_NORMAL

    def terms(self, steps: pd.DataFrame) -> list[Term]:
        values = {name: each.to_numpy(float) for name, each in self.measurements(steps).items()}
        lengths = steps["step_m"]
        # A zero shows that positions are rounded, so that tiny steps are only known to be tiny.
        limit = np.fmax(_SHORTEST_MEASURABLE_STEP_M, lengths[lengths > 0].min())
        short = (lengths < limit) & (lengths == 0).any()
        logs = np.log(lengths.mask(short)).mask(short, -np.inf).to_numpy(float)
        terms = [
            Term(WEIBULL.kernel, censored_logs(logs, np.log(limit)), _STEP),
            Term(WRAPPED_CAUCHY.kernel, cosines_and_sines(values["turn_rad"]), _TURN),
            Term(DIRECT_NORMAL, [values["climb_m"]], _CLIMB, latent=True),
        ]
        if self.has_terrain:
            terms.append(Term(DIRECT_NORMAL, [values["terrain"]], _TERRAIN))
        return terms

    def latent(self, steps: pd.DataFrame) -> Altimetry:
        return altimetry(steps, self.priors.altitude_error_m, self.priors.use_tags_errors, _CLIMB)

    def emissions(self) -> Emissions:
        from analysis.models.flight.model import emissions  # Decoding alone needs no PyMC.

        return emissions(self.priors, self.has_terrain)

    def draw_start(self, steps: pd.DataFrame, rng: np.random.Generator) -> Floats:
        from analysis.models.flight.model import draw_start

        return draw_start(self.emissions().shapes, rng)

    def link(self, table: Floats) -> Link:
        return table, np.asarray

    def distributions(self, table: Floats) -> dict[str, Distribution]:
        rho, straight_on = table[_TURN]
        distributions = {
            "step_m": weibull(*table[_STEP]),
            "turn_rad": wrapped_cauchy(straight_on, rho),
            "climb_m": normal(*table[_CLIMB]),
        }
        if self.has_terrain:
            distributions["terrain"] = normal(*table[_TERRAIN])
        return distributions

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
        scale = self._names().index("step_scale_m")
        values[scale] = np.exp(values[scale])
        return values.ravel()
