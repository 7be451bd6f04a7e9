"""Figures that hold a result's states, steps and heights against the true paths."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import scipy.stats
from numpy.lib.stride_tricks import sliding_window_view

from benchmarks.trials.birds import Birds
from benchmarks.trials.paths import START, Tracked, long_run
from benchmarks.trials.scoring import Tables
from benchmarks.trials.strides import Strides
from benchmarks.trials.t_tests import holm
from benchmarks.trials.tags import Changing, Tagged

Figures = dict[str, float]
BAND_M = (30, 180)
_SOARING = ["directed_thermal", "convoluted_thermal", "gliding", "orographic"]
# Level flight is what the product calls flapping where it cannot rule out other lift.
_SYNONYMS = {"level_flight": "flapping"}


class Read(NamedTuple):
    """What a user has of a fit."""

    summary: Mapping[str, Any]
    tables: Tables

    def says(self, words: str) -> bool:
        return any(words in sentence for sentence in self.summary["findings"])

    @property
    def budget(self) -> pd.DataFrame:
        return self.tables["budget"].query("group == 'all'").set_index("state")


def figures(process: Tagged | Strides | Birds, tracked: Tracked, read: Read) -> Figures:
    """Errors of shares are in percentage points, and those of lengths and times in percent."""
    fixes = read.tables["fixes"]
    explained = fixes["state"].notna() | fixes["reason"].fillna("").ne("")
    found = {
        "Converged": read.summary["verdict"] == "converged",
        "Every fix has a state or a reason": len(fixes) == len(tracked.table) and explained.all(),
        "Fixes with a state (%)": 100 * fixes["state"].notna().mean(),
    }
    if isinstance(process, Birds):
        found |= _modes(process, tracked, read) | _heights(tracked, read)
    else:
        found["The true number of states"] = len(read.summary["states"]) == len(process.gaits)
        if isinstance(process, Strides):
            found |= _sexes(process, tracked, read)
        else:
            found |= _walks(process, tracked, read)
    return {name: float(value) for name, value in found.items()}


def _steps(tracked: Tracked, read: Read) -> pd.DataFrame:
    """The result's steps, each with its `seconds`, and the true step and state at its middle."""
    steps = read.tables["states"].copy()
    steps["seconds"] = (steps["end"] - steps["start"]).dt.total_seconds()
    since = pd.to_datetime(steps["start"], utc=True) - START
    middle_s = since.dt.total_seconds() + steps["seconds"] / 2
    for animal, path in tracked.paths.items():
        own = steps["animal"] == animal
        steps.loc[own, "true_step"] = at = path.step_at(middle_s[own].to_numpy())
        steps.loc[own, "true_state"] = path.states[at]
    return steps.astype({"true_step": int, "true_state": int})


def true_steps_m(tracked: Tracked, step_s: float) -> pd.Series:
    """How far an animal gets in that time, on average, by the state that fills most of it."""
    lengths, states = [], []
    for path in tracked.paths.values():
        width = max(round(step_s / path.step_s), 1)
        lengths.append(abs(path.place_m[width:] - path.place_m[:-width]))
        states.append(scipy.stats.mode(sliding_window_view(path.states, width), axis=1).mode)
    return pd.Series(np.concatenate(lengths)).groupby(np.concatenate(states)).mean()


def _taken_for(true_m: pd.Series, read: Read) -> pd.Series:
    """Each fitted state's true one: in order or, if their numbers differ, by the nearest step."""
    fitted_m = read.tables["state_profiles"].set_index("state")["step_m"]
    if len(fitted_m) == len(true_m):
        return pd.Series(true_m.index, fitted_m.index)
    return fitted_m.fillna(true_m[0]).map(lambda it: abs(np.log(it / true_m)).idxmin())


def _walks(process: Tagged, tracked: Tracked, read: Read) -> Figures:
    true_m = true_steps_m(tracked, read.summary["step_s"])
    taken_for, population = _taken_for(true_m, read), long_run(process.chances)
    profiles = read.tables["state_profiles"].set_index("state")
    turns = read.tables["parameters"].query("parameter == 'turn_mean_rad'").set_index("level")
    found = {
        "A state is called staying put": read.says("staying put"),
        "Step (s)": read.summary["step_s"],
    }
    held = []
    for state, gait in enumerate(process.gaits):
        own = taken_for.index[taken_for == state]
        share = read.budget["pooled"][own].sum()
        found[f"Share of {gait.name}, error"] = 100 * (share - np.mean(tracked.states == state))
        step_m = turn_rad = lower = upper = np.nan
        if len(own):
            step_m = np.average(profiles["step_m"][own], weights=profiles["share"][own])
        if len(own) == 1:
            turn_rad = turns["median"][own[0]]
            lower, upper = read.budget.loc[own[0], ["lower", "upper"]]
        held.append(lower <= population[state] <= upper)
        found[f"Step of {gait.name}, error"] = 100 * (step_m / true_m[state] - 1)
        found[f"Turn of {gait.name}, error (rad)"] = np.angle(
            np.exp(1j * (turn_rad - gait.turn_rad))
        )
    found["Budgets held"] = np.mean(held)
    if isinstance(process.tag, Changing):
        found |= _on_the_slowest(process, process.tag, tracked, _steps(tracked, read), taken_for)
    return found


