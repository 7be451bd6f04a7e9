"""The states as tables: by step, by bout, in space, and against the rows of the files."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from analysis.core.arrays import Floats
from analysis.sequences.coverage import evidence_of
from analysis.sequences.state_sequences import PLACES, Heights, StateSequences
from tracks import Dataset
from tracks.gps.local_time import at_steps
from tracks.gps.steps.rules import CLOCK_JITTER, LONGEST_SINGLE
from tracks.reading.names import named
from tracks.runs import begins_run, run_numbers


def states_table(sequences: StateSequences) -> pd.DataFrame:
    """Each step's likeliest `state`, and the probability of each."""
    names = pd.array(sequences.states, dtype="str")
    probabilities = pd.DataFrame(sequences.probabilities.round(8), columns=names).add_prefix("p_")
    table = sequences.steps[["animal", "start", "end"]].assign(
        state=names.take(sequences.probabilities.argmax(axis=1)), **probabilities
    )
    if sequences.viterbi is not None:
        table["viterbi"] = names.take(sequences.viterbi)
    return table


def bouts_table(sequences: StateSequences, states: pd.DataFrame) -> pd.DataFrame:
    """The runs of one state in the `states` table. A gap in a track ends a run."""
    runs = run_numbers(states["state"], sequences.steps["segment"])
    columns = {"animal": "first", "start": "first", "end": "last", "state": "first"}
    return states.groupby(runs).agg(columns).reset_index(drop=True)


def track_table(dataset: Dataset, sequences: StateSequences, states: pd.DataFrame) -> pd.DataFrame:
    """Each step's state, with its two ends in space as far as they are known."""
    steps, season = sequences.steps, named("season", dataset.covariates)
    places = PLACES if sequences.has_places else ()
    return dataset.with_own_axes(steps[["animal", "track", "segment", "start", *places]]).assign(
        season=at_steps(dataset, steps).covariates[season] if season else "",
        **(_height_columns(sequences, sequences.heights) if sequences.heights else {}),
        state=states["state"],
        probability=sequences.probabilities.max(axis=1).round(4),
        evidence=evidence_of(steps),
        on_fix=steps.get("on_fix", True),
    )


def _height_columns(sequences: StateSequences, heights: Heights) -> dict[str, Floats]:
    known = sequences.near_a_measured_altitude(heights)
    altitudes_m = np.where(known[:, None], heights.estimated_m, np.nan).round(2)
    return {
        "measured_altitude_m": heights.measured_m.round(2),
        "altitude_m": altitudes_m[:, 0],
        "end_altitude_m": altitudes_m[:, 1],
        "ground_m": heights.ground_m[:, 0].round(1),
        "end_ground_m": heights.ground_m[:, 1].round(1),
        "above_ground_m": (altitudes_m[:, 0] - heights.ground_m[:, 0]).round(1),
    }


def states_at_fixes(
    dataset: Dataset, tracks: pd.Series, states: pd.DataFrame, step_s: float
) -> pd.DataFrame:
    """For each fix, the step that its time falls in, if any. `tracks` has each step's."""
    # A fix that comes a moment early belongs to the step that it was meant to begin.
    soon = dataset.table["time"] + pd.Timedelta(microseconds=round(CLOCK_JITTER * step_s * 1e6))
    matched = (
        pd.merge_asof(
            dataset.table[["animal", "track"]]
            .assign(start=soon)
            .reset_index()
            .sort_values("start"),
            states.assign(track=tracks).sort_values("start"),
            on="start",
            by=["animal", "track"],
        )
        .set_index("index")
        .sort_index()
    )
    return matched[states.columns.drop(["animal", "start", "end"])].where(
        soon < matched["end"], axis=0
    )


def beside_own_columns(names: Iterable[str], own: Iterable[str]) -> dict[str, str]:
    """Other headings for those of the files' columns that are called as a table's `own` are."""
    taken = {name.casefold() for name in own}
    return {name: f"{name} (in the file)" for name in names if name.casefold() in taken}


def _reasons(dataset: Dataset, has_state: pd.Series, step_s: float) -> pd.Series:
    fixes = dataset.table
    before_s = (
        fixes["time"].diff().dt.total_seconds().mask(begins_run(fixes["animal"], fixes["track"]))
    )
    is_near = before_s <= LONGEST_SINGLE * step_s
    # Those after a segment's last step make up less than another.
    runs = run_numbers(has_state, fixes["animal"], fixes["track"])
    follows_a_state = (has_state.shift(fill_value=False) & before_s.notna()).groupby(runs)
    since_s = (fixes["time"] - fixes["time"].groupby(runs).transform("first")).dt.total_seconds()
    reasons = {
        "": has_state,
        "no step begins here: the track ends, or a gap follows": (
            follows_a_state.transform("first") & (since_s < step_s)
        ),
        "its run of fixes is too short": is_near | is_near.shift(-1, fill_value=False),
    }
    far = "too few fixes lie near it in time, for a step of this length"
    return pd.Series(np.select(list(reasons.values()), list(reasons), far), fixes.index, "str")


def fixes_table(dataset: Dataset, sequences: StateSequences, states: pd.DataFrame) -> pd.DataFrame:
    """Every row of the files in its order, with its step's state or the `reason` for none."""
    fixes = dataset.with_own_axes(
        dataset.table[["animal", "time", "longitude", "latitude", "altitude_m"]]
    )
    decoded = states_at_fixes(dataset, sequences.steps["track"], states, sequences.step_s)
    own = pd.concat([dataset.origin.astype({"file": str}), fixes, decoded], axis=1)
    dropped = dataset.dropped_rows[["file", "row", "reason"]].rename(columns={"reason": "dropped"})
    dropped["reason"] = dropped["dropped"]
    reasons = _reasons(dataset, decoded["state"].notna(), sequences.step_s)
    others = dataset.covariates.rename(
        columns=beside_own_columns(dataset.covariates, [*own, *dropped])
    )
    table = pd.concat(
        [own.assign(dropped="", reason=reasons).join(others), dropped], ignore_index=True
    )
    return table.sort_values(["file", "row"], ignore_index=True)
