"""Steps as broken lines in local kilometres, for the 3D and the plan view."""

import numpy as np
import pandas as pd

from tracks.gps.geodesy import local_projection

MOST_STEPS = 50_000
_STRETCH_STEPS = 100
AXES = ["x", "y", "z"]


def thinned(track: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """The text says so if steps were left out."""
    if (stride := -(-len(track) // MOST_STEPS)) == 1:
        return track, ""
    kept = np.arange(len(track)) // _STRETCH_STEPS % stride == 0
    return track[kept], f"Thinned: {kept.sum():,} of {len(track):,} steps are shown, in stretches."


def project(track: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """Thin, and add `x`, `y`, `z` and their `end_` twins."""
    track, note = thinned(track)
    local = local_projection(track)
    for end in ("", "end_"):
        places = (track[f"{end}{name}"].tolist() for name in ("longitude", "latitude"))
        x, y = np.array(local(*places)) / 1000
        track = track.assign(**{f"{end}x": x, f"{end}y": y, f"{end}z": track[f"{end}altitude_m"]})
    return track, note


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
