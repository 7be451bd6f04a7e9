"""The flight model as the engine sees it."""

from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
from pydantic import field_validator

from analysis.core.arrays import Floats
from analysis.hmm.families.linear import LINEAR
from analysis.hmm.families.normal import DIRECT_NORMAL, normal
from analysis.hmm.families.weibull import WEIBULL, censored_logs, weibull
from analysis.hmm.families.wrapped_cauchy import WRAPPED_CAUCHY, cosines_and_sines, wrapped_cauchy
from analysis.hmm.long_steps import LONG_STEPS, long_data
from analysis.hmm.terms import Distribution, Kernel, Link, Shifted, Term
from analysis.inference.parts import Part
from analysis.models.flight import model
from analysis.models.flight.altitudes import Altimetry, altimetry
from analysis.models.flight.priors import FlightPriors
from analysis.models.flight.signs import flies_in_place, is_too_slow, sign_data, sign_weights
from analysis.models.flight.states import (
    ALL_STATES,
    COLUMNS,
    CONVOLUTED,
    FLAPPING,
    GROUNDED,
    LEVEL,
    PERCHING,
    SLOW,
    SOARING,
    STATES,
    STATES_WITHOUT_TERRAIN,
)
from tracks.settings import Frozen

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
_SHORTEST_MEASURABLE_STEP_M = 1.0
# Of the distance with time, as in `long_steps`.
_GROWTHS, _GROWTH_IN_FLIGHT = {PERCHING: 0.25, SLOW: 0.6, CONVOLUTED: 0.7}, 0.85


class Flight(Frozen):
    """Its table has a row for each of the `EMISSIONS`. The step's scale is there as its log.

    Attributes
    ----------
    modes
        Without any, it is the paper's model: its five states, with no signs and no ground.
    has_long_steps
        It must be set for the steps that the model is used on.
    """

    model: Literal["flight"] = "flight"
    priors: FlightPriors
    has_terrain: bool
    modes: tuple[str, ...] = ()
    has_long_steps: bool = False

    @field_validator("modes")
    @classmethod
    def _check_modes(cls, modes: tuple[str, ...]) -> tuple[str, ...]:
        if not set(modes) <= set(ALL_STATES):
            raise ValueError("A mode is unknown.")
        return modes

    @property
    def states(self) -> tuple[str, ...]:
        return self.modes or (STATES if self.has_terrain else STATES_WITHOUT_TERRAIN)

    def measurements(self, steps: pd.DataFrame) -> dict[str, pd.Series]:
        climbs = steps["altitude_end_m"] - steps["altitude_start_m"]
        lengths = steps["step_m"]
        if self.modes:
            climbs, lengths = steps["tame_climb_m"], lengths.mask(flies_in_place(steps))
        terrain = {"terrain": steps["terrain"]} if self.has_terrain else {}
        return {
            "step_m": lengths,
            "turn_rad": steps["turn_rad"],
            "climb_m": climbs,
            **terrain,
        }

    @property
    def kernels(self) -> tuple[Kernel, ...]:
        return WEIBULL.kernel, WRAPPED_CAUCHY.kernel, DIRECT_NORMAL, LINEAR, LONG_STEPS

    def terms(self, steps: pd.DataFrame) -> list[Term]:
        values = {name: each.to_numpy(float) for name, each in self.measurements(steps).items()}
        lengths = pd.Series(values["step_m"])
        # A zero shows that positions are rounded, so that tiny steps are only known to be tiny.
        limit = np.fmax(_SHORTEST_MEASURABLE_STEP_M, lengths[lengths > 0].min())
        short = (lengths < limit) & (lengths == 0).any()
        logs = np.log(lengths.mask(short)).mask(short, -np.inf).to_numpy(float)
        # A climb that is merely filled in, or is only error, would hold its step's state in place.
        unheeded = np.zeros(len(steps))
        if self.modes:
            unheeded[np.isnan(values["climb_m"]) | is_too_slow(steps)] = np.nan
        terms = [
            Term(WEIBULL.kernel, censored_logs(logs, np.log(limit)), _STEP),
            Term(WRAPPED_CAUCHY.kernel, cosines_and_sines(values["turn_rad"]), _TURN),
            Term(DIRECT_NORMAL, [values["climb_m"] + unheeded, unheeded], _CLIMB, latent=True),
        ]
        if self.has_terrain:
            terms.append(Term(DIRECT_NORMAL, [values["terrain"]], _TERRAIN))
        signs = slice(self.row_count, self.row_count + len(self._sign_weights))
        if self.modes:
            terms.append(Term(LINEAR, sign_data(steps), signs))
        if self.has_long_steps:
            if self.modes:
                steps = steps.assign(span_m=steps["span_m"].mask(flies_in_place(steps)))
            terms.append(Term(LONG_STEPS, long_data(steps, []), slice(signs.stop, signs.stop + 3)))
        return terms

    @property
    def row_count(self) -> int:
        return (_TERRAIN if self.has_terrain else _CLIMB).stop

    @cached_property
    def _sign_weights(self) -> Floats:
        return sign_weights(self.states)[: None if self.modes else 0]

    def latent(self, steps: pd.DataFrame) -> Altimetry:
        return altimetry(steps, self.priors, _CLIMB)

    def emissions(self) -> list[Part]:
        columns = [COLUMNS.index(FLAPPING if it == LEVEL else it) for it in self.modes]
        return [model.emissions(self.priors, self.has_terrain, columns)]

    def draw_start(self, steps: pd.DataFrame, rng: np.random.Generator) -> Floats:
        return model.draw_start(self.emissions()[0].shapes, rng)

    def link(self, table: Floats) -> Link:
        """The signs' rows, and those for long steps, come before the chain's."""
        own, added = self.row_count, self._sign_weights
        if self.has_long_steps:
            growths = [_GROWTHS.get(state, _GROWTH_IN_FLIGHT) for state in self.states]
            moves = np.array(self.states) != PERCHING
            added = np.vstack([added, table[_STEP.start], growths, moves])
        chain = own + len(added)

        def pull_back(gradient: Floats) -> Floats:
            back = np.concatenate([gradient[:own], gradient[chain:]])
            if self.has_long_steps:
                back[_STEP.start] += gradient[chain - 3]
            return back

        return np.concatenate([table[:own], added, table[own:]]), pull_back

    def shifted(self, steps: pd.DataFrame) -> dict[str, Shifted]:
        return {}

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
        fixed = {("climb_m", state) for state in self.states if state not in SOARING}
        fixed |= {("climb_sd_m", state) for state in GROUNDED}
        pairs = [(name, state) for name in self._names() for state in self.states]
        return [(*pair, pair not in fixed) for pair in pairs]

    def report(self, table: Floats, usual: Floats) -> Floats:
        values = table[[EMISSIONS[name] for name in self._names()]]
        scale = self._names().index("step_scale_m")
        values[scale] = np.exp(values[scale])
        return values.ravel()
