"""Finding the movement model that the steps call for: its states, its scatter and its mode."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.hmm.estimation import modes
from analysis.hmm.estimation.modes import EXACTLY, STARTS, LocalMode
from analysis.hmm.setup import Setup
from analysis.models.movement.dependence import Wishes, with_usual_shifts
from analysis.models.movement.preset import Movement
from analysis.models.movement.profiles import weighted_quantile
from analysis.models.movement.solutions import Solution
from tracks.gps.steps.gaps import NEAR_M

_STARTS_FOR_EACH_COUNT, _FINALISTS = 10, 4
# In log density for each step. With enough steps, any further state passes a test of chance.
_LEAST_GAIN = 0.02
# Beyond rest and three ways of moving, a state is seldom one that a watcher would name.
_USUAL_STATES, _LEAST_GAIN_BEYOND = 4, 0.1
# A solution this far behind on a sample, for each step, will not catch up on all of them.
_OUT_OF_REACH = 0.02
_SCATTER_QUANTILE = 0.95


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
        self._animals = pd.Index(setups[0].steps["animal"].unique())
        self._scatter_m = 0.0

    def run(self) -> Found:
        if len(self._setups) == 1:
            return Found(*self._finish(self._from_random_starts(self._setups[0], STARTS)), None)
        accepted, counts = self._count()
        setup, found = self._finish(accepted.pop())
        while accepted and _has_a_rival(found):
            counts.loc[len(accepted), "objection"] = "the data would not settle which they are"
            setup, found = self._finish(accepted.pop())
        return Found(setup, found, counts.assign(chosen=counts.index == len(accepted)))

    def _from_random_starts(self, whole: Setup, starts: int) -> list[Solution]:
        """On the sample, best first. If the scatter is found to take two states, it gets one."""
        assert isinstance(whole.preset, Movement)
        preset = whole.preset.changed(scatter_m=self._scatter_m)
        setup = replace(whole, preset=preset, steps=self._sample.steps, hints=self._sample.hints)
        rough = modes.rough_modes(setup, starts, self._rng)
        plain = [Solution(setup, mode, self._on_earth) for mode in rough]
        if self._finds_scatter(plain[0]):
            return self._from_random_starts(whole, starts)
        plain = _without_twins(plain)[:_FINALISTS]
        return _best_first([it.enriched(self._wishes, self._animals).in_order() for it in plain])

    def _finds_scatter(self, solution: Solution) -> bool:
        """Its limit is that of the widest such state, so that none is left to claim another."""
        still = solution.profiles["stays_put"].to_numpy()
        if self._scatter_m or solution.setup.hints is not None or still.sum() < 2:
            return False
        lengths, weights = solution.setup.steps["step_m"], solution.mode.probabilities[still]
        widest_m = np.fmax.reduce(
            [weighted_quantile(lengths, it, _SCATTER_QUANTILE) for it in weights]
        )
        self._scatter_m = float(np.nan_to_num(np.minimum(widest_m, NEAR_M)))
        return self._scatter_m > 0

    def _count(self) -> tuple[list[list[Solution]], pd.DataFrame]:
        """States are added while they are new in kind, and predict clearly better.

        Gives the solutions for each number that is accepted, and a row for each that is tried.
        """
        scatter_m, rows, kept, accepted = self._scatter_m, [], list[Solution](), []
        for setup in self._setups:
            solutions = self._from_random_starts(setup, _STARTS_FOR_EACH_COUNT)
            if kept and self._scatter_m != scatter_m:
                return self._count()
            scatter_m, states = self._scatter_m, setup.preset.states
            if kept:
                halves = (kept[0].split(at, states).in_order() for at in range(len(states) - 1))
                solutions = _best_first([*solutions, *halves])
            acceptable = [it for it in solutions if not it.objection] or solutions
            gain = acceptable[0].score - kept[0].score if kept else np.nan
            objection = _objection(solutions[0], acceptable[0], kept[0]) if kept else ""
            rows.append((len(states), gain, objection))
            if objection:
                break
            accepted.append(kept := acceptable)
        return accepted, pd.DataFrame(rows, columns=["states", "gain", "objection"])

    def _finish(self, solutions: list[Solution]) -> tuple[Setup, list[LocalMode]]:
        """On all the steps. Rivals are judged as modes of the best one's very model."""
        steps, hints = self._setups[0].steps, self._setups[0].hints
        close = [
            it for it in _without_twins(solutions) if solutions[0].score - it.score < _OUT_OF_REACH
        ]
        finalists = _best_first([it.on(steps, hints, EXACTLY) for it in close[:_FINALISTS]])
        best = finalists[0].in_order(EXACTLY).with_fixed_growths(EXACTLY)
        size, found = len(best.mode.mode.point), [best.mode]
        if rivals := [it.mode for it in finalists[1:] if len(it.mode.mode.point) == size]:
            found += (
                rivals
                if best.preset.is_ordered and not best.preset.growths
                else modes.polished(best.setup, rivals)
            )
        behind = [it for it in found[1:] if it.mode.log_density <= best.mode.mode.log_density]
        return with_usual_shifts(best.setup, best.mode), modes.distinct([best.mode, *behind])


def _best_first(solutions: list[Solution]) -> list[Solution]:
    return sorted(solutions, key=lambda it: -it.score)


def _without_twins(solutions: list[Solution]) -> list[Solution]:
    """Of those that only number the same states differently, the first stands for all."""
    kept: list[Solution] = []
    for solution in solutions:
        for at, better in enumerate(kept):
            if better.mode.differs_from(solution.mode.matched_to(better.mode)) <= modes.SAME_WITHIN:
                starts = better.mode.starts + solution.mode.starts
                kept[at] = replace(better, mode=better.mode._replace(starts=starts))
                break
        else:
            kept.append(solution)
    return kept


def _has_a_rival(found: list[LocalMode]) -> bool:
    """One that fits about as well as the first, and is too unlike it for the chains to visit."""
    best, *others = found
    return any(
        it.is_close_behind(best) and best.differs_from(it.matched_to(best)) > 2 * modes.SAME_WITHIN
        for it in others
    )


def _objection(best: Solution, acceptable: Solution, fewer: Solution) -> str:
    """To one more state. Staying put needs only to pass the test of chance."""
    is_first_rest = acceptable.profiles["stays_put"].any() > fewer.profiles["stays_put"].any()
    least = _LEAST_GAIN if len(best.preset.states) <= _USUAL_STATES else _LEAST_GAIN_BEYOND
    if not acceptable.objection and acceptable.score - fewer.score > (
        0 if is_first_rest else least
    ):
        return ""
    if best.objection and best.score - fewer.score > least:
        return best.objection
    return "they would predict the steps little or no better"