def _on_the_slowest(
    process: Tagged, tag: Changing, tracked: Tracked, steps: pd.DataFrame, taken_for: pd.Series
) -> Figures:
    """The budget of the time on the slowest schedule, against the truth of all that time."""
    slowest_s, fitted, true = max(map(max, tag.programmes)), [], []
    for number, (animal, path) in enumerate(tracked.paths.items()):
        is_slow, own = tag.intervals_s(path, number) == slowest_s, steps[steps["animal"] == animal]
        fitted.append(own[is_slow[own["true_step"]]])
        true.append(path.states[is_slow])
    slow, found = pd.concat(fitted), {}
    for state, gait in enumerate(process.gaits):
        chances = slow[[f"p_{it}" for it in taken_for.index[taken_for == state]]].sum(axis=1)
        share = np.average(chances, weights=slow["seconds"]) if len(slow) else np.nan
        error = share - np.mean(np.concatenate(true) == state)
        found[f"Share of {gait.name} on the slowest schedule, error"] = 100 * error
    return found


def _sexes(process: Strides, tracked: Tracked, read: Read) -> Figures:
    taken_for = _taken_for(true_steps_m(tracked, read.summary["step_s"]), read)
    held, found = [], False
    for row in read.tables["contrasts"].query("measure == 'ratio'").to_dict("records"):
        ratio = process.ratios[taken_for[row["from"]]] ** (1 if row["setting"] == "sex=m" else -1)
        held.append(row["lower"] <= ratio <= row["upper"])
        found |= row["clear"] and np.log(row["median"]) * np.log(ratio) > 0
    by_t_tests = _states_that_t_tests_name(process, tracked)
    return {
        "An effect is named": read.summary["effects_named"] > 0,
        "T-tests name one": bool(by_t_tests),
        "The effect is found": found and read.says("the mean step is"),
        "T-tests find it": any(process.ratios[state] != 1 for state in by_t_tests),
        "Ratios held": np.mean(held),
    }


def _states_that_t_tests_name(process: Strides, tracked: Tracked) -> list[int]:
    logs = np.log(
        [
            pd.Series(abs(np.diff(path.place_m))).groupby(path.states).mean()
            for path in tracked.paths.values()
        ]
    )
    return holm(enumerate(scipy.stats.ttest_ind(logs[::2], logs[1::2]).pvalue))


def _modes(process: Birds, tracked: Tracked, read: Read) -> Figures:
    names, steps = [gait.name for gait in process.gaits], _steps(tracked, read)
    shares = read.budget["pooled"].rename(_SYNONYMS).groupby(level=0).sum()
    is_right = steps["state"].astype(str).replace(_SYNONYMS) == np.take(names, steps["true_state"])
    return {
        "Just the true modes": set(shares.index) == set(names),
        "Steps right (%)": 100 * is_right.mean(),
        "Soaring (%)": 100 * shares.filter(_SOARING).sum(),
        "The findings name a thermal": read.says("thermal"),
        **{
            f"Share of {name}, error": 100
            * (shares.get(name, 0) - np.mean(tracked.states == state))
            for state, name in enumerate(names)
        },
    }


def seconds_in_band(tracked: Tracked) -> float:
    """Second by second, with a steady climb within each step."""
    heights_m = np.concatenate(
        [
            np.interp(np.arange(0.5, path.times_s[-1]), path.times_s, path.height_m)
            for path in tracked.paths.values()
            if path.height_m is not None
        ]
    )
    return float(np.sum((heights_m >= BAND_M[0]) & (heights_m <= BAND_M[1])))


def _heights(tracked: Tracked, read: Read) -> Figures:
    band = read.tables["exposure"].query("zone == 'band' and group == 'all'").set_index("state")
    track, true_s = read.tables["track"], seconds_in_band(tracked)
    perched_m = track["above_ground_m"][track["state"] == "perching"]
    return {
        "Time in the band, error": 100 * (band["seconds"]["any_flight"] / true_s - 1),
        "Its interval holds": band["lower"]["any_flight"] <= true_s <= band["upper"]["any_flight"],
        "Heights under the ground": (track["above_ground_m"] < 0).sum(),
        "Perched steps at rotor height": (perched_m >= BAND_M[0]).sum(),
        "Perching's part of the band (%)": 100 * band["seconds"].get("perching", 0) / true_s,
    }
