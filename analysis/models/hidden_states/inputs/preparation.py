"""From a dataset and a spec to what the engine is given."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from analysis.core.arrays import Integers
from analysis.hmm.chain.switching import Switching
from analysis.hmm.families.priors import MovementPriors
from analysis.hmm.families.registry import FAMILIES, family_named
from analysis.hmm.long_steps import has_long_steps
from analysis.hmm.regression import StepRegression
from analysis.hmm.setup import Setup
from analysis.models.flight.preset import Flight
from analysis.models.flight.readings import with_doubts
from analysis.models.flight.scaling import altitude_error, paper_priors, scale_priors
from analysis.models.flight.states import COLUMNS, OROGRAPHIC
from analysis.models.flight.within_steps import with_fixes_within
from analysis.models.hidden_states.inputs import labels
from analysis.models.hidden_states.inputs.columns import (
    class_columns,
    labels_at_steps,
    measure_at_steps,
    profiles_of,
    values_at,
)
from analysis.models.hidden_states.planning import (
    MOST_EFFECTS,
    Plan,
    intervals_in,
    plan_means,
    rules_for,
)
from analysis.models.hidden_states.spec import FlightSpec, MovementSpec
from analysis.models.movement.means import Means, means_column
from analysis.models.movement.measures import Amount, Turn, further_column, measurement
from analysis.models.movement.preset import Movement
from analysis.regression.formulas import Formula, parse_formula
from tracks import Dataset, InputError
from tracks.gps.local_time import at_steps
from tracks.gps.steps.rules import StepRules
from tracks.gps.steps.table import make_steps, reach_m
from tracks.parts import PLANAR

_MOST_EFFECTS_ON_A_MEAN = MOST_EFFECTS // 2
_LONGEST_DEFAULT_STEP_S = 600


def steps_of(dataset: Dataset, rules: StepRules, measures: Sequence[str] = ()) -> pd.DataFrame:
    """As `make_steps` gives them, with their `reach_m` and the further `measures`."""
    mapped, planar = "terrain" not in dataset.roles, dataset.layout == PLANAR
    steps = make_steps(dataset.table, rules, mapped_terrain=mapped, planar=planar)
    further = {
        further_column(name): measure_at_steps(dataset, steps, name)
        for name in measures
        if name != "climb_m"
    }
    return steps.assign(reach_m=reach_m(steps, planar), **further)


def flight_steps(dataset: Dataset, rules: StepRules, error_m: float | None = None) -> pd.DataFrame:
    """With what the fixes within them show, and with doubts about their altitudes."""
    steps = with_fixes_within(steps_of(dataset, rules), dataset, rules.step_s)
    return with_doubts(steps, error_m or altitude_error(steps)[0])


class Prepared(NamedTuple):
    """A setup for each number of states, with nothing yet that drives the switching.

    `means` has the plan of each measure that has a formula for its means.
    """

    setups: list[Setup]
    means: dict[str, Plan]


def prepare(dataset: Dataset, spec: FlightSpec | MovementSpec) -> Prepared:
    """A flight model has every mode that its data might show."""
    rules = rules_for(dataset, spec, intervals_in(dataset))
    if isinstance(spec, FlightSpec):
        setups, means = [_flight(dataset, rules, spec)], dict[str, Plan]()
    else:
        setups, means = _movements(dataset, rules, spec)
    states = setups[0].preset.states
    if len(setups) == 1:
        labels.check_matches(spec.matches(), states)
    if spec.anchor:
        hints = labels.anchors(labels_at_steps(dataset, setups[0].steps), states, spec.matches())
        setups = [replace(setups[0], hints=hints)]
    return Prepared(setups, means)


def _flight(dataset: Dataset, rules: StepRules, spec: FlightSpec) -> Setup:
    if not dataset.table["altitude_m"].std() > 0:
        raise InputError(
            "The flight model needs altitudes, and these fixes have none that vary. Choose the "
            "column that holds them (--column altitude=NAME), or fit the movement model."
        )
    if spec.step_s is None and rules.step_s > _LONGEST_DEFAULT_STEP_S:
        raise InputError(
            f"The fixes are mostly {rules.step_s / 60:.0f} minutes apart, too far to tell flight "
            "modes apart. Fit the movement model or, if the tags also took faster fixes, give "
            "their interval (--step)."
        )
    is_paper = spec.preset == "paper"
    steps = steps_of(dataset, rules) if is_paper else flight_steps(dataset, rules)
    priors = paper_priors(steps) if is_paper else scale_priors(steps, rules.step_s)
    preset = Flight(
        priors=priors.with_changes(spec.prior), has_terrain=steps["terrain"].std() > 1e-6
    )
    if not is_paper:
        if (error_m := preset.priors.altitude_error_m) != priors.altitude_error_m:
            steps = with_doubts(steps, error_m)
        modes = [it for it in COLUMNS if preset.has_terrain or it != OROGRAPHIC]
        preset = preset.changed(modes=modes, has_long_steps=has_long_steps(steps))
    return Setup(preset, rules, steps, Switching(len(preset.states)))


def _movements(
    dataset: Dataset, rules: StepRules, spec: MovementSpec
) -> tuple[list[Setup], dict[str, Plan]]:
    families = {"climb_m" if name == "climb" else name: it for name, it in spec.streams().items()}
    steps, notes = steps_of(dataset, rules, list(families)), list[str]()
    amounts = [
        _amount(name, family, measurement(steps, name))
        for name, family in {"step_m": spec.family, **families}.items()
    ]
    stepped = at_steps(dataset, steps) if spec.mean else dataset
    plans = plan_means(stepped, spec)
    for at, amount in enumerate(amounts):
        if plan := plans.get(amount.name):
            amounts[at], columns = _with_means(amount, stepped, plan.formula, notes)
            steps = steps.assign(**columns)
    if spec.lean == "yes" or spec.own_means == "yes":
        _check_shiftable(amounts[0])
    presets = [
        Movement(
            priors=MovementPriors().with_changes(spec.prior),
            states=names,
            step=amounts[0],
            turn=Turn(family=spec.turn_family),
            others=tuple(amounts[1:]),
            has_long_steps=has_long_steps(steps),
        )
        for names in _state_names(dataset, steps, spec)
    ]
    if len(set(presets[0].labels())) < len(presets[0].labels()):
        raise InputError(
            "Steps and turns are in the model already. Take them out of the further measures."
        )
    return [
        Setup(it, rules, steps, Switching(len(it.states)), notes=notes) for it in presets
    ], plans


def _check_shiftable(amount: Amount) -> None:
    if not amount.record.shifted:
        raise InputError(
            f"The mean of the {amount.record.title} family cannot move from step to step. Choose "
            "another family, or leave out --mean, --lean and --own-means."
        )


def _with_means(
    amount: Amount, stepped: Dataset, text: str, notes: list[str]
) -> tuple[Amount, dict[str, pd.Series]]:
    """And the columns that the steps need for them."""
    _check_shiftable(amount)
    if not (formula := parse_formula(text)).columns:
        return amount, {}
    columns, _, regression = _regression(stepped, formula, notes)
    means = Means(fitted_to=regression.to_json())
    _check_effects(len(means.owners), text, "a state's mean", _MOST_EFFECTS_ON_A_MEAN)
    own = {means_column(amount.name, name): values for name, values in columns.items()}
    return amount.changed(means=means), own


def _state_names(
    dataset: Dataset, steps: pd.DataFrame, spec: MovementSpec
) -> list[tuple[str, ...]]:
    if spec.state_name:
        return [spec.state_name]
    if spec.anchor and not spec.match_label:
        names = tuple(
            steps["step_m"].groupby(labels_at_steps(dataset, steps)).mean().sort_values().index
        )
        if len(names) not in (spec.counts() if spec.states else range(2, 7)):
            raise InputError(
                f"There are {len(names)} labels, so they cannot each have a state. Say which "
                "states each may be, as in --match-label resting=state_1."
            )
        return [tuple(re.sub("[>+]", " ", name) for name in names)]
    return [tuple(f"state_{at + 1}" for at in range(count)) for count in spec.counts()]


def _amount(name: str, family: str, values: pd.Series) -> Amount:
    family = family or ("normal" if (values < 0).any() else "gamma")
    if family_named(family).support == "positive" and (values < 0).any():
        signed = " or ".join(each.name for each in FAMILIES if each.support == "real")
        raise InputError(f"'{name}' has values below zero, so its family must be {signed}.")
    if values[values != 0].round(9).nunique() < 5:
        raise InputError(
            f"'{name}' has under five different values besides zero, too few to model."
        )
    return Amount.of(name, family, values)


def with_covariates(setup: Setup, dataset: Dataset, text: str) -> Setup:
    """The setup with switching that follows the formula in `text`; unchanged if it names no column.

    A formula with no effects on the switches, or too many, is refused.
    """
    formula, notes = parse_formula(text), list(setup.notes)
    if not formula.columns:
        return setup
    _, profiles, regression = _regression(at_steps(dataset, setup.steps), formula, notes)
    switching = Switching(setup.switching.states, regression, regression.encode(regression.rows))
    _check_effects(switching.extra_count, text, "the switches", MOST_EFFECTS)
    return replace(setup, switching=switching, profiles=profiles, notes=notes)


def _regression(
    stepped: Dataset, formula: Formula, notes: list[str]
) -> tuple[dict[str, pd.Series], Integers, StepRegression]:
    """The formula's columns, each step's row among their distinct ones, and the regression."""
    factors = class_columns(stepped, formula)
    columns = {name: values_at(stepped, name, factors, notes) for name in formula.columns}
    profiles, rows = profiles_of(columns)
    regression = StepRegression(formula, rows)
    if aliased := regression.predictor.fixed.aliased:
        notes.append(
            f"The data cannot tell {', '.join(aliased[:6])} from the other terms, so the model "
            "does without."
        )
    return columns, profiles, regression


def _check_effects(count: int, text: str, on: str, most: int) -> None:
    if count > most:
        raise InputError(
            f"The formula has {count:,} effects on {on}, over the limit of {most:,}. Use fewer "
            "states, terms or groups."
        )
    if not count:
        raise InputError(f"Nothing in '{text}' varies among these steps. Take it out.")
