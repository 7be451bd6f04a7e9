"""The flight analysis, from a dataset of fixes to a result."""

from typing import Any

import pandas as pd

from analysis.budgets.decoded import decoded_budget
from analysis.budgets.groups import budget_groups
from analysis.intervals import mean_and_interval
from analysis.movement import decoding
from analysis.movement.checks import predictive_checks
from analysis.movement.densities import emission_densities
from analysis.movement.exposure import time_in_zones
from analysis.movement.inference import FlightInference, infer
from analysis.movement.notes import unsupported_states, write_notes
from analysis.movement.preparation import Prepared, prepare
from analysis.movement.spec import FlightSpec
from analysis.movement.validation import compare_with_labels
from analysis.progress import SUMMARISING, Report
from analysis.results import Result
from tracks import Dataset


def fit_flight(dataset: Dataset, spec: FlightSpec, report: Report) -> Result:
    prepared = rules, steps, priors = prepare(dataset, spec)
    inference = infer(steps, priors, spec, report, keep_altitudes=bool(spec.height_band))

    report(SUMMARISING)
    states = decoding.step_states(steps, inference)
    checks, findings = predictive_checks(steps, inference, rules.step_s, spec.seed)
    groups = budget_groups(dataset, "track", spec.budget_by).iloc[steps["fix"]]
    tables = {
        "parameters": inference.posterior.table(),
        "priors": priors.table(),
        "budget": decoded_budget(
            groups, inference.paths, inference.probabilities, inference.states
        ),
        "transitions": transitions(inference),
        "states": states,
        "bouts": decoding.bouts(states, steps["segment"]),
        "track": decoding.track(dataset, steps, states, inference),
        "fixes": decoding.original_rows(dataset, steps, states, rules.step_s),
        "densities": emission_densities(steps, inference),
        "checks": checks,
        **inference.posterior.trace_tables(),
    }
    if len(dataset.relief):
        tables["relief"] = dataset.relief
    if spec.height_band or dataset.area:
        tables["exposure"] = time_in_zones(steps, inference, spec.band_m(), dataset.area)
    if "label" in dataset.roles:
        labels = dataset.covariates[dataset.roles["label"]].iloc[steps["fix"]]
        tables |= compare_with_labels(labels, states["state"], inference.states, spec.matches())
    summary = inference.posterior.diagnosis.summary() | describe(dataset, prepared, inference)
    summary |= {"model": spec.model, "checks": findings, "area": dataset.area}
    return Result(summary, tables, inference.posterior.to_arviz())


def describe(dataset: Dataset, prepared: Prepared, inference: FlightInference) -> dict[str, Any]:
    rules, steps, priors = prepared
    return {
        "notes": write_notes(dataset, prepared, inference),
        "states": list(inference.states),
        "unsupported_states": unsupported_states(inference),
        "step_s": rules.step_s,
        "gap_steps": rules.gap_steps,
        "min_steps": rules.min_steps,
        "steps": len(steps),
        "segments": steps["segment"].nunique(),
        "animals": steps["animal"].nunique(),
        "fixes_without_terrain": int(dataset.table["terrain"].isna().sum()),
        "priors": priors.model_dump(mode="json"),
    }


def transitions(inference: FlightInference) -> pd.DataFrame:
    pairs = pd.MultiIndex.from_product([inference.states] * 2, names=["from", "to"])
    columns = mean_and_interval(inference.posterior.of("switch"), "probability")
    return pairs.to_frame(index=False).assign(**columns)
