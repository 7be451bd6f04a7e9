"""The flight analysis, from a dataset of fixes to a result."""

import numpy as np
import pandas as pd

from analysis.budgets.decoded import decoded_budget
from analysis.budgets.groups import budget_groups
from analysis.intervals import mean_and_interval
from analysis.movement.inference import FlightInference, infer
from analysis.movement.notes import unsupported_states, write_notes
from analysis.movement.priors import FlightPriors, scale_priors
from analysis.movement.spec import FlightSpec
from analysis.progress import SUMMARISING, Report
from analysis.results import Result
from tracks import Dataset, InputError
from tracks.gps.steps import StepRules, make_steps, suggest_step_s

# A thermal or a glide lasts minutes, so coarser fixes cannot tell them apart.
_LONGEST_DEFAULT_STEP_S = 600


def fit_flight(dataset: Dataset, spec: FlightSpec, report: Report) -> Result:
    step_s = spec.step_s or suggest_step_s(dataset.table)
    steps = make_steps(dataset.table, StepRules(step_s))
    _check_suitable(steps, step_s, spec)
    if not steps["terrain"].std() > 0:
        steps["terrain"] = np.nan
    priors = FlightPriors() if spec.priors == "paper" else scale_priors(steps, step_s)

    groups = budget_groups(dataset, "track").iloc[steps["fix"]]
    cells = groups.groupby(list(groups.columns), sort=False).ngroup().to_numpy()
    inference = infer(steps, cells, priors, spec, report)

    report(SUMMARISING)
    states = _states(steps, inference)
    tables = {
        "parameters": inference.posterior.table(),
        "budget": decoded_budget(groups.drop_duplicates(), inference.counts, inference.states),
        "transitions": _transitions(inference),
        "states": states,
        "bouts": _bouts(states, steps["segment"]),
        "track": _track(steps, states, inference),
    }
    summary = inference.posterior.diagnosis.summary() | {
        "model": spec.model,
        "notes": write_notes(dataset.table, steps, inference),
        "states": list(inference.states),
        "unsupported_states": unsupported_states(inference),
        "step_s": step_s,
        "steps": len(steps),
        "segments": steps["segment"].nunique(),
        "animals": steps["animal"].nunique(),
        "priors": priors.model_dump(mode="json"),
    }
    return Result(summary, tables, inference.posterior.to_arviz())


def _check_suitable(steps: pd.DataFrame, step_s: float, spec: FlightSpec) -> None:
    if not steps["altitude_start_m"].std() > 0:
        raise InputError(
            "The flight model needs altitudes, and these fixes have none that vary. "
            "Choose the column that holds them (--column altitude=NAME)."
        )
    if spec.step_s is None and step_s > _LONGEST_DEFAULT_STEP_S:
        raise InputError(
            f"A quarter of the fixes are {step_s / 60:.0f} minutes apart or more, too far to tell "
            "flight modes apart. If the tags also took faster fixes, give their interval (--step)."
        )


def _transitions(inference: FlightInference) -> pd.DataFrame:
    pairs = pd.MultiIndex.from_product([inference.states] * 2, names=["from", "to"])
    columns = mean_and_interval(inference.posterior.of("switch"), "probability")
    return pairs.to_frame(index=False).assign(**columns)


def _states(steps: pd.DataFrame, inference: FlightInference) -> pd.DataFrame:
    probabilities = pd.DataFrame(inference.probabilities, columns=list(inference.states))
    return (
        steps[["animal", "start", "end"]]
        .assign(state=probabilities.idxmax(axis=1))
        .join(probabilities.round(8).add_prefix("p_"))
    )


def _bouts(states: pd.DataFrame, segment: pd.Series) -> pd.DataFrame:
    begins = (states["state"] != states["state"].shift()) | (segment != segment.shift())
    columns = {"animal": "first", "start": "first", "end": "last", "state": "first"}
    return states.groupby(begins.cumsum()).agg(columns).reset_index(drop=True)


def _track(steps: pd.DataFrame, states: pd.DataFrame, inference: FlightInference) -> pd.DataFrame:
    """Each step's two ends in space, with the smoothed altitude wherever any was measured."""
    anchored = steps.groupby("segment")["altitude_start_m"].transform("count").to_numpy() > 0
    altitudes = np.where(anchored[:, None], inference.altitudes_m, np.nan).round(2)
    places = ["longitude", "latitude", "end_longitude", "end_latitude"]
    return steps[["animal", "track", "segment", "start", *places]].assign(
        altitude_m=altitudes[:, 0],
        end_altitude_m=altitudes[:, 1],
        state=states["state"],
        probability=inference.probabilities.max(axis=1).round(4),
    )
