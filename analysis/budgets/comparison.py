"""Comparing budgets between groups, from a dataset to a result."""

import time

import numpy as np
import pandas as pd

from analysis.budgets import effects
from analysis.budgets.groups import budget_groups
from analysis.budgets.observed import observed_budget, observed_transitions
from analysis.budgets.share_model import ShareFit, design_for, fit_shares, unit_log_likelihoods
from analysis.budgets.spec import SIMPLER, BudgetSpec
from analysis.budgets.timelines import Circumstances, Timeline, decoded_timeline, observed_timeline
from analysis.budgets.units import Units, make_units
from analysis.exploring.timeline import bout_timeline
from analysis.formulas import Formula, parse_formula, simpler_formulas
from analysis.mixed.effects import random_effects
from analysis.movement.bridge import DECODING_SHARE, find_states
from analysis.movement.reporting import overview
from analysis.movement.reuse import Saved
from analysis.posterior import combine
from analysis.progress import SUMMARISING, Progress, Report, ignore
from analysis.ranking import leave_one_out, rank
from analysis.results import Result
from tracks import Dataset, InputError
from tracks.errors import quoted
from tracks.ethograms.budgets import denominator, in_channel

Tables = dict[str, pd.DataFrame]


def fit_budget(dataset: Dataset, spec: BudgetSpec, saved: Saved | None, report: Report) -> Result:
    if dataset.kind == "gps":
        states = find_states(dataset, spec, saved, report)
        result = compare(decoded_timeline(dataset, states.decoded), spec, report, DECODING_SHARE)
        transitions = pd.DataFrame(states.model["tables"]["transitions"])
        return states.beneath(
            result, overview(dataset, states.decoded) | {"transitions": transitions}
        )
    dataset = in_channel(dataset, spec.channel)
    result = compare(timeline := observed_timeline(dataset), spec, report, 0.05)
    tables = {"budget": observed_budget(dataset), "transitions": observed_transitions(dataset)}
    tables["timeline"] = bout_timeline(dataset, budget_groups(dataset, "observation"))
    facts = {"states": timeline.states, "denominator": denominator(dataset)}
    return Result(facts | result.summary, tables | result.tables, result.posterior)


def compare(timeline: Timeline, spec: BudgetSpec, report: Report, done_before: float) -> Result:
    formulas = _formulas(spec, timeline.circumstances)
    variables = list(dict.fromkeys(column for formula in formulas for column in formula.columns))
    units = make_units(timeline, variables, spec.without)
    fits = _fit_each_state(units, formulas, spec, report, done_before)
    report(SUMMARISING)
    main = {state: own[0] for state, own in fits.items()}
    posterior = combine({state: fit.mixed.posterior for state, fit in main.items()})
    pairs = {
        state: effects.estimates_and_contrasts(formulas[0], fit) for state, fit in main.items()
    }
    tables = {
        "parameters": posterior.table(),
        **posterior.trace_tables(),
        "estimates": _by_state({state: pair[0] for state, pair in pairs.items()}),
        "contrasts": _by_state({state: pair[1] for state, pair in pairs.items()}),
        "random_effects": _by_state({state: _random_effects(fit) for state, fit in main.items()}),
    }
    if len(formulas) > 1:
        tables["candidates"] = _by_state(
            {state: _rank(units, state, formulas, own) for state, own in fits.items()}
        )
    summary = posterior.diagnosis.summary() | {
        "model": spec.model,
        "notes": units.notes + _notes(units, formulas[0], main),
        "formula": formulas[0].text,
        "units": len(units.table),
        "animals": units.table["animal"].nunique(),
    }
    return Result(summary, tables, posterior.to_arviz())


def _formulas(spec: BudgetSpec, circumstances: Circumstances) -> list[Formula]:
    units = circumstances.columns[["animal", circumstances.observation]].drop_duplicates()
    replicated = 3 <= units["animal"].nunique() < len(units)
    main = parse_formula(spec.formula or ("1 + (1|animal)" if replicated else "1"))
    formulas = [main]
    for text in spec.candidate:
        formulas += simpler_formulas(main) if text == SIMPLER else [parse_formula(text)]
    firsts: dict[object, Formula] = {}
    for formula in formulas:
        firsts.setdefault((formula.terms, formula.groupings), formula)
    return list(firsts.values())


def _fit_each_state(
    units: Units, formulas: list[Formula], spec: BudgetSpec, report: Report, done_before: float
) -> dict[str, list[ShareFit]]:
    designs = [design_for(formula, units.table) for formula in formulas]
    seen = np.flatnonzero((units.shares > 1e-3).sum(axis=0) >= 2)
    if not len(seen):
        raise InputError("No state is seen in two tracks or observations. Add data.")
    fits: dict[str, list[ShareFit]] = {units.states[at]: [] for at in seen}
    total, began = len(seen) * len(designs), time.monotonic()
    each = spec.model_copy(update={"sampling_limit_s": spec.sampling_limit_s / len(seen)})
    for done, (at, design) in enumerate((at, design) for at in seen for design in designs):
        left_s = (time.monotonic() - began) / done * (total - done) if done else None
        fraction = done_before + (0.95 - done_before) * done / total
        report(Progress(f"Comparing groups: model {done + 1} of {total}", fraction, left_s))
        fits[units.states[at]].append(
            fit_shares(design, units.shares[:, at], units.sizes[:, at], each, ignore)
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


def _notes(units: Units, formula: Formula, fits: dict[str, ShareFit]) -> list[str]:
    notes = []
    if rare := [state for state in units.states if state not in fits]:
        notes.append(
            f"{quoted(rare)} is seen in under two tracks or observations, and has no model."
        )
    if aliased := next(iter(fits.values())).design.predictor.fixed.aliased:
        notes.append(
            f"The data cannot tell {quoted(aliased, 6)} from the other terms, so the model does "
            "without."
        )
    animals = units.table["animal"]
    columns = formula.group_columns
    by_animal = any(animals.groupby(units.table[name]).nunique().max() == 1 for name in columns)
    if 1 < animals.nunique() < len(animals) and not by_animal:
        notes.append(
            "Animals appear more than once, but the formula has no (1|animal). Differences between "
            "groups of animals may then look surer than they are."
        )
    return notes
