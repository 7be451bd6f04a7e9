"""The states as tables: by step, by bout, in space, and against the rows of the files."""

import numpy as np
import pandas as pd

from analysis.hmm.decoder import Decoded
from tracks import Dataset
from tracks.gps.step_rules import CLOCK_JITTER
from tracks.reading.names import named


def step_states(decoded: Decoded) -> pd.DataFrame:
    names = pd.array(decoded.states, dtype="str")
    probabilities = pd.DataFrame(decoded.probabilities.round(8), columns=names).add_prefix("p_")
    return decoded.setup.steps[["animal", "start", "end"]].assign(
        state=names.take(decoded.probabilities.argmax(axis=1)),
        **probabilities,
        viterbi=names.take(decoded.viterbi),
    )


def bouts(states: pd.DataFrame, segment: pd.Series) -> pd.DataFrame:
    begins = (states["state"] != states["state"].shift()) | (segment != segment.shift())
    columns = {"animal": "first", "start": "first", "end": "last", "state": "first"}
    return states.groupby(begins.cumsum()).agg(columns).reset_index(drop=True)


def track(dataset: Dataset, states: pd.DataFrame, decoded: Decoded) -> pd.DataFrame:
    """Each step's two ends in space, with the smoothed altitude wherever any was measured."""
    steps = decoded.setup.steps
    anchored = steps.groupby("segment")["altitude_start_m"].transform("count").to_numpy() > 0
    altitudes = np.where(anchored[:, None], decoded.altitudes_m, np.nan).round(2)
    places = ["longitude", "latitude", "end_longitude", "end_latitude"]
    season = named("season", dataset.covariates)
    return dataset.with_own_axes(steps[["animal", "track", "segment", "start", *places]]).assign(
        season=dataset.covariates[season].array.take(steps["fix"].to_numpy()) if season else "",
        measured_altitude_m=steps["altitude_start_m"].round(2),
        altitude_m=altitudes[:, 0],
        end_altitude_m=altitudes[:, 1],
        **steps[["ground_m", "end_ground_m"]].round(1),
        above_ground_m=(altitudes[:, 0] - steps["ground_m"]).round(1),
        state=states["state"],
        probability=decoded.probabilities.max(axis=1).round(4),
    )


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


def original_rows(
    dataset: Dataset, steps: pd.DataFrame, states: pd.DataFrame, step_s: float
) -> pd.DataFrame:
    """Every row of the files in its order, with the state of the step that its time falls in."""
    fixes = dataset.with_own_axes(
        dataset.table[["animal", "time", "longitude", "latitude", "altitude_m"]]
    )
    decoded = states_at_fixes(dataset, steps["track"], states, step_s)
    own = pd.concat([dataset.origin.astype({"file": str}), fixes, decoded], axis=1)
    dropped = dataset.dropped_rows[["file", "row", "reason"]].rename(columns={"reason": "dropped"})
    taken = {name.casefold() for name in [*own, *dropped]}
    others = dataset.covariates.rename(
        columns=lambda name: f"{name} (in the file)" if name.casefold() in taken else name
    )
    table = pd.concat([own.assign(dropped="").join(others), dropped], ignore_index=True)
    return table.sort_values(["file", "row"], ignore_index=True)
