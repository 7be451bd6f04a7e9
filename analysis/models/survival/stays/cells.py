"""Stays collapsed into cells that share a linear predictor.

Stays alike in state and in every variable form a *profile*. A *cell* is a profile with one of its
state's exits. No stay is ever expanded into a row for each exit.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.core.arrays import Floats, Integers
from analysis.models.survival.stays.keys import CONSTANT, EXIT, PROFILE, RISK, SHAPE_CLASS
from analysis.models.survival.stays.table import Stays, with_exits
from analysis.regression.matrices import Design, Matrix, build_design
from analysis.regression.mixed.predictor import Groups, Predictor, build_predictor, names_in
from analysis.regression.own_columns import grouping_key
from analysis.regression.variables import distinct_rows
from tracks import InputError

MAX_CELLS, MAX_FREE_CELLS = 5_000_000, 1_500_000


@dataclass(frozen=True)
class Factored:
    """A matrix with a row for each cell, stored as its distinct `rows` and an `index` to them."""

    rows: Matrix
    index: Integers


@dataclass(frozen=True)
class Cells:
    """Cells are in order of profile, then exit. So are the *times*, which are the stays and more.

    A cell's log mean is its row of `by_exit` plus its row of `by_profile`, times the effects.

    Attributes
    ----------
    profile, transition
        Each cell's profile, and its row in the table of transitions.
    profiles, stay_profile
        Each profile's variables and `|risk`, and each stay's profile, in the stays' own order.
    events, timed_events, event_log_times
        For each cell: the stays that took its exit, those of them longer than zero, and the sum
        of their log durations.
    log_times, weights, taken, stay_bounds
        Each time's log, its weight, and the cell whose exit it took or -1; and where each profile's
        begin. A stay of zero stands at the clock's resolution with half the weight. A minimum bout
        is a time with the weight of minus the profile's stays.
    shape_classes, shape_class
        The distinct values of the shape's variables, and which of them each cell has.
    """

    profile: Integers
    transition: Integers
    profiles: pd.DataFrame
    stay_profile: Integers
    events: Floats
    timed_events: Floats
    event_log_times: Floats
    log_times: Floats
    weights: Floats
    taken: Integers
    stay_bounds: Integers
    predictor: Predictor
    by_exit: Factored
    by_profile: Factored
    shape_design: Design
    shape_classes: pd.DataFrame
    shape_class: Integers

    def design(self, cells: Integers | slice = slice(None)) -> Matrix:
        return sum(part.rows[part.index[cells]] for part in (self.by_exit, self.by_profile))


def collapse(stays: Stays, like: Cells | None = None) -> Cells:
    """With the very effects of the cells it is to be `like`, so that fits can be pooled."""
    exits, variables = stays.transitions, stays.variables(stays.columns)
    stay_profile, profiles = distinct_rows(variables.assign(**{RISK: stays.table["risk"]}))
    most = MAX_FREE_CELLS if stays.family == "free" else MAX_CELLS
    if profiles[RISK].map(exits["risk"].value_counts()).sum() > most:
        raise InputError(
            f"The formula needs over {most:,} combinations of covariates and exits, too many "
            "for memory. Round its continuous covariates, or merge rare behaviours."
        )
    table = with_exits(profiles, exits)
    profile, transition = table[PROFILE].to_numpy(), table[EXIT].to_numpy()
    taken = pd.MultiIndex.from_arrays([profile, exits["to"].take(transition)]).get_indexer(
        pd.MultiIndex.from_arrays([stay_profile, stays.table["next"]])
    )
    durations = stays.table["duration_s"].to_numpy()
    log_times = np.log(np.where(durations > 0, durations, stays.resolution_s))

    def sum_over_events(values: Floats) -> Floats:
        return np.bincount(taken[taken >= 0], values[taken >= 0], len(table)).astype(float)

    floors = stays.table["floor_s"].groupby(stay_profile).agg(["first", "size"])
    floors = floors[floors["first"] > 0]
    owners = np.r_[stay_profile, floors.index]
    order = np.argsort(owners, kind="stable")
    events = sum_over_events(np.ones(len(taken)))
    shrunk = "transition" if stays.shrinks else None
    predictor = like.predictor if like else build_predictor(stays.formula, table, events, shrunk)
    if like:
        shape_design, shape_classes = like.shape_design, like.shape_classes
        keys = table[list(shape_classes)].assign(**{CONSTANT: 0})
        shape_class = keys.merge(
            shape_classes.assign(**{CONSTANT: 0, SHAPE_CLASS: shape_classes.index}), "left"
        )[SHAPE_CLASS].to_numpy()
    else:
        shape_class, shape_classes = distinct_rows(table[names_in(stays.shape_formula.terms)])
        shape_design = build_design(stays.shape_formula.terms, shape_classes)
    return Cells(
        profile,
        transition,
        profiles,
        stay_profile,
        events,
        sum_over_events((durations > 0).astype(float)),
        sum_over_events(log_times),
        np.r_[log_times, np.log(floors["first"])][order],
        np.r_[np.where(durations > 0, 1.0, 0.5), -floors["size"]][order],
        np.r_[taken, np.full(len(floors), -1)][order],
        np.searchsorted(owners[order], np.arange(len(profiles) + 1)),
        predictor,
        *_factor(predictor, table),
        shape_design,
        shape_classes,
        shape_class,
    )


def _factor(predictor: Predictor, table: pd.DataFrame) -> tuple[Factored, Factored]:
    """Split the predictor in two, each with far fewer distinct rows than there are cells."""

    def part(groups: list[Groups], fixed: bool) -> Factored:
        names = [name for each in groups for name in each.columns]
        names += [name for each in predictor.curves * fixed for name in each.columns]
        names += names_in(predictor.formula.terms) * fixed
        index, rows = distinct_rows(table[list(dict.fromkeys(names))])
        return Factored(predictor.encode(rows, groups, fixed=fixed), index)

    by_exit = [
        each
        for each in predictor.groups
        if {"transition", grouping_key("transition")} & {*each.columns}
    ]
    others = [each for each in predictor.groups if each not in by_exit]
    return part(by_exit, fixed=True), part(others, fixed=False)
