"""A finished fit as plain data, and decoding other tracks with it. This does not import PyMC."""

import dataclasses
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from analysis.core.progress import SUMMARISING, Progress, Report
from analysis.core.results import Result, to_records
from analysis.hmm.decoder import Decoded, decode
from analysis.hmm.drivers import STEPS, Drivers
from analysis.hmm.setup import Setup
from analysis.hmm.switching import Switching
from analysis.models.flight.preset import Flight
from analysis.models.hidden_states.inputs.columns import (
    STRETCH,
    labels_at_steps,
    profiles_of,
    values_at,
)
from analysis.models.hidden_states.inputs.labels import anchors, check_matches, matches_any
from analysis.models.hidden_states.inputs.preparation import steps_of
from analysis.models.hidden_states.planning import plain_design
from analysis.models.hidden_states.reporting import against_labels, report_states
from analysis.models.hidden_states.saved.choices import (
    Choices,
    choices_for,
    choices_to_save,
    with_new_choices,
)
from analysis.models.hidden_states.spec import ApplySpec, HiddenSpec
from analysis.models.movement.preset import Movement
from analysis.regression.study.description import describe
from analysis.regression.study.formulas import fixed_columns
from analysis.regression.variables import nameable_columns
from analysis.sequences.transitions import transition_tables
from tracks import Dataset, InputError
from tracks.errors import quoted
from tracks.gps.seasons import BY_ANIMAL, season_rule, seasons_by
from tracks.gps.step_rules import StepRules

FORMAT_VERSION = 2
_SAVED_DRAWS = 150
# New data are unlike the old if more than the second share lie beyond the first's two tails.
_TAIL, _UNLIKE = 0.002, 0.03
Saved = Mapping[str, Any]


def _units(dataset: Dataset) -> dict[str, Any]:
    return {
        "layout": dataset.layout,
        "timed": "time" in dataset.roles,
        "terrain_in_column": "terrain" in dataset.roles,
    }


def save_model(
    dataset: Dataset,
    spec: HiddenSpec,
    decoded: Decoded,
    diagnosis: Saved,
    tables: Mapping[str, pd.DataFrame],
) -> dict[str, Any]:
    setup, switching = decoded.setup, decoded.setup.switching
    assert isinstance(setup.preset, Flight | Movement)
    chosen = np.linspace(0, len(decoded.draws) - 1, _SAVED_DRAWS).astype(int)
    measurements = setup.preset.measurements(setup.steps)
    return {
        "format": FORMAT_VERSION,
        "preset": setup.preset.model_dump(mode="json"),
        "rules": dataclasses.asdict(setup.rules),
        "units": _units(dataset),
        "timezone": dataset.timezone,
        "seasons": season_rule(dataset),
        "choices": choices_to_save(dataset, spec),
        "inputs": dataset.checksums,
        "drivers": switching.drivers and switching.drivers.to_json(),
        "ages": switching.ages,
        "draws": [decoded.draws[at].parameters.tolist() for at in chosen],
        "ranges": {
            name: it.quantile([_TAIL, 1 - _TAIL]).tolist()
            for name, it in measurements.items()
            if it.count()
        },
        "diagnosis": diagnosis,
        "tables": {name: to_records(table) for name, table in tables.items()},
    }


def decode_with(saved: Saved, dataset: Dataset, seed: int) -> Decoded:
    return _decode(saved, _set_up(saved, dataset), choices_for(dataset, saved, seed), dataset)


def _decode(saved: Saved, setup: Setup, choices: Choices, dataset: Dataset) -> Decoded:
    reporting, notes = choices.reporting, setup.notes + choices.notes
    states, matches, hints = setup.preset.states, reporting.matches(), setup.hints
    check_matches(matches, states)
    if choices.anchored:
        labels = labels_at_steps(dataset, setup.steps)
        if matches_any(labels, states, matches):
            hints = anchors(labels, states, matches)
        else:
            notes.append("Labels anchored the fit's states, but none of these matches a state.")
    return decode(
        dataclasses.replace(setup, hints=hints, notes=notes),
        np.array(saved["draws"]),
        np.random.default_rng(reporting.seed),
        keep_altitudes=bool(reporting.height_band),
    )


