"""From a dataset and a spec to what the engine is given."""

import contextlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NotRequired, TypedDict

import numpy as np
import pandas as pd
from pydantic import JsonValue
from tracks.gps.step_rules import StepRules, fix_intervals_s, suggest_rules

from analysis.core.results import to_records
from analysis.hmm.chain.switching import Switching
from analysis.hmm.families.priors import MovementPriors
from analysis.hmm.families.registry import FAMILIES, family_named
from analysis.hmm.regression import StepRegression
from analysis.hmm.setup import Preset, Setup
from analysis.models.flight.preset import Flight
from analysis.models.flight.priors import paper_priors, scale_priors
from analysis.models.hidden_states.inputs import labels
from analysis.models.hidden_states.inputs.columns import (
    class_columns,
    labels_at_steps,
    measure_at_steps,
    profiles_of,
    values_at,
)
from analysis.models.hidden_states.planning import MOST_EFFECTS, rules_for
from analysis.models.hidden_states.spec import FlightSpec, MovementSpec
from analysis.models.movement.measures import Amount, Turn, further_column, measurement
from analysis.models.movement.preset import Movement
from analysis.regression.formulas import parse_formula
from tracks import Dataset, InputError
from tracks.gps.local_time import at_steps
from tracks.gps.steps.table import make_steps
from tracks.parts import PLANAR

# A thermal or a glide lasts minutes, so coarser fixes cannot tell them apart.
_LONGEST_OFFERED_STEP_S, _LONGEST_DEFAULT_STEP_S = 300, 600
_MOST_FIXES_TO_TRY = 300_000


def steps_of(dataset: Dataset, rules: StepRules, measures: Sequence[str] = ()) -> pd.DataFrame:
    """As `make_steps` gives them, with the further `measures`."""
    mapped, planar = "terrain" not in dataset.roles, dataset.layout == PLANAR
    steps = make_steps(dataset.table, rules, mapped_terrain=mapped, planar=planar)
    return steps.assign(
        **{
            further_column(name): measure_at_steps(dataset, steps, name)
            for name in measures
            if name != "climb_m"
        }
    )


def prepare(dataset: Dataset, spec: FlightSpec | MovementSpec) -> list[Setup]:
    """One for each number of states, with nothing yet that drives the switching."""
    rules = rules_for(dataset, spec)
    if isinstance(spec, FlightSpec):
        steps = steps_of(dataset, rules)
        presets: Sequence[Preset] = [_flight(steps, rules, spec)]
    else:
        families = {
            "climb_m" if name == "climb" else name: it for name, it in spec.streams().items()
        }
        steps = steps_of(dataset, rules, list(families))
        presets = [
            _movement(steps, families, spec, names) for names in _state_names(dataset, steps, spec)
        ]
    setups = [Setup(preset, rules, steps, Switching(len(preset.states))) for preset in presets]
    if len(setups) == 1:
        labels.check_matches(spec.matches(), presets[0].states)
    if spec.anchor:
        hints = labels.anchors(labels_at_steps(dataset, steps), presets[0].states, spec.matches())
        return [replace(setups[0], hints=hints)]
    return setups


def _flight(steps: pd.DataFrame, rules: StepRules, spec: FlightSpec) -> Flight:
    if not steps["altitude_start_m"].std() > 0:
        raise InputError(
            "The flight model needs altitudes, and these fixes have none that vary. Choose the "
            "column that holds them (--column altitude=NAME), or fit the movement model."
        )
    if spec.step_s is None and rules.step_s > _LONGEST_DEFAULT_STEP_S:
        raise InputError(
            f"A quarter of the fixes are {rules.step_s / 60:.0f} minutes apart or more, too far to "
            "tell flight modes apart. Fit the movement model or, if the tags also took faster "
            "fixes, give their interval (--step)."
        )
    priors = paper_priors(steps) if spec.preset == "paper" else scale_priors(steps, rules.step_s)
    return Flight(priors=priors.with_changes(spec.prior), has_terrain=steps["terrain"].std() > 1e-6)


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


def _movement(
    steps: pd.DataFrame, families: Mapping[str, str], spec: MovementSpec, names: tuple[str, ...]
) -> Movement:
    step, *others = (
        _amount(name, family, measurement(steps, name))
        for name, family in {"step_m": spec.family, **families}.items()
    )
    priors = MovementPriors().with_changes(spec.prior)
    preset = Movement(
        priors=priors,
        states=names,
        step=step,
        turn=Turn(family=spec.turn_family),
        others=tuple(others),
    )
    if len(set(preset.labels())) < len(preset.labels()):
        raise InputError(
            "Steps and turns are in the model already. Take them out of the further measures."
        )
    return preset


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
    factors, stepped = class_columns(dataset, formula), at_steps(dataset, setup.steps)
    profiles, rows = profiles_of(
        {name: values_at(stepped, name, factors, notes) for name in formula.columns}
    )
    regression = StepRegression(formula, rows)
    switching = Switching(setup.switching.states, regression, regression.encode(rows))
    if switching.extra_count > MOST_EFFECTS:
        raise InputError(
            f"The formula has {switching.extra_count:,} effects on the switches, over the limit of "
            f"{MOST_EFFECTS:,}. Use fewer states, terms or groups."
        )
    if not switching.extra_count:
        raise InputError(f"Nothing in '{text}' varies among these steps. Take it out.")
    if aliased := regression.predictor.fixed.aliased:
        notes.append(
            f"The data cannot tell {', '.join(aliased[:6])} from the other terms, so the model "
            "does without."
        )
    return replace(setup, switching=switching, profiles=profiles, notes=notes)


class Advice(TypedDict):
    suits_flight: bool
    flight_priors: NotRequired[list[dict[str, JsonValue]]]


def advise(dataset: Dataset, step_s: float | None = None) -> Advice:
    """Whether tracks suit the flight model, and its priors, unless those take long to find."""
    step_s = suggest_rules(fix_intervals_s(dataset.table), step_s).step_s
    if step_s <= _LONGEST_OFFERED_STEP_S and np.nan_to_num(dataset.table["altitude_m"].std()) > 0:
        with contextlib.suppress(InputError):
            (spec := FlightSpec(step_s=step_s)).check(dataset.outline())
            if len(dataset.table) > _MOST_FIXES_TO_TRY:
                return {"suits_flight": True}
            return {
                "suits_flight": True,
                "flight_priors": to_records(prepare(dataset, spec)[0].preset.priors.table()),
            }
    return {"suits_flight": False}
