"""Switching probabilities and the long-run budget, against each thing that drives them."""

import numpy as np
import pandas as pd

from analysis.intervals import mean_and_interval
from analysis.movement.hidden.decoder import Decoded
from analysis.movement.hidden.drivers import STEPS, Drivers
from analysis.variables import in_natural_order

LONG_RUN = "(long run)"
_POINTS, _MOST_LEVELS, _DRAWS = 25, 80, 200


def switching_effects(decoded: Decoded, drivers: Drivers) -> pd.DataFrame:
    """`variable`, its `level` or `value`, `from`, `to` and `probability`.

    A state's share of a long run at that value has `LONG_RUN` as its `from`. The other numbers are
    at their medians, the other factors at their commonest levels, and the animal is a typical one.
    """
    switching, states, rows = decoded.setup.switching, decoded.states, drivers.rows
    steps = rows.loc[rows.index.repeat(-(-rows[STEPS] * 20_000 // rows[STEPS].sum()))]
    usual = {
        name: it.quantile(0.5, interpolation="nearest") if it.dtype.kind == "f" else it.mode()[0]
        for name, it in steps.items()
    }
    draws, parts = decoded.draws[:: len(decoded.draws) // _DRAWS or 1], []
    for name in drivers.formula.columns:
        numeric = rows[name].dtype.kind == "f"
        values = (
            np.unique(rows[name])
            if numeric
            else in_natural_order(rows[name].unique())[:_MOST_LEVELS]
        )
        as_factor = any(
            it.column == name and it.function == "factor" for it in drivers.formula.variables
        )
        if numeric and not as_factor:
            low, high = steps[name].quantile([0.005, 0.995])
            values = np.linspace(low, high, _POINTS)
        grid = pd.DataFrame(usual | {name: values})
        grouped = name in drivers.formula.group_columns
        # No level is called nothing, so the other groupings add nothing.
        grid = grid.assign(
            **{it: "" for it in drivers.formula.group_columns if grouped and it != name}
        )
        design = drivers.encode(grid, typical=not grouped)
        matrices = np.array(
            [switching.average_transitions(draw.parameters, design) for draw in draws]
        )
        shares = np.linalg.solve(
            (np.eye(len(states)) - matrices + 1).swapaxes(-1, -2), np.ones(len(states))
        )
        keys = pd.MultiIndex.from_product(
            [values, [*states, LONG_RUN], states], names=["value", "from", "to"]
        ).to_frame(index=False)
        keys = keys.assign(level="") if numeric else keys.assign(level=keys["value"], value=np.nan)
        both = np.concatenate([matrices, shares[:, :, None]], axis=2)
        parts.append(keys.assign(variable=name, **mean_and_interval(both, "probability")))
    return pd.concat(parts, ignore_index=True)[
        ["variable", "level", "value", "from", "to", "probability", "lower", "upper"]
    ]
