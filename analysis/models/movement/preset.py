"""The movement model as the engine sees it."""

import itertools
from collections.abc import Iterator
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from analysis.core.arrays import Floats
from analysis.hmm.families.linear import LINEAR
from analysis.hmm.families.priors import MovementPriors, NormalPrior
from analysis.hmm.families.registry import FAMILIES
from analysis.hmm.setup import Emissions
from analysis.hmm.terms import Distribution, Kernel, Link, Term
from analysis.models.movement.measures import Amount, Turn, measurement
from tracks.settings import Frozen

_NUDGE = 1e-5


def _spans(lengths: list[int]) -> list[slice]:
    """Of these lengths, end to end."""
    return [slice(*ends) for ends in itertools.pairwise(itertools.accumulate(lengths, initial=0))]


class Movement(Frozen):
    """Its table has the unconstrained parameters of the step, the turn and the others, in turn."""

    model: Literal["movement"] = "movement"
    priors: MovementPriors
    states: tuple[str, ...]
    step: Amount
    turn: Turn
    others: tuple[Amount, ...] = ()

    @property
    def measures(self) -> list[Amount | Turn]:
        return [self.step, self.turn, *self.others]

    @property
    def kernels(self) -> tuple[Kernel, ...]:
        """Those of every family, so that a change of family compiles nothing."""
        return tuple(dict.fromkeys([LINEAR, *(family.kernel for family in FAMILIES)]))

    @cached_property
    def _rows(self) -> list[tuple[Amount | Turn, slice]]:
        spans = _spans([len(each.priors(self.priors)) for each in self.measures])
        return list(zip(self.measures, spans, strict=True))

    @cached_property
    def _term_order(self) -> list[int]:
        """Linear terms come last. Rounding, and so a seeded fit's digits, depend on the order."""
        kernels = [kernel for each in self.measures for kernel in each.kernels()]
        return sorted(range(len(kernels)), key=lambda at: kernels[at] is LINEAR)

    def _linked(self, table: Floats) -> list[list[Floats]]:
        """Each term's rows of the kernels' table."""
        terms = [rows for each, own in self._parts(table) for rows in each.link(own)]
        return [terms[at] for at in self._term_order]

    def _parts(self, table: Floats) -> Iterator[tuple[Amount | Turn, Floats]]:
        return ((measure, table[rows]) for measure, rows in self._rows)

    def measurements(self, steps: pd.DataFrame) -> dict[str, pd.Series]:
        return {each.name: measurement(steps, each.name) for each, _ in self._rows}

    def terms(self, steps: pd.DataFrame) -> list[Term]:
        kernels, data = [], []
        for each in self.measures:
            kernels += each.kernels()
            data += each.data(measurement(steps, each.name).to_numpy(float))
        prior_means = np.array(self._priors())[:, :1]
        spans = _spans([len(rows) for rows in self._linked(prior_means)])
        return [
            Term(kernels[at], data[at], rows)
            for at, rows in zip(self._term_order, spans, strict=True)
        ]

    def latent(self, steps: pd.DataFrame) -> None:
        """Climbs, if they are modelled, are taken as they were measured."""

    def _priors(self) -> list[NormalPrior]:
        return [row for each in self.measures for row in each.priors(self.priors)]

    def emissions(self) -> Emissions:
        from analysis.models.movement.model import emissions  # Decoding alone needs no PyMC.

        return emissions(self._priors(), len(self.states))

    def draw_start(self, steps: pd.DataFrame, rng: np.random.Generator) -> Floats:
        """Means lie at random quantiles of the data, or anywhere in their range."""
        from analysis.models.movement.model import unconstrain

        count, sample = len(self.states), steps.iloc[:: len(steps) // 5000 + 1]
        table = np.array(self._priors())[:, :1] + rng.normal(
            0, 0.3, (self._rows[-1][1].stop, count)
        )
        for measure, rows in self._rows:
            if isinstance(measure, Amount):
                values = np.append(
                    measure.standardised(measurement(sample, measure.name).to_numpy(float)), 0
                )
                low, high = np.nanquantile(values, [0.05, 0.999])
                anywhere = rng.uniform(low, high, count)
                table[rows.start] = (
                    anywhere if rng.random() < 0.5 else np.nanquantile(values, rng.random(count))
                )
        table[0].sort()
        return unconstrain(table)

    def link(self, table: Floats) -> Link:
        """Each state has only a few parameters, so all their slopes come from one set of nudges."""
        count = self._rows[-1][1].stop
        nudges = np.hstack([np.zeros((count, 1)), np.eye(count), -np.eye(count)]) * _NUDGE
        terms = self._linked(table[:count, None] + nudges[..., None])
        linked = np.array([row for rows in terms for row in rows])
        slopes = (linked[:, 1 : 1 + count] - linked[:, 1 + count :]) / (2 * _NUDGE)

        def pull_back(gradient: Floats) -> Floats:
            return np.vstack(
                [np.einsum("erk,ek->rk", slopes, gradient[: len(linked)]), gradient[len(linked) :]]
            )

        return np.vstack([linked[:, 0], table[count:]]), pull_back

    def distributions(self, table: Floats) -> dict[str, Distribution]:
        return {each.name: each.distribution(own) for each, own in self._parts(table)}

    def labels(self) -> list[tuple[str, str, bool]]:
        return [
            (name, state, True)
            for each, _ in self._rows
            for name in each.names()
            for state in self.states
        ]

    def report(self, table: Floats, usual: Floats) -> Floats:
        return np.ravel(
            [row for each, rows in self._rows for row in each.report(table[rows], usual[rows])]
        )