def _set_up(saved: Saved, dataset: Dataset) -> Setup:
    if saved.get("format") not in range(1, FORMAT_VERSION + 1):
        raise InputError("That is no flight or movement fit of this version of Ethostate.")
    preset: Flight | Movement = (Flight if saved["preset"]["model"] == "flight" else Movement)(
        **saved["preset"]
    )
    rules, notes = StepRules(**saved["rules"]), list[str]()
    steps = steps_of(
        dataset,
        rules,
        [each.name for each in preset.others] if isinstance(preset, Movement) else [],
    )
    _check_units(saved["units"], dataset, isinstance(preset, Flight) and preset.has_terrain)
    switching, profiles = Switching(len(preset.states), ages=tuple(saved["ages"])), None
    if saved["drivers"]:
        drivers = Drivers.from_json(saved["drivers"])
        same_tracks = sorted(saved["inputs"].values()) == sorted(dataset.checksums.values())
        if "season" in drivers.formula.columns:
            dataset = _with_the_fits_seasons(dataset, saved, notes)
        profiles, rows = profiles_of(_columns(dataset, steps, drivers, same_tracks, notes))
        notes += _unseen_covariates(rows, drivers)
        design = drivers.encode(rows)
        if "time_of_day" in rows and dataset.timezone != saved["timezone"]:
            notes.append(
                f"The fit took the time of day in {saved['timezone']}, and these tracks in "
                f"{dataset.timezone}."
            )
        switching = dataclasses.replace(
            switching,
            drivers=drivers,
            design=design if same_tracks else drivers.without_drift(design),
        )
    notes += _unseen_measurements(preset, steps, saved["ranges"])
    return Setup(preset, rules, steps, switching, profiles, notes=notes)


def _with_the_fits_seasons(dataset: Dataset, saved: Saved, notes: list[str]) -> Dataset:
    """The rules differ only for an animal that crosses the equator."""
    old, new = saved.get("seasons", BY_ANIMAL), season_rule(dataset)
    if old and new:
        seasons = seasons_by(dataset, old)
        if count := (seasons != dataset.covariates["season"]).sum():
            whose = "the animal's usual hemisphere" if old == BY_ANIMAL else "the place"
            notes.append(
                f"In the fit's formula, the season is that of {whose}. For {count:,} fixes across "
                "the equator, it differs from the season in the tables."
            )
            return dataclasses.replace(
                dataset, covariates=dataset.covariates.assign(season=seasons)
            )
    elif "seasons" in saved and old != new:
        own, derived = ("These tracks", "the fit") if old else ("The fit's tracks", "these")
        notes.append(
            f"{own} have seasons of their own, where {derived} took them from the calendar. "
            "Check that they mean the same."
        )
    return dataset


def _columns(
    dataset: Dataset, steps: pd.DataFrame, drivers: Drivers, same_tracks: bool, notes: list[str]
) -> dict[str, pd.Series]:
    """Typed as they were in the fit. Tracks may lack a column that only names groups."""
    formula, old = drivers.formula, drivers.rows
    words = [name for name in formula.columns if old[name].dtype.kind != "f"]
    groups = set(formula.group_columns) - {variable.column for variable in formula.variables}
    known = {"animal", "track", *nameable_columns(dataset)}
    unused: dict[str, str | float] = dict.fromkeys(groups - known, "")
    if same_tracks:
        unused.pop(STRETCH, None)
    else:
        drifting = {smooth.column for smooth in formula.smooths if smooth.is_drift}
        unused |= {name: old[name].min() for name in drifting - set(fixed_columns(formula))}
    return {
        name: pd.Series(unused[name], range(len(steps)))
        if name in unused
        else values_at(dataset, steps["fix"], name, words, notes)
        for name in formula.columns
    }


