"""Steps as broken lines in local kilometres, for the 3D view and the map."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from tracks.gps.geodesy import local_projection
from tracks.runs import begins_run

MOST_STEPS = 50_000
_STILL_SHARE = 0.1
_STRETCH_STEPS, _STEPS_IN_FULL_PRECISION = 100, 2000
Line = dict[str, float | str]


def thinned(track: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """The text says so if steps were left out."""
    if (stride := -(-len(track) // MOST_STEPS)) == 1:
        return track, ""
    kept = np.arange(len(track)) // _STRETCH_STEPS % stride == 0
    return track[kept], f"Thinned: {kept.sum():,} of {len(track):,} steps are shown, in stretches."


def project(track: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """Thin, and add `x`, `y`, `z` and their `end_` twins."""
    track, note = thinned(track)
    if "x" in track:  # It lies on a plane already.
        axes = ["x", "y", "end_x", "end_y"]
        return track.assign(
            **track[axes] / 1000, z=track["altitude_m"], end_z=track["end_altitude_m"]
        ), note
    local = local_projection(track)
    for end in ("", "end_"):
        places = (track[f"{end}{name}"].tolist() for name in ("longitude", "latitude"))
        x, y = np.array(local(*places)) / 1000
        track = track.assign(**{f"{end}x": x, f"{end}y": y, f"{end}z": track[f"{end}altitude_m"]})
    return track, note


def by_evidence(steps: pd.DataFrame, width: float) -> Iterator[tuple[pd.DataFrame, Line]]:
    """The measured steps, then those `between_fixes`, each with the style of its line."""
    for between, own in steps.groupby("between_fixes"):
        yield own, {"width": 0.6 * width, "dash": "dot"} if between else {"width": width}


def with_dotted_note(note: str, steps: pd.DataFrame) -> str:
    if not steps["between_fixes"].any():
        return note
    return f"{note} Dotted steps lie between fixes far apart in time: the path is unknown.".strip()


def runs_begin(steps: pd.DataFrame) -> np.typing.NDArray[np.bool_]:
    """Whether each step is not the sequel of the one before it in `steps`."""
    return begins_run(steps.index.to_numpy() - np.arange(len(steps)), steps["segment"].to_numpy())


def broken_line(steps: pd.DataFrame) -> dict[str, np.ndarray]:
    """The steps' points by axis, with a NaN after each run so that no line crosses a gap."""
    ends_run = np.roll(runs_begin(steps), -1)
    wanted = np.column_stack([np.ones_like(ends_run), ends_run, ends_run])
    gaps = np.full(len(steps), np.nan)
    # Single precision halves the bytes. Only a small view far from the origin needs more.
    fine = len(steps) < _STEPS_IN_FULL_PRECISION
    return {
        axis: np.column_stack([steps[axis], steps[f"end_{axis}"], gaps])[wanted].astype(
            float if fine else np.float32
        )
        for axis in "xyz"
        if axis in steps
    }


def typical_lengths(steps: pd.DataFrame) -> pd.Series:
    """Of each state's steps, in the units of the axes."""
    east, north = ("x", "y") if "end_x" in steps else ("longitude", "latitude")
    lengths = np.hypot(steps[f"end_{east}"] - steps[east], steps[f"end_{north}"] - steps[north])
    return lengths.groupby(steps["state"]).median()


def still_states(steps: pd.DataFrame) -> set[str]:
    """Those whose steps are too short, beside the fastest state's, to be seen as lines."""
    typical = typical_lengths(steps)
    return set(typical.index[typical <= _STILL_SHARE * typical.max()])
