"""Switching probabilities and the long-run budget, against each thing that drives them."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from analysis.core.intervals import mean_and_interval
from analysis.hmm.decoder import Decoded
from analysis.models.hidden_states.effects.population import Population
from analysis.regression.formulas import Variable
from analysis.regression.study.formulas import fixed_columns
from analysis.regression.variables import in_natural_order

LONG_RUN = "(long run)"
_POINTS, _MOST_LEVELS, _DRAWS = 25, 80, 400
_COLUMNS = ["variable", "level", "value", "from", "to", "probability", "lower", "upper"]


def switching_effects(decoded: Decoded, aliased: Collection[str]) -> pd.DataFrame:
    """`variable`, its `level` or `value`, `from`, `to` and `probability`.

    A state's share of a long run at that value has `LONG_RUN` as its `from`. A covariate's rows are
    for the population, and a grouping's for its own levels. An `aliased` column has none, since a
    flat line would read as no effect.
    """
    population = Population(decoded.setup.switching, decoded.parameters, _DRAWS)
    formula, rows = population.regression.formula, population.regression.rows
    states, covariates, parts = decoded.states, fixed_columns(formula), []
    for name in dict.fromkeys([*covariates, *formula.columns]):
        if name in aliased:
            continue
        numeric = rows[name].dtype.kind == "f"
        if not numeric:
            values = in_natural_order(rows[name].unique())[:_MOST_LEVELS]
        elif Variable(name, "factor") in formula.variables:
            values = list(np.unique(rows[name]))
        else:
            low, high = population.regression.quantiles(name, [0.005, 0.995])
            values = list(np.linspace(low, high, _POINTS))
        is_grouping = name in formula.group_columns and name not in covariates
        answers = population.of_groups(name, values) if is_grouping else population.at(name, values)
        keys = pd.MultiIndex.from_product(
            [values, [*states, LONG_RUN], states], names=["value", "from", "to"]
        ).to_frame(index=False)
        keys = keys.assign(level="") if numeric else keys.assign(level=keys["value"], value=np.nan)
        parts.append(keys.assign(variable=name, **mean_and_interval(answers, "probability")))
    return (
        pd.concat(parts, ignore_index=True)[_COLUMNS] if parts else pd.DataFrame(columns=_COLUMNS)
    )
