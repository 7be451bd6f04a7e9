"""What a model of switching says of animals like those studied, at chosen values of one column."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import scipy.special

from analysis.core.arrays import Floats
from analysis.hmm.chain.switching import Switching
from analysis.hmm.regression import StepRegression

_CASES, _TRIES = 48, 100


class Population:
    """Averages over the other columns as they were observed, and over the random effects.

    Answers have shape (draws, values, states + 1, states): the transition matrix, and below it each
    state's share of a long run.
    """

    def __init__(self, switching: Switching, draws: Floats, most_draws: int) -> None:
        assert switching.regression
        self._switching, self._draws = switching, draws[:: -(-len(draws) // most_draws)]
        self.regression: StepRegression = switching.regression
        self._weights = self.regression.weights
        # Fixed points of integration: they are no part of the posterior's randomness.
        self._rng = np.random.default_rng(0)

    def at(self, name: str, values: Sequence[str | float]) -> Floats:
        """For new animals, if all had each value in turn."""
        cases, noise = self._cases(self._weights), self._normal_points()
        rows = pd.concat([cases.assign(**{name: value}) for value in values], ignore_index=True)
        design, squares = (
            self.regression.encode(rows, typical=True),
            self.regression.loadings(rows) ** 2,
        )
        answers = []
        for draw in self._draws:
            _, effects, sds = self._switching.extras(draw)
            shape = (len(values), 1, _CASES, -1)
            spread = np.sqrt(squares @ sds**2).reshape(shape)
            answers.append(self._average(draw, (design @ effects).reshape(shape) + spread * noise))
        return np.array(answers)

    def of_groups(self, name: str, levels: Sequence[str]) -> Floats:
        """For these very animals, or other groups, in the conditions that each met."""
        column = self.regression.rows[name].to_numpy()
        cases = [self._cases(self._weights * (column == level)) for level in levels]
        design = self.regression.encode(pd.concat(cases, ignore_index=True))
        shifts = (design @ self._switching.extras(draw).effects for draw in self._draws)
        return np.array(
            [
                self._average(draw, own.reshape(len(levels), _CASES, -1))
                for draw, own in zip(self._draws, shifts, strict=True)
            ]
        )

    def _average(self, draw: Floats, shifts: Floats) -> Floats:
        """Over all axes of the shifts in log odds but the first, and the last of switches."""
        states = self._switching.states
        matrices = self._switching.average_transitions(draw, shifts.reshape(-1, shifts.shape[-1]))
        shares = np.linalg.solve((np.eye(states) - matrices + 1).swapaxes(1, 2), np.ones(states))
        both = np.concatenate([matrices, shares[:, None]], axis=1)
        return np.asarray(both.reshape(len(shifts), -1, states + 1, states).mean(axis=1))

    def _cases(self, weights: Floats) -> pd.DataFrame:
        """Rows to stand for all: of many samples, the one whose covariates average most alike."""
        weights = weights / weights.sum()
        marks = (np.arange(_CASES) + self._rng.random((_TRIES, _CASES))) / _CASES
        samples = np.minimum(np.searchsorted(weights.cumsum(), marks), len(weights) - 1)
        covariates = self._switching.design[:, : len(self.regression.names)]
        sampled = covariates[samples.ravel()].toarray()
        means = sampled.reshape(*samples.shape, covariates.shape[1]).mean(axis=1)
        best = ((means - weights @ covariates) ** 2).sum(axis=1).argmin()
        return self.regression.rows.iloc[samples[best]]

    def _normal_points(self) -> Floats:
        """A Latin hypercube of standard normals and its mirror image: (2, cases, switches)."""
        points = scipy.special.ndtri((np.arange(_CASES) + 0.5) / _CASES)
        columns = np.tile(points / points.std(), (self._switching.switches.sum(), 1))
        cube = self._rng.permuted(columns, axis=1).T
        return np.array([cube, -cube])