def _check_units(old: Saved, dataset: Dataset, uses_terrain: bool) -> None:
    new = _units(dataset)
    if (old["layout"], old["timed"]) != (new["layout"], new["timed"]):
        raise InputError(
            "One of these studies has times or places on the Earth, and the other has not. Fit a "
            "new model."
        )
    if (
        uses_terrain
        and dataset.table["terrain"].notna().any()
        and old["terrain_in_column"] != new["terrain_in_column"]
    ):
        source = (
            "a column (--column terrain=NAME)"
            if old["terrain_in_column"]
            else "an elevation model (--dem FILE)"
        )
        raise InputError(
            f"The fit took its terrain from {source}, on another scale. Give these tracks the same."
        )


def _beyond(name: str, share: float, low: float, high: float) -> list[str]:
    sentence = (
        f"{share:.0%} of the values of '{name}' lie outside what the fit saw ({low:.4g} to "
        f"{high:.4g}), so their states are guesses. Consider a new fit."
    )
    return [sentence] if share > _UNLIKE else []


def _unseen_measurements(
    preset: Flight | Movement, steps: pd.DataFrame, ranges: Saved
) -> list[str]:
    notes = []
    for name, values in preset.measurements(steps).items():
        if not values.count():
            notes.append(
                f"The fit used '{name}', which these tracks lack. Their states are less sure."
            )
        elif name in ranges:
            notes += _beyond(name, 1 - values.dropna().between(*ranges[name]).mean(), *ranges[name])
    for each in (preset.step, *preset.others) if isinstance(preset, Movement) else ():
        values = preset.measurements(steps)[each.name]
        if each.family != "normal" and (
            count := ((values < 0) | ((values == 0) & (not each.zero_share))).sum()
        ):
            notes.append(
                f"{count:,} values of '{each.name}' are zero or less, which the fit never saw. "
                "They count as missing."
            )
    return notes


def _unseen_covariates(rows: pd.DataFrame, drivers: Drivers) -> list[str]:
    notes = []
    for name in drivers.formula.columns:
        old, new = drivers.rows[name], rows[name]
        if old.dtype.kind == "f":
            if new.dtype.kind != "f":
                raise InputError(f"The fit had numbers for '{name}', but these tracks have text.")
            notes += _beyond(
                name,
                np.average(~new.between(old.min(), old.max()), weights=rows[STEPS]),
                old.min(),
                old.max(),
            )
        elif unseen := sorted(set(new) - {"", *old}):
            notes.append(
                f"The fit never saw {name} {quoted(unseen)}, which it takes to be average."
            )
    return notes


def apply_model(dataset: Dataset, spec: ApplySpec, saved: Saved, report: Report) -> Result:
    report(Progress("Decoding the states", 0.3))
    saved = with_new_choices(saved, spec)
    setup, choices = _set_up(saved, dataset), choices_for(dataset, saved, spec.seed)
    decoded = _decode(saved, setup, choices, dataset)
    report(SUMMARISING)
    summary, tables = report_states(dataset, decoded, choices.reporting, choices.treatments)
    if decoded.setup.hints is not setup.hints:
        # States that were held to the labels would be no test of them.
        unaided = _decode(saved, setup, dataclasses.replace(choices, anchored=False), dataset)
        tables |= against_labels(dataset, unaided, choices.reporting)
        summary["held_out"] = "animals"
    if spec.sampling_limit_s != ApplySpec().sampling_limit_s:
        summary["notes"].append("The sampling limit has no effect: applying a fit samples nothing.")
    design = plain_design(dataset, decoded.setup.steps["fix"])
    tables |= transition_tables(decoded, design, spec.seed)
    summary |= {
        "model": saved["preset"]["model"],
        "fitted_to": saved["inputs"],
        "design": describe(design),
    }
    own = {name: pd.DataFrame(rows) for name, rows in saved["tables"].items()}
    return Result(saved["diagnosis"] | summary, own | tables, None, dict(saved))
