"""Stays collapsed into cells that share a linear predictor.

Stays alike in state and in every variable form a *profile*. A *cell* is a profile with one of its
state's exits. No stay is ever expanded into a row for each exit.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy.sparse

from analysis.arrays import Floats, Integers
from analysis.design import Design, build_design, distinct_rows, indicators
from analysis.formulas import Term, term_name
from analysis.survival.stays import Stays, resolution_s
from tracks import InputError

MAX_CELLS = 5_000_000


@dataclass(frozen=True)
class Factored:
    """A matrix with a row for each cell, stored as its distinct `rows` and an `index` to them."""

    rows: scipy.sparse.csr_array
    index: Integers

    def expand(self) -> scipy.sparse.csr_array:
        return self.rows[self.index]


@dataclass(frozen=True)
class Cells:
    """Cells are in order of profile, then exit; stays are in order of profile.

    The vector of *effects* holds the coefficients, then each grouping's frailties. A cell's log
    mean is its row of `by_exit` plus its row of `by_profile`, times the effects.

    Attributes
    ----------
    profile, transition
        Each cell's profile, and its row in the table of transitions.
    events, timed_events, event_log_times
        For each cell: the stays that took its exit, those of them longer than zero, and the sum
        of their log durations.
    log_times, weights, stay_bounds
        Each stay's log duration and weight, and where each profile's stays begin. A stay of zero
        stands at the clock's resolution with half the weight.
    shape_classes, shape_class
        The distinct values of the shape's variables, and which of them each cell has.
    """

    profile: Integers
    transition: Integers
    events: Floats
    timed_events: Floats
    event_log_times: Floats
    log_times: Floats
    weights: Floats
    stay_bounds: Integers
    design: Design
    by_exit: Factored
    by_profile: Factored
    groupings: dict[str, slice]
    shape_design: Design
    shape_classes: pd.DataFrame
    shape_class: Integers

    @property
    def effect_count(self) -> int:
        return int(self.by_exit.rows.shape[1])

    def log_means(self, effects: Floats) -> Floats:
        parts = [(part.rows @ effects)[part.index] for part in (self.by_exit, self.by_profile)]
        return np.asarray(parts[0] + parts[1])


def collapse(stays: Stays) -> Cells:
    stay_profile, profiles = distinct_rows(stays.variables)
    exits = stays.transitions
    if profiles["state"].map(exits["from"].value_counts()).sum() > MAX_CELLS:
        raise InputError(
            f"The formula needs over {MAX_CELLS:,} combinations of covariates and exits, too many "
            "for memory. Round its continuous covariates, or merge rare behaviours."
        )
    pairs = (
        pd.DataFrame({"from": profiles["state"], "profile": profiles.index})
        .merge(exits[["from", "to"]].reset_index(names="transition"), on="from")
        .sort_values(["profile", "transition"], ignore_index=True)
    )
    table = profiles.iloc[pairs["profile"]].reset_index(drop=True)
    table["transition"] = table["|transition"] = pairs["from"] + ">" + pairs["to"]

    durations = stays.table["duration_s"]
    timed = (durations > 0).to_numpy()
    log_times = np.log(np.where(timed, durations, resolution_s(durations)))
    taken = pd.MultiIndex.from_frame(pairs[["profile", "to"]]).get_indexer(
        pd.MultiIndex.from_arrays([stay_profile, stays.table["next"]])
    )

    def sum_over_events(values: Floats) -> Floats:
        return np.bincount(taken[taken >= 0], values[taken >= 0], len(pairs)).astype(float)

    order = np.argsort(stay_profile, kind="stable")
    design, by_exit, by_profile, groupings = _predictors(stays, table)
    shape_class, shape_classes = distinct_rows(table[_names(stays.shape_formula.terms)])
    return Cells(
        profile=pairs["profile"].to_numpy(),
        transition=pairs["transition"].to_numpy(),
        events=sum_over_events(np.ones(len(timed))),
        timed_events=sum_over_events(timed.astype(float)),
        event_log_times=sum_over_events(log_times),
        log_times=log_times[order],
        weights=np.where(timed, 1.0, 0.5)[order],
        stay_bounds=np.searchsorted(stay_profile[order], np.arange(len(profiles) + 1)),
        design=design,
        by_exit=by_exit,
        by_profile=by_profile,
        groupings=groupings,
        shape_design=build_design(stays.shape_formula.terms, shape_classes),
        shape_classes=shape_classes,
        shape_class=shape_class,
    )


def _names(terms: tuple[Term, ...]) -> list[str]:
    return list(dict.fromkeys(str(variable) for term in terms for variable in term))


def _predictors(
    stays: Stays, table: pd.DataFrame
) -> tuple[Design, Factored, Factored, dict[str, slice]]:
    """Split the predictor in two, each with far fewer distinct rows than there are cells."""
    fixed_row, fixed_values = distinct_rows(table[_names(stays.formula.terms)])
    design = build_design(stays.formula.terms, fixed_values)
    end = len(design.names)
    groupings: dict[str, slice] = {}
    with_exit: dict[str, Integers] = {}
    without_exit: dict[str, Integers] = {}
    for grouping in stays.formula.groupings:
        name, columns = term_name(grouping), [f"|{variable.column}" for variable in grouping]
        level, levels = distinct_rows(table[columns])
        if len(levels) < 2:
            raise InputError(f"'{name}' has only one level. Take (1|{name}) out of the formula.")
        (with_exit if "|transition" in columns else without_exit)[name] = level + end
        groupings[name] = slice(end, end + len(levels))
        end += len(levels)

    def sum_indicators(effects: pd.DataFrame) -> scipy.sparse.csr_array:
        blank = scipy.sparse.csr_array((len(effects), end))
        return sum((indicators(column.to_numpy(), end) for _, column in effects.items()), blank)

    index, rows = distinct_rows(pd.DataFrame({"|fixed": fixed_row, **with_exit}))
    fixed = design.matrix[rows.pop("|fixed").to_numpy()]
    fixed.resize((len(rows), end))
    by_exit = Factored(fixed + sum_indicators(rows), index)
    index, rows = distinct_rows(pd.DataFrame(without_exit, index=table.index))
    return design, by_exit, Factored(sum_indicators(rows), index), groupings
