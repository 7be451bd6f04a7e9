"""Time across a study, and whether a covariate drifts along it.

Behaviour drifts too, for reasons of its own, and any two things that drift seem related.
"""

import numpy as np
import pandas as pd

from analysis.regression.variables import in_natural_order
from tracks.settings import DAY_S

STUDY_DAY = "study_day"
_MOST_TIMES, _FEWEST_TIMES = 48, 6
# A covariate drifts if time explains this share of it, and successive times correlate this much.
_EXPLAINED, _CORRELATION = 0.25, 0.3


def study_days(columns: pd.DataFrame, clock_s: pd.Series | None) -> pd.Series:
    """Days since the study began, rounded so that rows can share a predictor.

    They come from each row's seconds on the clock, or else from its `date`. With neither, all
    are zero.
    """
    if clock_s is not None:
        days = pd.Series(clock_s.to_numpy() / DAY_S, columns.index)
    elif "date" in columns:
        days = _as_days(columns["date"])
    else:
        return pd.Series(0.0, columns.index)
    days -= days.min()
    if days.nunique() <= _MOST_TIMES:
        return days
    width = days.max() / _MOST_TIMES
    # Whole days keep the daily rhythm out of it.
    if days.max() >= _FEWEST_TIMES:
        width = np.ceil(width)
    return (days // width * width).round(6)


def _as_days(dates: pd.Series) -> pd.Series:
    """Dates in a form of their own count as evenly spaced, in the order of their names."""
    levels = pd.Series(in_natural_order(dates.unique()))
    days = pd.to_numeric(levels, errors="coerce")
    if days.isna().any():
        instants = pd.to_datetime(levels, format="ISO8601", errors="coerce", utc=True)
        days = (instants - instants.min()).dt.total_seconds() / DAY_S
    if days.isna().any():
        days = levels.index.to_series()
    return dates.map(dict(zip(levels, days, strict=True))).astype(float)


def drifts(values: pd.Series, days: pd.Series) -> bool:
    """Of numbers, or of classes such as a diet that all animals get in the later weeks."""
    if days.nunique() < _FEWEST_TIMES:
        return False
    if values.dtype.kind != "f":
        commonest = values.value_counts().index[:2]
        return any(drifts((values == level).astype(float), days) for level in commonest)
    by_day = values.groupby(days)
    if not by_day.transform("mean").var() > _EXPLAINED * values.var():
        return False
    means = by_day.mean().dropna().to_numpy()
    means = means - means.mean()
    return bool(means[1:] @ means[:-1] > _CORRELATION * means @ means)
