"""Comparing budgets between groups, from a dataset to a result."""

import functools
import time
from dataclasses import replace
from typing import cast

import numpy as np
import pandas as pd

from analysis.core.progress import SUMMARISING, Progress, Report
from analysis.core.results import Result
from analysis.core.saved_models import Reusable
from analysis.core.suitability import summarise_checks
from analysis.inference.posterior import combine
from analysis.inference.ranking import leave_one_out, rank
from analysis.models.budget.checks import check_means
from analysis.models.budget.contrasts import contrast_table
from analysis.models.budget.estimates import estimate_shares, own_shares, rare_estimates
from analysis.models.budget.grid import make_grid
from analysis.models.budget.planning import Plan, make_plan
from analysis.models.budget.share_model import (
    ShareDesign,
    ShareFit,
    design_for,
    fit_shares,
    unit_log_likelihoods,
)
from analysis.models.budget.spec import BudgetSpec
from analysis.models.budget.spreads import unequal_spreads
from analysis.models.budget.summary import BudgetSummary
from analysis.models.budget.units import Units, make_units
from analysis.models.states.found import DECODING_SHARE, find_states
from analysis.regression.formulas import Formula, Grouping, Variable, columns_of
from analysis.regression.mixed.effects import random_effects
from analysis.regression.study.description import noun
from analysis.sequences.budget import groups_with
from analysis.sequences.observed import observed_budget, observed_transitions
from analysis.sequences.subjects import subject_tables
from analysis.sequences.timeline_table import bout_timeline, counted_time
from analysis.sequences.timelines import Timeline, decoded_timeline, observed_timeline
from tracks import Dataset, InputError
from tracks.errors import quoted
from tracks.ethograms.budgets import denominator, in_channel
from tracks.parts import Bouts

Tables = dict[str, pd.DataFrame]


def run(dataset: Dataset, spec: BudgetSpec, earlier: Reusable | None, report: Report) -> Result:
    """Compares an ethogram's budgets, or those of tracks once their states have been found."""
    treatments, grouped_by = spec.treatments(), spec.grouped_by
    if not dataset.has(Bouts):
        found = find_states(dataset, spec, earlier, report)
        result = compare(
            decoded_timeline(found.dataset, found.sequences), spec, report, DECODING_SHARE
        )
        tables = found.overview(treatments, grouped_by) | found.transitions(spec.seed)
        return found.add_to(result, tables)
    dataset = in_channel(dataset, spec.channel)
    timeline, groups = observed_timeline(dataset), groups_with(dataset, treatments)
    result = compare(timeline, spec, report, 0.05)
    tables = {
        "budget": observed_budget(dataset, (), treatments, grouped_by),
        "transitions": observed_transitions(dataset, treatments, grouped_by),
        "timeline": bout_timeline(dataset, groups),
        "counted": counted_time(dataset, groups),
        **subject_tables(dataset),
    }
    summary = cast(BudgetSummary, result.summary)
    summary["states"], summary["denominator"] = timeline.states, denominator(dataset)
    return Result(summary, tables | result.tables, result.posterior)


def compare(timeline: Timeline, spec: BudgetSpec, report: Report, done_before: float) -> Result:
    """Fits each state's share of time, and gives the estimates, the contrasts and their checks.

    `done_before` is the fraction of the progress that earlier work has taken.
    """
    plan = make_plan(timeline.circumstances, timeline.lengths, spec)
    units, formulas = make_units(timeline, plan, spec.without), plan.formulas
    designs, notes = _designs(plan, units, spec)
    grid = make_grid(designs[0])
    fits = _fit_each_state(units, designs, spec, report, done_before)
    report(SUMMARISING)
    main = {state: own[0] for state, own in fits.items()}
    posterior = combine({state: fit.mixed.posterior for state, fit in main.items()})
    estimates = estimate_shares(main, units, grid)
    tables = {
        "parameters": posterior.table(),
        **posterior.trace_tables(),
        "estimates": estimates.table(),
        "own_shares": own_shares(units, grid),
        "contrasts": contrast_table(estimates, formulas[0], plan.judging),
        "random_effects": _by_state({state: _random_effects(fit) for state, fit in main.items()}),
    }
    if rare := [state for state in units.states if state not in fits]:
        parts = [tables["estimates"], rare_estimates(units, grid, rare)]
        tables["estimates"] = pd.concat(parts, ignore_index=True)
        notes.append(
            f"{quoted(rare)} is seen in under two tracks or observations, and has no model."
        )
    if len(formulas) > 1:
        tables["candidates"] = _by_state(
            {state: _rank(units, state, formulas, own) for state, own in fits.items()}
        )
    own: BudgetSummary = {
        "model": spec.model,
        "notes": plan.notes + notes,
        "formula": formulas[0].text,
        "units": len(units.table),
        "animals": units.table["animal"].nunique(),
    }
    summary: BudgetSummary = {
        **posterior.diagnosis.summary(),
        **own,
        **plan.judging.summary(),
        **summarise_checks([check_means(tables["estimates"], tables["contrasts"])]),
    }
    return Result(summary, tables, posterior.to_arviz())


