"""The movement model as the engine sees it."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
import scipy.linalg

from analysis.core.arrays import Floats, Integers
from analysis.hmm.families.linear import LINEAR
from analysis.hmm.families.priors import MovementPriors, NormalPrior
from analysis.hmm.families.registry import FAMILIES
from analysis.hmm.long_steps import LOG_MOVED_UNSEEN, LONG_STEPS, growth, long_data
from analysis.hmm.shifted import SHIFTED, shifts_along, shifts_by_state
from analysis.hmm.terms import Distribution, Kernel, Link, Term
from analysis.inference.parts import Part
from analysis.models.movement import model
from analysis.models.movement.measures import Amount, Turn, measurement
from tracks.settings import Frozen

_NUDGE = 1e-5
# Far more than a second state could gain by sharing out the scatter, yet no bar to clear movement.
_LOG_MOVED_IN_SCATTER = -3.5


def _spans(lengths: list[int]) -> list[slice]:
    """Of these lengths, end to end."""
    return [slice(*ends) for ends in itertools.pairwise(itertools.accumulate(lengths, initial=0))]


class Movement(Frozen):
    """Its table has the unconstrained parameters of the step, the turn and the others, in turn,
    and then any effects on their means.

    Attributes
    ----------
    scatter_m
        Fixes that stay this close together count as the scatter of the first state.
    growths
        Of each state's distance with time. Until they are set, they follow its turns.
    has_long_steps
        It must be set for the steps that the model is used on.
    """

    model: Literal["movement"] = "movement"
    priors: MovementPriors
    states: tuple[str, ...]
    step: Amount
    turn: Turn
    others: tuple[Amount, ...] = ()
    scatter_m: float = 0
    growths: tuple[float, ...] = ()
    has_long_steps: bool = False

    @property
    def measures(self) -> list[Amount | Turn]:
        return [self.step, self.turn, *self.others]

    @property
    def amounts(self) -> list[Amount]:
        return [self.step, *self.others]

    @property
    def is_ordered(self) -> bool:
        """Whether the table's first row is each state's whole mean step, and so must rise."""
        return not (self.step.is_shifted or self.step.zero_share)

    @property
    def kernels(self) -> tuple[Kernel, ...]:
        """Those of every family, so that a change of family compiles nothing."""
        return tuple(dict.fromkeys([LINEAR, SHIFTED, LONG_STEPS, *(it.kernel for it in FAMILIES)]))

    @cached_property
    def rows(self) -> dict[str, slice]:
        """Each measure's, in the table."""
        spans = _spans([len(each.priors(self.priors)) for each in self.measures])
        return {each.name: span for each, span in zip(self.measures, spans, strict=True)}

    @cached_property
    def effect_rows(self) -> dict[str, slice]:
        """Those of the effects on each measure's means, if it has a formula."""
        counts = {it.name: len(it.means.owners) for it in self.amounts if it.means}
        return dict(zip(counts, _spans([self._own_rows, *counts.values()])[1:], strict=True))

    @cached_property
    def _own_rows(self) -> int:
        return sum(len(each.priors(self.priors)) for each in self.measures)

    @property
    def row_count(self) -> int:
        """Of the table, before the chain's."""
        return self._own_rows + sum(len(it.means.owners) for it in self.amounts if it.means)

    def _parts(self, table: Floats) -> Iterator[tuple[Amount | Turn, Floats]]:
        return ((measure, table[self.rows[measure.name]]) for measure in self.measures)

    def _linked(self, table: Floats) -> list[list[Floats]]:
        """Each term's rows of the kernels' table, but for any effects."""
        terms = [rows for each, own in self._parts(table) for rows in each.link(own)]
        if self.has_long_steps or self.scatter_m:
            moves = np.zeros_like(table[0]) + (np.arange(len(self.states)) > 0)
            terms.append([moves])
        if self.has_long_steps:
            log_mean = self.step.log_mean(table[self.rows[self.step.name]])
            terms.append([log_mean, self.growths_at(table), moves])
        return terms

    def growths_at(self, table: Floats) -> Floats:
        if self.growths:
            return np.broadcast_to(self.growths, table[0].shape)
        return growth(self.turn.record.mean_cosine(table[self.rows[self.turn.name]]))

    @cached_property
    def _layout(self) -> tuple[list[slice], Floats | None]:
        """Each term's rows of the kernels' table, and the matrix that makes that table.

        It takes the linked rows and the rest of the preset's, and puts a term's effects after its
        own rows. With no effects, none is needed.
        """
        sizes = list(map(len, self._linked(np.zeros((self._own_rows, len(self.states))))))
        if not self.effect_rows:
            return _spans(sizes), None
        owners = [it for each in self.measures for it in (each, None)[: len(each.kernels())]]
        owners += [None, self.step]
        chain_rows, shift = len(self.states) + 1, sum(sizes) - self._own_rows
        sources, blocks = np.eye(self.row_count + shift), []
        for own, owner in zip(_spans(sizes), owners, strict=False):
            blocks.append(sources[own])
            if isinstance(owner, Amount) and owner.means:
                rows = self.effect_rows[owner.name]
                effects = owner.means.basis @ sources[rows.start + shift : rows.stop + shift]
                blocks[-1] = np.vstack([blocks[-1], effects])
        matrix = scipy.linalg.block_diag(np.vstack(blocks), np.eye(chain_rows))
        return _spans(list(map(len, blocks))), matrix

    def measurements(self, steps: pd.DataFrame) -> dict[str, pd.Series]:
        return {each.name: measurement(steps, each.name) for each in self.measures}

    def terms(self, steps: pd.DataFrame) -> list[Term]:
        kernels = [kernel for each in self.measures for kernel in each.kernels()]
        data = [rows for each in self.measures for rows in each.data(steps)]
        if self.has_long_steps or self.scatter_m:
            kernels.append(LINEAR)
            data.append([self._against_moving(steps)])
        if self.has_long_steps:
            kernels.append(LONG_STEPS)
            data.append(long_data(steps, self.step.pairs(steps)))
        return list(itertools.starmap(Term, zip(kernels, data, self._layout[0], strict=True)))

    def _against_moving(self, steps: pd.DataFrame) -> Floats:
        logs = LOG_MOVED_UNSEEN * steps["stayed"]
        if self.scatter_m:
            farthest_m = steps[["step_m", "span_m", "reach_m"]].max(axis=1)
            logs += _LOG_MOVED_IN_SCATTER * (farthest_m <= self.scatter_m)
        return np.asarray(logs, float)

    def latent(self, steps: pd.DataFrame) -> None:
        """Climbs, if they are modelled, are taken as they were measured."""

    def _priors(self) -> list[NormalPrior]:
        return [row for each in self.measures for row in each.priors(self.priors)]

    def emissions(self) -> list[Part]:
        plain = model.own_rows(self._priors(), len(self.states), self.is_ordered)
        if not self.effect_rows:
            return plain
        owners = np.empty(0, int)
        for means in (it.means for it in self.amounts if it.means):
            taken = owners.max(initial=-1) + 1
            owners = np.append(owners, np.where(means.owners < 0, -1, means.owners + taken))
        return [*plain, model.effect_rows(owners, self.priors, len(self.states))]

    def draw_start(self, steps: pd.DataFrame, rng: np.random.Generator) -> Floats:
        """Means lie at random quantiles of the data, or anywhere in their range."""
        count, sample = len(self.states), steps.iloc[:: len(steps) // 5000 + 1]
        table = np.zeros((self.row_count, count))
        table[: self._own_rows] = np.array(self._priors())[:, :1]
        table[: self._own_rows] += rng.normal(0, 0.3, (self._own_rows, count))
        for measure in self.amounts:
            values = measurement(sample, measure.name)
            if measure is self.step and self.has_long_steps:
                values = values.fillna(sample["span_m"] / np.sqrt(sample["span_steps"]))
            scores = np.append(measure.standardised(values.to_numpy(float)), 0)
            low, high = np.nanquantile(scores, [0.05, 0.999])
            anywhere = rng.uniform(low, high, count)
            table[self.rows[measure.name].start] = (
                anywhere if rng.random() < 0.5 else np.nanquantile(scores, rng.random(count))
            )
        table[0].sort()
        return self.unconstrain(table)

    def unconstrain(self, table: Floats) -> Floats:
        """From its own rows of the table to the sampler's coordinates."""
        return model.in_order(table) if self.is_ordered else table.ravel()

    def link(self, table: Floats) -> Link:
        """Each state has only a few parameters, so all their slopes come from one set of nudges."""
        count, matrix = self._own_rows, self._layout[1]
        nudges = np.hstack([np.zeros((count, 1)), np.eye(count), -np.eye(count)]) * _NUDGE
        terms = self._linked(table[:count, None] + nudges[..., None])
        linked = np.array([row for rows in terms for row in rows])
        slopes = (linked[:, 1 : 1 + count] - linked[:, 1 + count :]) / (2 * _NUDGE)

        def pull_back(gradient: Floats) -> Floats:
            gradient = gradient if matrix is None else matrix.T @ gradient
            return np.vstack(
                [np.einsum("erk,ek->rk", slopes, gradient[: len(linked)]), gradient[len(linked) :]]
            )

        whole = np.vstack([linked[:, 0], table[count:]])
        return whole if matrix is None else matrix @ whole, pull_back

    def distributions(self, table: Floats) -> dict[str, Distribution]:
        return {each.name: each.distribution(own) for each, own in self._parts(table)}

    def shifted(self, steps: pd.DataFrame) -> dict[str, "ShiftedAmount"]:
        return {
            it.name: ShiftedAmount(self, it, np.array(it.data(steps)[0]))
            for it in self.amounts
            if it.is_shifted
        }

    def labels(self) -> list[tuple[str, str, bool]]:
        rows = [(name, "") for each in self.measures for name in each.names()]
        for each in self.amounts:
            if each.means:
                rows += [(name, f"{term}: ") for name, term in each.means.labels(each.stem)]
        return [(name, term + state, True) for name, term in rows for state in self.states]

    def report(self, table: Floats, usual: Floats) -> Floats:
        rows = [
            row
            for each, own in self._parts(table)
            for row in each.report(own, usual[self.rows[each.name]])
        ]
        for each in self.amounts:
            if each.means:
                rows += each.means.report(self.effects(each, table))
        return np.ravel(rows)

    def effects(self, amount: Amount, table: Floats) -> Floats:
        """On the means over all of a state's steps, in the free coordinates of its `means`."""
        return table[self.effect_rows[amount.name]] * amount.build_up(table[self.rows[amount.name]])


@dataclass(frozen=True)
class ShiftedAmount:
    """One of a preset's measures, `Shifted` at the steps whose `data` these are."""

    preset: Movement
    amount: Amount
    data: Floats

    def _parameters(self, table: Floats) -> Floats:
        name, means = self.amount.name, self.amount.means
        effects = [means.basis @ table[self.preset.effect_rows[name]]] if means else []
        return np.vstack([*self.amount.link(table[self.preset.rows[name]])[0], *effects])

    def shifts(self, table: Floats) -> Floats:
        return shifts_by_state(self.data, self._parameters(table))

    def unshifted(self, values: Floats, shifts: Floats) -> Floats:
        return self.amount.moved(values, -shifts)

    def along(self, table: Floats, draws: Floats, path: Integers) -> Floats:
        scores = self.amount.standardised(draws)
        shifts = shifts_along(scores, path, self.data, self._parameters(table))
        return self.amount.moved(draws, shifts)
