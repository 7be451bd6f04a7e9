"""From parameters to the chain of states, and gradients back.

A vector of parameters begins with a *table* that has a column for each state. Its rows are the
emissions', then the transition matrix, then the first step's probabilities. The *extras* follow:
the stays' log sizes, and then for each switch the effects of the design's columns, and their SDs.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from analysis.core.arrays import Floats
from analysis.hmm.chain.dwell import by_age
from analysis.hmm.chain.varying import Varying
from analysis.hmm.regression import StepRegression
from analysis.regression.matrices import Matrix

_NUDGE = 1e-5
# Beyond this shift in log odds, a switch is as good as certain or impossible.
_FARTHEST = 15


class Extras(NamedTuple):
    """Views with shapes (states,) or (0,); (design's columns, switches); and (SDs, switches)."""

    log_sizes: Floats
    effects: Floats
    sds: Floats


@dataclass(frozen=True)
class Switching:
    """`design` has a row for each profile of covariates. Without `ages`, stays are geometric."""

    states: int
    regression: StepRegression | None = None
    design: Matrix = field(default_factory=lambda: Matrix((1, 0)))
    ages: tuple[int, ...] = ()

    @cached_property
    def switches(self) -> np.typing.NDArray[np.bool_]:
        return ~np.eye(self.states, dtype=bool)

    @cached_property
    def extra_count(self) -> int:
        variances = len(self.regression.variances) if self.regression else 0
        return int(len(self.ages) + (self.design.shape[1] + variances) * self.switches.sum())

    @cached_property
    def _switch_count(self) -> int:
        return self.states * (self.states - 1)

    @cached_property
    def _transposed(self) -> Matrix:
        return Matrix(self.design.T)

    def table(self, parameters: Floats) -> Floats:
        """A view with shape (rows, states)."""
        return parameters[: len(parameters) - self.extra_count].reshape(-1, self.states)

    def transition(self, parameters: Floats) -> Floats:
        """A view with shape (from, to), at the covariates' average."""
        return self.table(parameters)[-1 - self.states : -1]

    def extras(self, parameters: Floats) -> Extras:
        own = parameters[len(parameters) - self.extra_count :]
        ages, columns = len(self.ages), self.design.shape[1]
        by_switch = own[ages:].reshape(-1, self._switch_count)
        return Extras(own[:ages], by_switch[:columns], by_switch[columns:])

    def _base_odds(self, parameters: Floats) -> Floats:
        transition = self.transition(parameters)
        return np.asarray(transition * self.switches / transition.diagonal()[:, None])

    def _by_age(self, parameters: Floats, odds_nudge: float = 0, size_nudge: float = 0) -> Floats:
        if not self.ages:
            return np.ones((2, self.states))
        log_odds = np.log(self._base_odds(parameters).sum(axis=1)) + odds_nudge
        return np.hstack(
            [*map(by_age, log_odds, self.extras(parameters).log_sizes + size_nudge, self.ages)]
        )

    def chain(self, parameters: Floats) -> Varying:
        return self.differentiable(parameters)[0]

    def differentiable(
        self, parameters: Floats
    ) -> tuple[Varying, Callable[[Varying, Floats], None]]:
        """The chain, and a function that adds gradients by its arrays to one by the parameters."""
        design = self.design
        counts, base = self.ages or (1,) * self.states, self._base_odds(parameters)
        effects = np.zeros((design.shape[1], self.states**2))
        effects[:, self.switches.ravel()] = self.extras(parameters).effects
        odds = np.exp(design @ effects).reshape(-1, *base.shape)
        odds *= base
        ageing, shares = self._by_age(parameters)
        initial, firsts = np.repeat(self.table(parameters)[-1], counts), np.cumsum([0, *counts])

        def pull_back(by: Varying, gradient: Floats) -> None:
            by_log = np.multiply(by.odds, odds, out=by.odds).reshape(len(odds), -1)
            self.extras(gradient).effects[:] += (self._transposed @ by_log)[
                :, self.switches.ravel()
            ]
            by_log_base = (np.ones(len(odds)) @ by_log).reshape(base.shape)
            self.table(gradient)[-1] += np.add.reduceat(by.start * shares, firsts[:-1])
            if self.ages:
                # Each state's ages depend on two numbers only, so differences cost little.
                by_odds, by_size = (
                    np.add.reduceat(
                        (slopes[0] * by.ageing + slopes[1] * by.start * initial) / (2 * _NUDGE),
                        firsts[:-1],
                    )
                    for nudge in np.eye(2) * _NUDGE
                    for slopes in [
                        self._by_age(parameters, *nudge) - self._by_age(parameters, *-nudge)
                    ]
                )
                by_log_base += (by_odds / base.sum(axis=1))[:, None] * base
                self.extras(gradient).log_sizes[:] += by_size
            by_log_base -= np.diag(by_log_base.sum(axis=1))
            self.transition(gradient)[:] += by_log_base / self.transition(parameters)

        return Varying(odds, ageing, initial * shares, firsts.astype(np.uint64)), pull_back

    def average_transitions(self, parameters: Floats, shifts: Floats) -> Floats:
        """The transition matrix that a long run would show, for each row of shifts in log odds."""
        odds = np.tile(self._base_odds(parameters), (len(shifts), 1, 1))
        odds[:, self.switches] *= np.exp(np.clip(shifts, -_FARTHEST, _FARTHEST))
        if not self.ages:
            odds += np.eye(self.states)
            return np.asarray(odds / (odds @ np.ones(self.states))[..., None])
        ageing, firsts = self._by_age(parameters)[0], np.cumsum([0, *self.ages])
        pulls, matrices = odds.sum(axis=2), np.empty_like(odds)
        for state in range(self.states):
            goes_on = 1 / (1 + pulls[:, [state]] * ageing[firsts[state] : firsts[state + 1]])
            reached = np.cumprod(np.c_[np.ones(len(odds)), goes_on[:, :-1]], axis=1)
            mean_stay = reached[:, :-1].sum(axis=1) + reached[:, -1] / np.maximum(
                1 - goes_on[:, -1], 1e-12
            )
            matrices[:, state] = odds[:, state] / (pulls[:, state] * mean_stay)[:, None]
            matrices[:, state, state] = 1 - 1 / mean_stay
        return matrices

    def labels(self, states: tuple[str, ...]) -> list[tuple[str, str]]:
        """The parameter and level of each value that `report` gives."""
        pairs = [f"{before}>{after}" for before in states for after in states]
        rows = [("switch", pair) for pair in pairs] + [("first", state) for state in states]
        if self.ages:
            rows += [("dwell_size", state) for state in states]
        if self.regression:
            terms = [("switch_effect", name) for name in self.regression.names]
            terms += [("switch_sd", variance.name) for variance in self.regression.variances]
            switches = np.array(pairs)[self.switches.ravel()]
            rows += [(kind, f"{name}: {pair}") for kind, name in terms for pair in switches]
        return rows

    def report(self, parameters: Floats) -> Floats:
        values = [self.table(parameters)[-1 - self.states :]]
        if self.extra_count:
            log_sizes, effects, sds = self.extras(parameters)
            rotation = self.regression.rotation if self.regression else np.empty((0, 0))
            values += [np.exp(log_sizes), rotation @ effects[: len(rotation)], sds]
        return np.concatenate([each.ravel() for each in values])
