"""Covariates that follow from the time."""

import numpy as np
import pandas as pd

from tracks.reading.names import named

_SEASONS = np.array(["winter", "spring", "summer", "autumn"])


def with_calendar(
    covariates: pd.DataFrame, instants: pd.Series, zone: str, southern: pd.Series | None = None
) -> pd.DataFrame:
    """Add `year`, `date`, `hour` and, given the hemisphere, `season`, unless they are there."""
    local = instants.dt.tz_convert(zone).dt.tz_localize(None)
    derived = {"year": local.dt.year, "date": local.dt.normalize(), "hour": local.dt.hour}
    if southern is not None:
        derived["season"] = (local.dt.month // 3 + 2 * southern) % 4
    covariates = covariates.copy(deep=False)
    for name, values in derived.items():
        if named(name, covariates) is None:
            codes, levels = pd.factorize(values)
            texts = pd.Index(_SEASONS[levels]) if name == "season" else levels.astype(str)
            covariates[name] = texts.array.take(codes)
    return covariates
