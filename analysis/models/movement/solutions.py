"""A movement model at one of its modes, and the moves that lead from it to others."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from analysis.core.arrays import Floats, Integers
from analysis.hmm.chain.switching import Switching
from analysis.hmm.estimation.model import chain_start
from analysis.hmm.estimation.modes import ROUGHLY, LocalMode, ascend
from analysis.hmm.families.amounts import spread
from analysis.hmm.setup import Setup
from analysis.models.movement.dependence import Wishes, usual_logs, with_dependence
from analysis.models.movement.preset import Movement
from analysis.models.movement.profiles import are_unlike, state_profiles, weighted_means

_LEAST_SHARE, _LEAST_STAYING = 0.005, 0.15
# The two halves of a state start this many of its spreads either side of its mean.
_SPLIT_SPREADS = 0.6


@dataclass(frozen=True)
class Solution:
    setup: Setup
    mode: LocalMode
    on_earth: bool

    @property
    def preset(self) -> Movement:
        assert isinstance(self.setup.preset, Movement)
        return self.setup.preset

    @property
    def table(self) -> Floats:
        """The preset's own rows."""
        return self.setup.switching.table(self.mode.parameters)[: self.preset.row_count]

    @property
    def transition(self) -> Floats:
        return self.setup.switching.transition(self.mode.parameters)

    @cached_property
    def profiles(self) -> pd.DataFrame:
        return state_profiles(self.setup.steps, self.mode.probabilities, self.on_earth)

    @property
    def score(self) -> float:
        """Minus half the BIC, for each interval between fixes."""
        count = self.setup.steps["on_fix"].sum()
        penalty = len(self.mode.mode.point) * np.log(count) / 2
        return float((self.mode.log_likelihood - penalty) / count)

    @cached_property
    def objection(self) -> str:
        """Why a biologist would not accept these states, if there is a reason."""
        weights, measured = self.mode.probabilities, self.preset.measurements(self.setup.steps)
        others = [measured[it.name] for it in self.preset.others]
        further = np.reshape(
            [weighted_means(it, weights) / it.std() for it in others], (-1, len(weights))
        )
        if self.profiles["stays_put"].sum() > 1:
            return "two of them would both be staying put"
        if not are_unlike(self.profiles, further):
            return "two of them would be alike in speed and turning"
        if self.profiles["share"].min() < _LEAST_SHARE:
            return "one of them would hardly occur"
        # Such as the first step after a rest, whose turn is from the scatter of the fixes.
        if self.transition.diagonal().min() < _LEAST_STAYING:
            return "one of them would last only a step at a time"
        return ""

    def _ascended(
        self, preset: Movement, table: Floats, transition: Floats, tolerance: float = ROUGHLY
    ) -> "Solution":
        setup = replace(self.setup, preset=preset, switching=Switching(len(preset.states)))
        start = np.append(preset.unconstrain(table), chain_start(len(transition), transition))
        return Solution(
            setup, ascend(setup, [(start, self.mode.starts)], tolerance)[0], self.on_earth
        )

    def on(self, steps: pd.DataFrame, hints: Floats | None, tolerance: float) -> "Solution":
        """The nearest mode for other steps."""
        setup = replace(self.setup, steps=steps, hints=hints)
        start = self.mode.mode.point, self.mode.starts
        return Solution(setup, ascend(setup, [start], tolerance)[0], self.on_earth)

    def enriched(self, wishes: Wishes, animals: pd.Index) -> "Solution":
        """With any lean, and any means of the animals' own, that its residuals call for."""
        preset, table = with_dependence(self.setup, self.mode, wishes, animals)
        return self if preset is self.preset else self._ascended(preset, table, self.transition)

    def in_order(self, tolerance: float = ROUGHLY) -> "Solution":
        """With its states from the slowest. Those that labels anchor stay where they are."""
        order = np.argsort(self.profiles["step_m"].to_numpy(), kind="stable")
        if self.preset.is_ordered or self.setup.hints is not None or (np.diff(order) > 0).all():
            return self
        preset, transition = self._with_columns(order, self.preset.states), self.transition
        return self._ascended(preset, self.table[:, order], transition[order][:, order], tolerance)

    def with_fixed_growths(self, tolerance: float) -> "Solution":
        """A state that is seen only in long steps would otherwise trade its length for turns."""
        if not self.preset.has_long_steps:
            return self
        preset = self.preset.changed(growths=tuple(self.preset.growths_at(self.table)))
        return self._ascended(preset, self.table, self.transition, tolerance)

    def _with_columns(self, columns: Integers, states: tuple[str, ...]) -> Movement:
        step = self.preset.step
        if step.leans_from:
            step = step.changed(leans_from=tuple(np.take(step.leans_from, columns)))
        return self.preset.changed(states=states, step=step)

    def split(self, state: int, states: tuple[str, ...]) -> "Solution":
        """With one state parted into a slower and more winding half, and its opposite."""
        columns = np.sort(np.append(np.arange(len(self.transition)), state))
        preset, table = self._with_columns(columns, states), self.table[:, columns]
        halves, sides = slice(state, state + 2), np.array([-1, 1])
        table[0, halves] += _SPLIT_SPREADS * min(spread(self.table)[state], 1) * sides
        table[preset.rows[preset.turn.name].start, halves] += 0.3 * sides
        if preset.is_ordered:
            table = table[:, np.argsort(table[0])]
        transition = self.transition[columns][:, columns] / np.bincount(columns)[columns]
        transition[halves, halves] *= [[1.6, 0.4], [0.4, 1.6]]
        parted = self._ascended(preset, table, transition)
        return parted._recentred() if preset.step.leans_from else parted

    def _recentred(self) -> "Solution":
        """Each state leans from its own usual step, with the same mean as before."""
        step, table = self.preset.step, self.table.copy()
        usual = usual_logs(self.setup, self.mode.probabilities)
        lean = step.lean(table[self.preset.rows[step.name]])
        table[0] += lean * (np.array(usual) - step.leans_from)
        return self._ascended(
            self.preset.changed(step=step.changed(leans_from=usual)), table, self.transition
        )
