"""Whether the replicates of a treatment's levels vary so unequally that each needs its own SD.

With one SD for all, a small group that varies more than a large one seems to differ from it.
"""

import numpy as np
import pandas as pd
import scipy.special

from analysis.core.arrays import Floats
from analysis.models.budget.units import Units
from analysis.regression.study.design import FEWEST_LEVELS, StudyDesign, Treatment

# A level is small if the others have this many times its replicates, on average.
_SMALL = 1.4
# The chances of seeing such spreads where they are equal. A small level needs only a hint.
_HINT, _EVIDENCE = 0.12, 0.01


def unequal_spreads(units: Units, design: StudyDesign) -> Treatment | None:
    """The first class whose levels are given to whole replicates, and which vary unequally."""
    # A state that most units lack has no spread to speak of.
    log_odds = pd.DataFrame(units.log_odds[:, np.median(units.shares, axis=0) > 0])
    if log_odds.empty:
        return None
    for treatment in design.treatments.values():
        name, unit, counts = treatment.name, treatment.unit, treatment.replicates.values()
        if treatment.is_number or len(counts) < 2 or min(counts) < FEWEST_LEVELS:
            continue
        if not unit or not set(unit) <= set(units.table):
            continue
        if design.partitions.fixes(unit, (name,)):
            keys = [units.table[it].to_numpy() for it in (name, *unit)]
            if _vary_unequally(log_odds.groupby(keys).mean()):
                return treatment
    return None


def _vary_unequally(log_odds: pd.DataFrame) -> bool:
    """By F tests of each level against the others. A row is a replicate, and a column a state."""
    by_level = log_odds.groupby(level=0)
    variances, freedom = by_level.var().to_numpy() + 1e-12, by_level.size().to_numpy()[:, None] - 1
    rest = freedom.sum() - freedom
    ratios: Floats = variances * rest / ((variances * freedom).sum(axis=0) - variances * freedom)
    above = scipy.special.fdtrc(freedom, rest, ratios)
    if 2 * np.minimum(above, 1 - above).min() * above.size < _EVIDENCE:
        return True
    is_small = rest / (len(freedom) - 1) >= _SMALL * freedom
    overall = scipy.special.fdtrc(freedom, rest, ratios.mean(axis=1, keepdims=True))
    return bool((is_small & (overall < _HINT)).any())
