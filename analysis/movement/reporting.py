"""The tables and the summary of decoded tracks, from a new fit or an earlier one."""

from typing import Any

import pandas as pd

from analysis.budgets.groups import as_columns
from analysis.budgets.population import groups_with, population_budget
from analysis.budgets.timelines import decoded_timeline
from analysis.exploring.timeline import step_timeline
from analysis.findings.suitability import summarise_checks
from analysis.movement import decoding, notes
from analysis.movement.checks import predictive_checks
from analysis.movement.columns import labels_at_steps
from analysis.movement.densities import emission_densities
from analysis.movement.exposure import time_in_zones
from analysis.movement.general.families import Amount, Turn
from analysis.movement.general.preset import Movement
from analysis.movement.hidden.decoder import Decoded
from analysis.movement.hidden.setup import Preset
from analysis.movement.labels import about_the_labels, compare_with_labels
from analysis.movement.residuals import pseudo_residuals
from analysis.movement.settings import Reporting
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
