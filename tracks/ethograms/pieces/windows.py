"""Keeping only the time in chosen dates and windows, without inventing transitions."""

import numpy as np
import pandas as pd

from tracks.errors import InputError
from tracks.reading.limits import check_expansion
from tracks.reading.options import ReadOptions
from tracks.reading.rows import Rows
from tracks.reading.selection import chosen_span_s
from tracks.reading.times.seconds import to_epoch_seconds, to_instants

_MOST_DAYS = 40_000
_FEWER_WINDOWS = "Choose fewer windows, or fewer dates (--since, --until)."


def wanted_spans(options: ReadOptions, pieces: pd.DataFrame, on_clock: bool) -> pd.DataFrame:
    """In order: `start_s`, `end_s`, `window`, and `day`, which is blank unless they are daily."""
    windows = options.windows()
    if not windows:
        spans = pd.DataFrame({"start_s": [-np.inf], "end_s": np.inf, "window": "", "day": ""})
    elif windows[0].daily != on_clock:
        raise InputError(
            "These data have dates, so write windows as times of day, such as 06:00-18:00."
            if on_clock
            else "These data have no dates, so write windows in elapsed time, such as 0-10min."
        )
    elif on_clock:
        spans = _daily(options, pieces)
    else:
        spans = pd.DataFrame(windows).rename(columns={"name": "window"}).assign(day="")
    since_s, until_s = chosen_span_s(options, on_clock)
    spans = spans.assign(
        start_s=spans["start_s"].clip(lower=since_s), end_s=spans["end_s"].clip(upper=until_s)
    )
    return spans[spans["start_s"] < spans["end_s"]].sort_values("start_s", ignore_index=True)


def _daily(options: ReadOptions, pieces: pd.DataFrame) -> pd.DataFrame:
    ends = to_instants(pd.Series([pieces["start_s"].min(), pieces["end_s"].max()]))
    first, last = ends.dt.tz_convert(options.zone).dt.tz_localize(None).dt.normalize()
    days = pd.Series(pd.date_range(first - pd.Timedelta(days=1), last))
    if len(days) > _MOST_DAYS:
        raise InputError("The times span over a century. Check the dates, or trim them (--since).")
    check_expansion(len(days) * len(options.window), "The windows", _FEWER_WINDOWS)
    dates = days.dt.strftime("%Y-%m-%d")

    def at(seconds: float) -> pd.Series:
        wall = days + pd.Timedelta(seconds=seconds)
        summer = np.ones(len(days), dtype=bool)
        return to_epoch_seconds(wall.dt.tz_localize(options.zone, summer, "shift_forward"))

    return pd.concat(
        pd.DataFrame(
            {"start_s": at(each.start_s), "end_s": at(each.end_s), "window": each.name}
        ).assign(day=dates)
        for each in options.windows()
    )


def _reach(pieces: pd.DataFrame, spans: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The first span that each piece has time in, and how many. An instant is in one or none."""
    first = np.searchsorted(spans["end_s"], pieces["start_s"], "right")
    begun = np.searchsorted(spans["start_s"], pieces["start_s"], "right")
    return first, np.maximum(np.searchsorted(spans["start_s"], pieces["end_s"]), begun) - first


def drop_rows_outside(rows: Rows, pieces: pd.DataFrame, spans: pd.DataFrame) -> None:
    """Drops the rows that neither start nor stop a piece that reaches into the spans."""
    coded = pieces[pieces["partner"] >= 0]
    inside = coded[_reach(coded, spans)[1] > 0]
    reason = "outside the windows" if rows.options.window else "outside the dates"
    rows.drop(rows.index.difference(np.r_[inside["row"], inside["partner"]]), reason)


def clip(bouts: pd.DataFrame, spans: pd.DataFrame) -> pd.DataFrame:
    """A bout that crosses an edge is cut off there. Its rest has no known start."""
    first, count = _reach(bouts, spans)
    check_expansion(int(count.sum()), "Cutting the bouts at the windows' edges", _FEWER_WINDOWS)
    which = np.repeat(first - (count.cumsum() - count), count) + np.arange(count.sum())
    parts = bouts.iloc[np.repeat(np.arange(len(bouts)), count)].reset_index(drop=True)
    spans = spans.iloc[which].reset_index(drop=True)
    return parts.assign(
        start_s=np.maximum(parts["start_s"], spans["start_s"]),
        end_s=np.minimum(parts["end_s"], spans["end_s"]),
        start_known=parts["start_known"] & (parts["start_s"] >= spans["start_s"]),
        next=parts["next"].where(parts["end_s"] <= spans["end_s"]),
        window=spans["window"],
        observation=parts["observation"] + (" / " + spans["day"]).where(spans["day"] != "", ""),
    )
