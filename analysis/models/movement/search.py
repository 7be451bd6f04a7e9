"""Finding the movement model that the steps call for: its states, its scatter and its mode."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.hmm.estimation import modes
from analysis.hmm.estimation.modes import EXACTLY, ROUGHLY, STARTS, LocalMode
from analysis.hmm.setup import Setup
from analysis.models.movement.dependence import Wishes, with_dependence, with_usual_shifts
from analysis.models.movement.preset import Movement
from analysis.models.movement.profiles import (
    are_unlike,
    state_profiles,
    weighted_means,
    weighted_quantile,
)

_STARTS_FOR_EACH_COUNT, _FINALISTS = 16, 4
# In log density for each step. With enough steps, any further state passes a test of chance.
LEAST_GAIN = 0.02
_LEAST_SHARE = 0.005
_SCATTER_QUANTILE = 0.95


def _preset(setup: Setup) -> Movement:
    assert isinstance(setup.preset, Movement)
    return setup.preset


@dataclass(frozen=True)
class _Solution:
    """A `plain` mode, and the `mode` of the `setup` that has whatever its residuals call for."""

    plain: LocalMode
    setup: Setup
    mode: LocalMode
    on_earth: bool

    @cached_property
    def profiles(self) -> pd.DataFrame:
        return state_profiles(self.setup.steps, self.mode.probabilities, self.on_earth)

    @property
    def score(self) -> float:
        """Minus half the BIC, for each step."""
        count = self.setup.steps["on_fix"].sum()
        return (
            float(self.mode.log_likelihood - len(self.mode.mode.point) * np.log(count) / 2) / count
        )

    @property
    def objection(self) -> str:
        """Why a biologist would not accept these states, if there is a reason."""
        weights, others = self.mode.probabilities, []
        for each in _preset(self.setup).others:
            values = _preset(self.setup).measurements(self.setup.steps)[each.name]
            others.append(weighted_means(values, weights) / values.std())
        if self.profiles["stays_put"].sum() > 1:
            return "two of them would both be staying put"
        if not are_unlike(self.profiles, np.reshape(others, (-1, len(weights)))):
            return "two of them would be alike in speed and turning"
        if self.profiles["share"].min() < _LEAST_SHARE:
            return "one of them would hardly occur"
        return ""


class Found(NamedTuple):
    """The first of the `modes` is the `setup`'s own. `counts` says how the states were counted."""

    setup: Setup
    modes: list[LocalMode]
    counts: pd.DataFrame | None


class Search:
    """`setups` differ in their number of states, from the fewest. Of several, the data choose."""

    def __init__(
        self, setups: Sequence[Setup], wishes: Wishes, on_earth: bool, rng: np.random.Generator
    ) -> None:
        self._setups, self._wishes, self._on_earth, self._rng = setups, wishes, on_earth, rng
        self._sample = modes.sample_of(setups[0], rng)
        self._scatter_m = 0.0

    def run(self) -> Found:
        if len(self._setups) == 1:
            return Found(*self._finish(self._setups[0], self._solve(self._setups[0], STARTS)), None)
        setup, solutions, counts = self._count()
        return Found(*self._finish(setup, solutions), counts)

    def _with_scatter(self, setup: Setup) -> Setup:
        return replace(setup, preset=_preset(setup).changed(scatter_m=self._scatter_m))

    def _solve(self, whole: Setup, starts: int) -> list[_Solution]:
        """On the sample, best first. If the scatter is found to take two states, it gets one."""
        setup = self._with_scatter(
            replace(whole, steps=self._sample.steps, hints=self._sample.hints)
        )
        rough = modes.rough_modes(setup, starts, self._rng)
        if not self._scatter_m and setup.hints is None:
            self._scatter_m = self._shared_scatter_m(setup, rough[0])
            if self._scatter_m:
                return self._solve(whole, starts)
        solutions = [self._enrich(setup, plain, ROUGHLY) for plain in rough[:_FINALISTS]]
        return sorted(solutions, key=lambda it: -it.score)

    def _shared_scatter_m(self, setup: Setup, mode: LocalMode) -> float:
        still = state_profiles(setup.steps, mode.probabilities, self._on_earth)["stays_put"]
        if still.sum() < 2:
            return 0
        # The widest of them, so that none is left over to claim a state.
        lengths = setup.steps[["step_m", "span_m", "reach_m"]].max(axis=1)
        return max(
            weighted_quantile(lengths, it, _SCATTER_QUANTILE) for it in mode.probabilities[still]
        )

    def _enrich(self, setup: Setup, plain: LocalMode, tolerance: float) -> _Solution:
        richer, start = with_dependence(setup, plain, self._wishes)
        mode = (
            plain
            if richer is setup
            else modes.ascend(richer, [(start, plain.starts)], tolerance)[0]
        )
        return _Solution(plain, richer, mode, self._on_earth)

    def _count(self) -> tuple[Setup, list[_Solution], pd.DataFrame]:
        """States are added while they are new in kind, and predict clearly better."""
        scatter_m, rows = self._scatter_m, []
        chosen, kept = self._setups[0], list[_Solution]()
        for setup in self._setups:
            solutions = self._solve(setup, _STARTS_FOR_EACH_COUNT)
            if kept and self._scatter_m != scatter_m:
                return self._count()
            scatter_m = self._scatter_m
            acceptable = [it for it in solutions if not it.objection] or solutions
            best, count = acceptable[0], setup.switching.states
            objection = (_too_little(best, kept[0]) or best.objection) if kept else ""
            rows.append((count, best.score - kept[0].score if kept else np.nan, objection))
            if not objection:
                chosen, kept = setup, acceptable
            elif objection != best.objection or count > chosen.switching.states + 1:
                break
        counts = pd.DataFrame(rows, columns=["states", "gain", "objection"])
        return chosen, kept, counts.assign(chosen=counts["states"] == chosen.switching.states)

    def _finish(self, whole: Setup, solutions: list[_Solution]) -> tuple[Setup, list[LocalMode]]:
        """On all the steps."""
        setup = self._with_scatter(whole)
        plain = modes.polished(setup, [it.plain for it in solutions])
        finalists = sorted(
            (self._enrich(setup, it, EXACTLY) for it in plain), key=lambda it: -it.score
        )
        if len(self._setups) > 1:
            finalists = [it for it in finalists if not it.objection] or finalists
        best, *others = finalists
        rivals = [it.mode for it in others if len(it.mode.parameters) == len(best.mode.parameters)]
        behind = [it for it in rivals if it.mode.log_density <= best.mode.mode.log_density]
        return with_usual_shifts(best.setup, best.mode), modes.distinct([best.mode, *behind])


def _too_little(more: _Solution, fewer: _Solution) -> str:
    """Staying put needs only to pass the test of chance."""
    is_first_rest = more.profiles["stays_put"].any() and not fewer.profiles["stays_put"].any()
    if more.score - fewer.score > (0 if is_first_rest else LEAST_GAIN):
        return ""
    return "they would predict the steps little or no better"
