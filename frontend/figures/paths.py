"""Steps as broken lines in local kilometres, for the 3D and the plan view."""

import numpy as np
import pandas as pd

from tracks.gps.geodesy import to_local_metres

MOST_STEPS = 50_000
_STRETCH_STEPS = 100
AXES = ["x", "y", "z"]


def project(track: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """Add `x`, `y`, `z` and their `end_` twins. The text says so if steps were left out."""
    note = ""
    if (stride := -(-len(track) // MOST_STEPS)) > 1:
        kept = np.arange(len(track)) // _STRETCH_STEPS % stride == 0
        note = f"Thinned: {kept.sum():,} of {len(track):,} steps are shown, in stretches."
        track = track[kept]
    places = {name: np.r_[track[name], track[f"end_{name}"]] for name in ("longitude", "latitude")}
    east, north = (
        np.split(axis.to_numpy() / 1000, 2) for axis in to_local_metres(pd.DataFrame(places))
    )
    starts = {"x": east[0], "y": north[0], "z": track["altitude_m"]}
    return track.assign(
        **starts, end_x=east[1], end_y=north[1], end_z=track["end_altitude_m"]
    ), note


def runs_begin(steps: pd.DataFrame) -> pd.Series:
    """Whether each step is not the sequel of the one before it in `steps`."""
    return (steps.index.to_series().diff() != 1) | (steps["segment"].diff() != 0)


def broken_line(steps: pd.DataFrame) -> pd.DataFrame:
    """The steps' points, with a row of NaN after each run so that no line crosses a gap."""
    ends_run = runs_begin(steps).shift(-1, fill_value=True).to_numpy()
    points = np.full((len(steps), 3, len(AXES)), np.nan, dtype=np.float32)
    points[:, 0], points[:, 1] = steps[AXES], steps[[f"end_{axis}" for axis in AXES]]
    wanted = np.column_stack([np.ones_like(ends_run), ends_run, ends_run])
    return pd.DataFrame(points[wanted], columns=AXES)
