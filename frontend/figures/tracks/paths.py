"""Steps as broken lines in local kilometres, for the 3D view and the map."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from tracks.gps.geodesy import local_projection
from tracks.runs import begins_run

MOST_STEPS = 50_000
_STILL_SHARE = 0.2
_STRETCH_STEPS, _STEPS_IN_FULL_PRECISION = 100, 2000
Line = dict[str, float | str]


def thinned(track: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """The text says so if steps were left out."""
    if (stride := -(-len(track) // MOST_STEPS)) == 1:
        return track, ""
    kept = np.arange(len(track)) // _STRETCH_STEPS % stride == 0
    return track[kept], f"Thinned: {kept.sum():,} of {len(track):,} steps are shown, in stretches."


def in_kilometres(steps: pd.DataFrame, track: pd.DataFrame) -> pd.DataFrame:
    """Adds `x`, `y`, `z` and their `end_` twins, from the middle of a whole `track`."""
    steps = steps.assign(z=steps["altitude_m"], end_z=steps["end_altitude_m"])
    if "x" in steps:  # It lies on a plane already.
        return steps.assign(**steps[["x", "y", "end_x", "end_y"]] / 1000)
    local = local_projection(track)
    for end in ("", "end_"):
        places = (steps[f"{end}{name}"].tolist() for name in ("longitude", "latitude"))
        x, y = np.array(local(*places)) / 1000
        steps = steps.assign(**{f"{end}x": x, f"{end}y": y})
    return steps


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


def still_states(steps: pd.DataFrame) -> set[str]:
    """Those whose steps are too short, beside the fastest state's, to be seen as lines."""
    lengths = np.hypot(steps["end_x"] - steps["x"], steps["end_y"] - steps["y"])
    typical = lengths.groupby(steps["state"]).median()
    return set(typical.index[typical <= _STILL_SHARE * typical.max()])
