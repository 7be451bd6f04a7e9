"""The tables and the summary of decoded tracks, from a new fit or an earlier one."""

from typing import Any

import pandas as pd

from analysis.core.suitability import summarise_checks
from analysis.hmm.decoder import Decoded
from analysis.hmm.setup import Preset
from analysis.models.hidden_states import decoding
from analysis.models.hidden_states.base_specs import Reporting
from analysis.models.hidden_states.checking import notes
from analysis.models.hidden_states.checking.checks import predictive_checks
from analysis.models.hidden_states.checking.densities import emission_densities
from analysis.models.hidden_states.checking.residuals import pseudo_residuals
from analysis.models.hidden_states.inputs.columns import labels_at_steps
from analysis.models.hidden_states.inputs.labels import about_the_labels, compare_with_labels
from analysis.models.movement.families import Amount, Turn
from analysis.models.movement.preset import Movement
from analysis.sequences.budget import groups_with, population_budget
from analysis.sequences.exposure import time_in_zones
from analysis.sequences.groups import as_columns
from analysis.sequences.timeline_table import step_timeline
from analysis.sequences.timelines import decoded_timeline
from tracks import Dataset
from tracks.gps.outlines import outline_of

_IN_WORDS = {
    "step_m": "step lengths",
    "turn_rad": "turns",
    "climb_m": "climbs",
    "weibull": "Weibull",
    "von_mises": "von Mises",
    "wrapped_cauchy": "wrapped Cauchy",
}


def _measures(preset: Preset) -> list[str]:
    if not isinstance(preset, Movement):
        return []
    measures: list[Amount | Turn] = [preset.step, preset.turn, *preset.others]
    return [
        f"{_IN_WORDS.get(it.name, it.name)} ({_IN_WORDS.get(it.family, it.family)})"
        for it in measures
    ]


def describe(dataset: Dataset, decoded: Decoded) -> dict[str, Any]:
    setup, steps = decoded.setup, decoded.setup.steps
    return {
        "notes": notes.about_the_data(dataset, setup) + notes.about_the_states(decoded),
        "states": list(decoded.states),
        "unsupported_states": notes.unsupported_states(decoded),
        "step_s": setup.rules.step_s,
        "gap_steps": setup.rules.gap_steps,
        "min_steps": setup.rules.min_steps,
        "steps": len(steps),
        "segments": steps["segment"].nunique(),
        "animals": steps["animal"].nunique(),
        "switching_formula": setup.switching.drivers.formula.text
        if setup.switching.drivers
        else None,
        "measures": _measures(setup.preset),
        "dwell": bool(setup.switching.ages),
        "fixes_without_terrain": int(dataset.table["terrain"].isna().sum()),
        "priors": setup.preset.priors.model_dump(mode="json"),
    }


def overview(
    dataset: Dataset,
    decoded: Decoded,
    by: tuple[str, ...] = (),
    treatments: tuple[str, ...] = (),
    grouped_by: tuple[str, ...] = (),
) -> dict[str, pd.DataFrame]:
    """What an analysis that builds on the states shows of them, too."""
    steps, states = decoded.setup.steps, decoding.step_states(decoded)
    groups = groups_with(dataset, by + treatments).iloc[steps["fix"]]
    timeline = decoded_timeline(dataset, decoded)
    design = timeline.circumstances.design(treatments, grouped_by)
    return {
        "budget": population_budget(timeline, groups, design),
        "timeline": step_timeline(steps, states["state"], groups, decoded.setup.rules.step_s),
        "states": states,
        "track": decoding.track(dataset, states, decoded).join(as_columns(groups)),
    }


def against_labels(dataset: Dataset, decoded: Decoded, spec: Reporting) -> dict[str, pd.DataFrame]:
    labels = labels_at_steps(dataset, decoded.setup.steps)
    states = decoding.step_states(decoded)["state"]
    return compare_with_labels(labels, states, decoded.states, spec.matches())


def in_zones(dataset: Dataset, decoded: Decoded, spec: Reporting) -> dict[str, pd.DataFrame]:
    if spec.height_band or dataset.area:
        return {"exposure": time_in_zones(dataset, decoded, spec.band_m())}
    return {}


def report_states(
    dataset: Dataset, decoded: Decoded, spec: Reporting, treatments: tuple[str, ...]
) -> tuple[dict[str, Any], dict[str, pd.DataFrame]]:
    tables = overview(dataset, decoded, spec.budget_by, treatments)
    steps = decoded.setup.steps
    states = tables["states"]
    checked = predictive_checks(decoded, spec.seed)
    tables |= {
        "bouts": decoding.bouts(states, steps["segment"]),
        "fixes": decoding.original_rows(dataset, steps, states, decoded.setup.rules.step_s),
        "densities": emission_densities(decoded),
        "checks": checked.table,
        "stays": checked.stays.assign(model="this model"),
        "residuals": pseudo_residuals(decoded, spec.seed),
    }
    if len(dataset.relief):
        tables["relief"] = dataset.relief
    tables |= in_zones(dataset, decoded, spec)
    summary = describe(dataset, decoded) | summarise_checks(checked.findings)
    if "label" in dataset.roles:
        tables |= against_labels(dataset, decoded, spec)
        summary["notes"] += about_the_labels(labels_at_steps(dataset, steps), spec.matches())
    outline = outline_of(dataset.area) if dataset.area else None
    return summary | {"area": outline, "height_band": spec.height_band}, tables
