"""The tables and the summary of decoded tracks, from a new fit or an earlier one."""

from typing import cast

import pandas as pd

from analysis.core.arrays import Floats
from analysis.core.cores import side_by_side
from analysis.core.suitability import summarise_checks
from analysis.hmm.decoder import Decoded
from analysis.hmm.setup import Preset
from analysis.models.hidden_states.base_specs import Reporting
from analysis.models.hidden_states.checking import notes
from analysis.models.hidden_states.checking.checks import predictive_checks
from analysis.models.hidden_states.checking.densities import emission_densities
from analysis.models.hidden_states.checking.residuals import pseudo_residuals
from analysis.models.hidden_states.decoding import as_sequences
from analysis.models.hidden_states.inputs.columns import labels_at_steps
from analysis.models.hidden_states.inputs.labels import about_the_labels, compare_with_labels
from analysis.models.hidden_states.inputs.scoring import score_states
from analysis.models.hidden_states.naming.merging import Mergeable
from analysis.models.hidden_states.summary import StatesSummary, TracksSummary
from analysis.models.movement.preset import Movement
from analysis.models.movement.profiles import state_profiles, suggested_names
from analysis.regression.study.design import StudyDesign
from analysis.sequences.overview import overview_tables
from analysis.sequences.risk.assessment import assess
from analysis.sequences.step_tables import bouts_table, fixes_table
from analysis.sequences.transitions import enclosures_of, transition_tables
from tracks import Dataset
from tracks.gps.areas.outlines import outline_of
from tracks.parts import PLANAR

_IN_WORDS = {
    "step_m": "step lengths",
    "turn_rad": "turns",
    "climb_m": "climbs",
}


def _measures(preset: Preset) -> list[str]:
    if not isinstance(preset, Movement):
        return []
    return [f"{_IN_WORDS.get(it.name, it.name)} ({it.record.title})" for it in preset.measures]


def _dependence(preset: Preset) -> StatesSummary:
    if not isinstance(preset, Movement):
        return {}
    means = [f"{it.stem} ~ {it.means.regression.formula.text}" for it in preset.amounts if it.means]
    return {
        "leans": bool(preset.step.leans_from),
        "mean_formulas": means,
        "scatter_m": round(preset.scatter_m, 1),
    }


def _profiles(dataset: Dataset, decoded: Decoded) -> pd.DataFrame:
    setup, on_earth = decoded.setup, dataset.layout != PLANAR
    each = [
        state_profiles(it.setup.steps, it.probabilities.T, on_earth)
        for it in decoded.versions or [decoded]
    ]
    profiles = pd.concat(each).groupby(level=0).mean()
    profiles["stays_put"] = profiles["stays_put"] > 0.5
    table = profiles.assign(
        state=decoded.states,
        suggested_name=suggested_names(profiles),
        speed_m_s=profiles["step_m"] / setup.rules.step_s,
    )
    return table[["state", "suggested_name", "step_m", "speed_m_s", "straightness", "share"]]


def summarise_states(dataset: Dataset, decoded: Decoded) -> StatesSummary:
    """The notes, counts and settings that every result with decoded states reports."""
    setup, steps = decoded.setup, decoded.setup.steps
    summary: StatesSummary = {
        "notes": notes.about_the_data(dataset, setup) + notes.about_the_states(decoded),
        "states": list(decoded.states),
        "unsupported_states": notes.unsupported_states(decoded),
        "step_s": setup.rules.step_s,
        "gap_steps": setup.rules.gap_steps,
        "min_steps": setup.rules.min_steps,
        "steps": len(steps),
        "segments": steps["segment"].nunique(),
        "animals": steps["animal"].nunique(),
        "switching_formula": setup.switching.regression.formula.text
        if setup.switching.regression
        else None,
        "measures": _measures(setup.preset),
        "dwell": bool(setup.switching.ages),
        "fixes_without_terrain": int(dataset.table["terrain"].isna().sum()),
        "priors": setup.preset.priors.model_dump(mode="json"),
        "follows_tag": setup.rules.follows_tag,
        "on_real_fixes": not setup.rules.filled_as_data,
        **_dependence(setup.preset),
    }
    if decoded.versions:
        summary["drawn_paths"] = len(decoded.versions)
    return summary


def switching_tables(decoded: Decoded, design: StudyDesign, seed: int) -> dict[str, pd.DataFrame]:
    """`transitions` and `animal_transitions`, with the model's prior on how animals differ."""
    sd_scale = decoded.setup.preset.priors.switch_sd_scale
    return transition_tables(as_sequences(decoded), design, sd_scale, seed)


def against_labels(
    dataset: Dataset, decoded: Decoded, spec: Reporting, held_out: Floats | None = None
) -> dict[str, pd.DataFrame]:
    """Tables that compare each step's state with the label that came with its fix.

    Where labels anchored the states, `held_out` has their probabilities with those hidden.
    """
    steps, states = decoded.setup.steps, decoded.states
    labels = labels_at_steps(dataset, steps)
    probabilities = decoded.probabilities if held_out is None else held_out
    likeliest = pd.Series(states).take(probabilities.argmax(axis=1))
    if tables := compare_with_labels(labels, likeliest, states, spec.matches()):
        tables |= score_states(steps, labels, probabilities, states, tables["agreement"], spec.seed)
    return tables


def keep_for_merging(
    dataset: Dataset,
    decoded: Decoded,
    spec: Reporting,
    treatments: tuple[str, ...],
    design: StudyDesign,
    held_out: Floats | None,
) -> dict[str, bytes]:
    """A result's `kept`, from what `report_states` and `switching_tables` were given."""
    sequences = as_sequences(decoded)
    return Mergeable(
        dataset=dataset,
        sequences=sequences,
        budget_by=spec.budget_by,
        treatments=treatments,
        enclosures=enclosures_of(design),
        sd_scale=decoded.setup.preset.priors.switch_sd_scale,
        seed=spec.seed,
        height_band=spec.height_band,
        held_out=held_out,
    ).as_files()


def report_states(
    dataset: Dataset, decoded: Decoded, spec: Reporting, treatments: tuple[str, ...]
) -> tuple[TracksSummary, dict[str, pd.DataFrame]]:
    """The summary and the tables, by name, that follow from decoded states, with their checks."""
    sequences, steps = as_sequences(decoded), decoded.setup.steps
    tables, checks = side_by_side(
        lambda: overview_tables(dataset, sequences, spec.budget_by, treatments),
        lambda: (
            predictive_checks(decoded, spec.seed),
            pseudo_residuals(decoded.as_measured, spec.seed),
        ),
    )
    checked, residuals = checks
    states = tables["states"]
    tables |= {
        "bouts": bouts_table(sequences, states),
        "fixes": fixes_table(dataset, sequences, states),
        "densities": emission_densities(decoded.as_measured),
        "checks": checked.table,
        "stays": checked.stays.assign(model="this model"),
        "residuals": residuals,
    }
    if isinstance(decoded.setup.preset, Movement):
        tables["state_profiles"] = _profiles(dataset, decoded)
    if len(dataset.relief):
        tables["relief"] = dataset.relief
    tables |= assess(dataset, sequences, spec.band_m(), spec.seed)
    summary: TracksSummary = {
        **cast(TracksSummary, summarise_states(dataset, decoded)),
        **summarise_checks(checked.findings),
        "area": outline_of(dataset.area) if dataset.area else None,
        "height_band": spec.height_band,
    }
    if "label" in dataset.roles:
        tables |= against_labels(dataset, decoded, spec)
        summary["notes"] += about_the_labels(labels_at_steps(dataset, steps), spec.matches())
    return summary, tables
