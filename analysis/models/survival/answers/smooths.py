"""Each smooth's curve, as a table."""

import numpy as np
import pandas as pd

from analysis.core.intervals import median_and_interval
from analysis.models.survival.inference import Fitted
from analysis.models.survival.stays.keys import RISK
from analysis.models.survival.stays.table import with_exits

_POINTS = 40


def smooth_table(fitted: Fitted) -> pd.DataFrame:
    """By what factor the time to an exit differs from its average over the covariate's range."""
    stays, predictor, parts = fitted.stays, fitted.cells.predictor, []
    firsts = stays.table.drop_duplicates("risk")
    for curves in predictor.curves:
        if curves.smooth.is_drift:
            continue
        smooth, grid = curves.smooth, np.linspace(*curves.range, _POINTS)
        for level in curves.levels:
            columns = stays.columns.loc[firsts.index.repeat(_POINTS)]
            risk = firsts["risk"].repeat(_POINTS)
            changes = {smooth.column: np.tile(grid, len(firsts))}
            if smooth.by and smooth.by in stays.columns and smooth.by not in ("state", "behaviour"):
                changes[smooth.by] = level
            profiles = stays.variables(columns.assign(**changes).reset_index(drop=True))
            table = with_exits(profiles.assign(**{RISK: risk.array}), stays.transitions)
            table = table[table[smooth.by] == level] if smooth.by else table
            draws = pd.DataFrame(predictor.encode(table, []) @ fitted.draws[: predictor.size])
            draws = draws.groupby(table[smooth.column].to_numpy()).mean()
            keys = {"smooth": f"s({smooth.column})", "level": level or "all", "value": grid}
            factors = np.exp(draws - draws.mean()).to_numpy().T
            parts.append(pd.DataFrame(keys | median_and_interval(factors)))
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()
