"""Behaviour noted at regular times: in every frame of a video, or in scans."""

import pandas as pd

from tracks.ethograms.entries.reading import drop_duplicates, start_role
from tracks.reading.rows import Rows
from tracks.reading.times.seconds import frame_rate

_FEWEST_INTERVALS = 8


def _intervals_s(entries: pd.DataFrame) -> pd.Series:
    """From each distinct time of an observation to its next, by observation and time."""
    times = entries[["observation", "start_s"]].drop_duplicates().sort_values("start_s")
    intervals_s = -times.groupby("observation")["start_s"].diff(-1)
    return intervals_s.set_axis(pd.MultiIndex.from_frame(times))


def usual_interval(entries: pd.DataFrame) -> float | None:
    """Seconds between rows, if they follow a clock and not the behaviour's changes."""
    intervals_s = _intervals_s(entries).dropna()
    if len(intervals_s) < _FEWEST_INTERVALS:
        return None
    usual_s = float(intervals_s.median())
    # Frames' times are often rounded, as in 0.03, 0.07, 0.10.
    regular = (
        (intervals_s - usual_s).abs() <= min(0.02 * usual_s + 0.011, usual_s / 2)
    ).mean() >= 0.85
    ordered = entries.sort_values(["observation", "start_s"], kind="stable")
    repeats = (ordered.groupby("observation")["behaviour"].shift() == ordered["behaviour"]).any()
    return usual_s if regular and repeats else None


def read_frames(rows: Rows, entries: pd.DataFrame, on_clock: bool) -> pd.DataFrame:
    """A piece for each frame, lasting until the next.

    Where that is over 1.5 median intervals away, the frame has the usual length and is cut off.
    """
    pieces = drop_duplicates(rows, entries).sort_values(["observation", "start_s"], kind="stable")
    intervals_s = _intervals_s(pieces)
    frame_s = intervals_s.groupby("observation").transform("median").fillna(intervals_s.median())
    follows = intervals_s <= 1.5 * frame_s
    if start_role(rows) is None:
        lone_s = pieces["row"].map(1 / pd.Series(frame_rate(rows), rows.origin.index))
    else:
        lone_s = pd.Series(0.0, pieces.index)
    # The last frame before a gap lasts as long as the others do on average.
    usual_s = intervals_s.where(follows).groupby("observation").transform("mean").fillna(frame_s)
    timing = pd.DataFrame(
        {
            "length_s": intervals_s.where(follows, usual_s),
            "cut": ~follows,
            "start_known": follows.groupby("observation").shift(
                1, fill_value=rows.options.first_stays_whole
            ),
        }
    )
    timing = timing.loc[pd.MultiIndex.from_frame(pieces[["observation", "start_s"]])].set_axis(
        pieces.index
    )
    return pieces.assign(
        end_s=pieces["start_s"] + timing["length_s"].fillna(lone_s),
        cut=timing["cut"],
        start_known=timing["start_known"],
    )


def read_scans(rows: Rows, entries: pd.DataFrame, on_clock: bool) -> pd.DataFrame:
    """The entries without repeats, as pieces of no length in which states become scans."""
    pieces = drop_duplicates(rows, entries)
    scans = pieces[pieces["mark"] != "point"]
    sizes = scans.groupby(["observation", "channel", "start_s"]).size()
    if shared := (sizes > 1).sum():
        rows.assume(f"{shared:,} scans name several behaviours, which share that scan equally.")
    return pieces.assign(
        kind=pieces["kind"].replace("state", "scan"), channel=pieces["channel"].replace("", "1")
    )
