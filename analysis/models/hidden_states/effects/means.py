"""How the states' means differ between values of each covariate in their formula."""

import numpy as np
import pandas as pd

from analysis.core.intervals import median_and_interval
from analysis.hmm.decoder import Decoded
from analysis.models.hidden_states.effects.comparisons import Compared, Comparison
from analysis.models.hidden_states.planning import Plan
from analysis.models.hidden_states.tables import MEAN_OF
from analysis.models.movement.preset import Movement


def compare_means(decoded: Decoded, measure: str, name: str, plan: Plan) -> Compared:
    """As a ratio for a positive measure, and otherwise as a difference, with all else as it was."""
    preset, switching = decoded.setup.preset, decoded.setup.switching
    assert isinstance(preset, Movement)
    amount = next(it for it in preset.amounts if it.name == measure)
    assert amount.means
    regression = amount.means.regression
    comparison = Comparison.of(regression, name, plan)
    designs = [
        regression.weights @ regression.encode(regression.rows.assign(**{name: it}), typical=True)
        for it in comparison.values
    ]
    effects = np.array(
        [preset.effects(amount, switching.table(draw)) for draw in decoded.parameters]
    )
    shifts = comparison.differences(np.array(designs) @ amount.means.basis @ effects)
    sizes = np.exp(shifts) if amount.is_positive else amount.scale * shifts
    table = comparison.rows([(state, "any", MEAN_OF + measure) for state in decoded.states])
    estimates = pd.DataFrame({**median_and_interval(sizes), "p_greater": (shifts > 0).mean(axis=0)})
    if name in plan.judging.aliased:
        estimates[:] = np.nan
    table = table.join(estimates).assign(measure="ratio" if amount.is_positive else "difference")
    return Compared(table, shifts)