def _designs(plan: Plan, units: Units, spec: BudgetSpec) -> tuple[list[ShareDesign], list[str]]:
    """One for each formula, and notes about the first."""
    formulas, residual_by, notes = plan.formulas, None, []
    parts = plan.judging.design.partitions
    if not spec.formula and (treatment := unequal_spreads(units, plan.judging.design)):
        name = treatment.name

        def apart(grouping: Grouping) -> Grouping:
            is_unit = parts.same(tuple(columns_of([grouping.by])), treatment.unit)
            if is_unit and grouping.terms == ((),):
                return Grouping(grouping.by, ((Variable(name),),), correlated=False)
            return grouping

        formulas = [replace(it, groupings=tuple(map(apart, it.groupings))) for it in formulas]
        residual_by = name if parts.same(plan.unit, treatment.unit) else None
        notes.append(
            f"The {noun(treatment.unit)} may vary more at one level of {name} than at another, "
            "so each level has its own SD."
        )
    factors = plan.circumstances.factors
    designs = [design_for(it, units.table, factors, residual_by=residual_by) for it in formulas]
    if aliased := designs[0].predictor.fixed.aliased:
        notes.append(
            f"The data cannot tell {quoted(aliased, 6)} from the other terms, so the model does "
            "without."
        )
    return designs, notes


def _fit_each_state(
    units: Units, designs: list[ShareDesign], spec: BudgetSpec, report: Report, done_before: float
) -> dict[str, list[ShareFit]]:
    seen = np.flatnonzero((units.shares > 1e-3).sum(axis=0) >= 2)
    if not len(seen):
        raise InputError("No state is seen in two tracks or observations. Add data.")
    fits: dict[str, list[ShareFit]] = {units.states[at]: [] for at in seen}
    total, began = len(seen) * len(designs), time.monotonic()
    each = spec.model_copy(update={"sampling_limit_s": spec.sampling_limit_s / len(seen)})

    def show(done: int, progress: Progress) -> None:
        left_s, reached = progress.seconds_left, done + progress.fraction
        if left_s is not None or done:
            each_s = (time.monotonic() - began) / reached
            left_s = (each_s if left_s is None else left_s) + each_s * (total - done - 1)
        fraction = done_before + (0.95 - done_before) * reached / total
        report(Progress(f"Comparing groups: model {done + 1} of {total}", fraction, left_s))

    for done, (at, design) in enumerate((at, design) for at in seen for design in designs):
        shares, sizes = units.shares[:, at], units.sizes[:, at]
        fits[units.states[at]].append(
            fit_shares(design, shares, sizes, each, functools.partial(show, done))
        )
    return fits


def _by_state(tables: Tables) -> pd.DataFrame:
    return pd.concat(tables, names=["state"]).reset_index(level=0).reset_index(drop=True)


def _random_effects(fit: ShareFit) -> pd.DataFrame:
    predictor = fit.design.predictor
    return random_effects(fit.mixed, {each: predictor.span(each) for each in predictor.groups[:-1]})


def _rank(units: Units, state: str, formulas: list[Formula], fits: list[ShareFit]) -> pd.DataFrame:
    at = units.states.index(state)
    data = (units.shares[:, at], units.sizes[:, at])
    return rank(
        [formula.text for formula in formulas],
        [leave_one_out(unit_log_likelihoods(fit, *data)) for fit in fits],
        [fit.mixed.posterior.diagnosis.summary()["verdict"] for fit in fits],
    )
