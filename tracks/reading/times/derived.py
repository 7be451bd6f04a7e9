"""Covariates that follow from the time."""

import pandas as pd

from tracks.reading.names import named

CALENDAR = ("year", "date", "hour")


def with_calendar(covariates: pd.DataFrame, local: pd.Series) -> pd.DataFrame:
    """Add `year`, `date` and `hour` from what the clock showed, unless they are there."""
    covariates = covariates.copy(deep=False)
    parts = (local.dt.year, local.dt.normalize(), local.dt.hour)
    for name, values in zip(CALENDAR, parts, strict=True):
        if named(name, covariates) is None:
            codes, levels = pd.factorize(values)
            covariates[name] = levels.astype(str).array.take(codes)
    return covariates
