"""Whether steps lean on the last one, and whether animals differ in their states' means.

Both are read off the residuals of a fit without them, so data that need neither cost no more.
"""

from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
import scipy.special

from analysis.core.arrays import Floats, Integers
from analysis.hmm.estimation.modes import LocalMode
from analysis.hmm.regression import STEPS, StepRegression
from analysis.hmm.setup import Setup
from analysis.hmm.shifted import heeded
from analysis.models.movement.means import Means
from analysis.models.movement.preset import Movement
from analysis.models.movement.profiles import weighted_means
from analysis.regression.formulas import parse_formula
from tracks.runs import begins_run

Wish = Literal["auto", "yes", "no"]
# Either is added if chance hardly explains it, and it is at least this large in some state.
_BY_CHANCE, _LEAST_CORRELATION, _LEAST_LOG_SD = 1e-4, 0.1, 0.05
# Beyond this many, finding the scales at the mode would take longer than all the rest.
MOST_ANIMAL_EFFECTS = 600


class Wishes(NamedTuple):
    lean: Wish = "auto"
    own_means: Wish = "auto"


def with_dependence(
    setup: Setup, plain: LocalMode, wishes: Wishes, everyone: pd.Index
) -> tuple[Movement, Floats]:
    """The preset with what the steps call for, and its rows of the table at the `plain` mode.

    The steps may be a sample, in which some of the animals are lacking.
    """
    preset, steps, weights = setup.preset, setup.steps, plain.probabilities
    assert isinstance(preset, Movement)
    step, table = preset.step, setup.switching.table(plain.parameters)[: preset.row_count]
    if not step.record.shifted:
        return preset, table
    logs = step.standardised(steps["step_m"].to_numpy(float))
    animals = pd.factorize(steps["animal"])[0]
    by_animal = _AnimalMeans(logs, weights, animals)
    residuals = logs - np.nan_to_num(by_animal.means)[:, animals]
    correlations, leans = _lag_correlations(residuals, weights, begins_run(steps["segment"]))
    may_differ = not step.means and 1 < len(everyone) <= MOST_ANIMAL_EFFECTS / len(weights)
    if may_differ and _is_granted(wishes.own_means, by_animal.differ(residuals, correlations)):
        step = step.changed(means=_own_means(everyone))
        first = max(it.stop for it in preset.rows.values())
        table = np.insert(table, [first] * (len(everyone) - 1), 0, axis=0)
    if _is_granted(wishes.lean, leans):
        step = step.changed(leans_from=usual_logs(setup, weights))
        table = np.insert(table, preset.rows[step.name].stop, 0, axis=0)
    return preset if step is preset.step else preset.changed(step=step), table


def _is_granted(wish: Wish, is_called_for: bool) -> bool:
    return wish == "yes" or (wish == "auto" and is_called_for)


def usual_logs(setup: Setup, weights: Floats) -> tuple[float, ...]:
    """Each state's mean log step, which a lean is measured from."""
    assert isinstance(setup.preset, Movement)
    logs = setup.preset.step.standardised(setup.steps["step_m"].to_numpy(float))
    return tuple(np.nan_to_num(weighted_means(logs, weights)))


def _own_means(names: pd.Index) -> Means:
    rows = pd.DataFrame({"animal": names, STEPS: 1})
    return Means(fitted_to=StepRegression(parse_formula("(1|animal)"), rows).to_json())


class _AnimalMeans:
    """`counts` and `means` have shape (states, animals)."""

    def __init__(self, logs: Floats, weights: Floats, animals: Integers) -> None:
        self._weights, known = weights, ~np.isnan(logs)
        self.counts = np.array([np.bincount(animals, own * known) for own in weights])
        sums = np.array([np.bincount(animals, own * np.nan_to_num(logs)) for own in weights])
        self.means = sums / np.where(self.counts > 1e-6, self.counts, np.nan)

    def differ(self, residuals: Floats, correlations: Floats) -> bool:
        """By Cochran's Q, with DerSimonian and Laird's SD. Steps that are alike count for less."""
        alike = np.clip(np.nan_to_num(correlations), 0, 0.95)
        for state, (counts, means) in enumerate(zip(self.counts, self.means, strict=True)):
            if (seen := counts >= 5).sum() < 2:
                continue
            variance = weighted_means(residuals[state] ** 2, self._weights[[state]])[0]
            precisions = counts[seen] / (variance + 1e-9) * (1 - alike[state]) / (1 + alike[state])
            q = precisions @ (means[seen] - np.average(means[seen], weights=precisions)) ** 2
            freedom, total = seen.sum() - 1, precisions.sum()
            between = (q - freedom) / (total - precisions @ precisions / total)
            if scipy.special.chdtrc(freedom, q) < _BY_CHANCE and between >= _LEAST_LOG_SD**2:
                return True
        return False


def _lag_correlations(residuals: Floats, weights: Floats, opens: np.ndarray) -> tuple[Floats, bool]:
    """Within each state, and whether any of them calls for a lean."""
    now, last = residuals[:, 1:], residuals[:, :-1]
    pairs = weights[:, 1:] * weights[:, :-1] * (~opens[1:] & ~np.isnan(now + last))
    now, last = np.nan_to_num(now), np.nan_to_num(last)
    spreads = np.sqrt((pairs * now**2).sum(axis=1) * (pairs * last**2).sum(axis=1))
    correlations = (pairs * now * last).sum(axis=1) / (spreads + 1e-12)
    chances = 2 * scipy.special.ndtr(-np.abs(correlations) * np.sqrt(pairs.sum(axis=1)))
    calls = (np.abs(correlations) >= _LEAST_CORRELATION) & (chances < _BY_CHANCE)
    return correlations, bool(calls.any())


def with_usual_shifts(setup: Setup, mode: LocalMode) -> Setup:
    """So that it reports each state's mean over all its steps, whatever came before them."""
    preset = setup.preset
    assert isinstance(preset, Movement)
    table, amounts = setup.switching.table(mode.parameters), {it.name: it for it in preset.amounts}
    for name, shifted in preset.shifted(setup.steps).items():
        amount, shifts = amounts[name], shifted.shifts(table)
        weights = mode.probabilities * shifted.data[1] + 1e-12
        values = np.exp(shifts) if amount.is_positive else shifts
        moments = (np.average(values**power, axis=1, weights=weights) for power in (1, 2))
        gates = heeded(shifted.data, np.array(amount.leans_from or [0.0]))
        leaning = np.average(
            gates * np.roll(mode.probabilities, 1, axis=1), axis=1, weights=weights
        )
        amounts[name] = amount.changed(usual_shifts=tuple(zip(*moments, leaning, strict=True)))
    step, *others = amounts.values()
    return replace(setup, preset=preset.changed(step=step, others=tuple(others)))
