"""How switching and the long-run budget differ between values of each covariate."""

import itertools
import math
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy.special

from analysis.core.arrays import Floats
from analysis.core.intervals import median_and_interval
from analysis.hmm.decoder import Decoded
from analysis.models.hidden_states.checking.notes import unsupported_states
from analysis.models.hidden_states.effects.population import Population
from analysis.models.hidden_states.planning import Plan
from analysis.regression.formulas import Variable
from analysis.regression.study.search import survive_search
from analysis.regression.variables import in_natural_order

_DRAWS = 1000
# A class with more levels has each compared with the first alone.
_MOST_PAIRED_LEVELS = 12
_CYCLE_SHARES, _CURVE_SHARES = (np.arange(8) + 0.5) / 8, (0.05, 0.25, 0.5, 0.75, 0.95)
_ESTIMATES = ["median", "lower", "upper", "p_greater"]
_COLUMNS = ["setting", "versus", "animals", "from", "to", "quantity", "measure", *_ESTIMATES]


class _Compared(NamedTuple):
    """`log_odds` has the draws of each row's contrast, on the scale where it is searched."""

    rows: pd.DataFrame
    log_odds: Floats


def switching_contrasts(decoded: Decoded, plan: Plan) -> pd.DataFrame:
    """For the population. A cycle or a curve is searched at many values, and is one effect."""
    population = Population(decoded.setup.switching, decoded.parameters, _DRAWS)
    parts = [
        _compare(population, name, decoded.states, plan) for name in plan.judging.design.treatments
    ]
    table = pd.concat([part.rows for part in parts], ignore_index=True)
    log_odds = np.hstack([part.log_odds for part in parts])
    table["searched"] &= ~table[["from", "to"]].isin(unsupported_states(decoded)).any(axis=1)
    table["clear"] = survive_search(log_odds, table["searched"].to_numpy(bool))
    largest = table.assign(size=table["median"].abs().round(9)).sort_values(
        ["clear", "size"], ascending=False, kind="stable"
    )
    table = largest.drop_duplicates(["effect", "from", "to"]).sort_index()
    return table[[*_COLUMNS, "searched", "clear", "replicates"]].reset_index(drop=True)


def _compare(population: Population, name: str, states: tuple[str, ...], plan: Plan) -> _Compared:
    is_number = plan.judging.design.treatments[name].is_number
    values = _numbers(population, name) if is_number else _levels(population, name)
    labels, pairs = list(values), list(itertools.combinations(range(len(values)), 2))
    if len(values) > _MOST_PAIRED_LEVELS:
        pairs = pairs[: len(values) - 1]
    answers = population.at(name, list(values.values()))
    # The matrix without its diagonal, and then the shares.
    answers = answers[..., ~np.eye(len(states) + 1, len(states), dtype=bool)]
    cells = [(*pair, "probability") for pair in itertools.permutations(states, 2)]
    cells += [(state, "any", "share") for state in states]

    rows = [
        (
            name if is_number else f"{name}={labels[own]} against {labels[other]}",
            f"{name}={labels[own]}",
            f"{name}={labels[other]}",
            *cell,
            plan.judging.may_name(name, labels[own], labels[other]),
            plan.judging.replicates(name, labels[own], labels[other]),
        )
        for other, own in pairs
        for cell in cells
    ]
    names = ["effect", "setting", "versus", "from", "to", "quantity", "searched", "replicates"]
    others, owns = np.array(pairs, int).reshape(-1, 2).T
    differences, log_odds = (
        (scale[:, owns] - scale[:, others]).reshape(len(answers), len(rows))
        for scale in (answers, scipy.special.logit(answers))
    )
    table = pd.DataFrame(rows, columns=names).astype({"searched": bool})
    table = table.assign(animals="population", measure="difference")
    table = table.assign(
        **median_and_interval(differences), p_greater=(differences > 0).mean(axis=0)
    )
    if name in plan.judging.aliased:
        table[_ESTIMATES] = np.nan
    return _Compared(table, log_odds)


def _levels(population: Population, name: str) -> dict[str, str | float]:
    column = population.regression.rows[name]
    if column.dtype.kind == "f":
        return {f"{value:.15g}": value for value in np.unique(column)}
    return {level: level for level in in_natural_order(column.unique())}


def _numbers(population: Population, name: str) -> dict[str, str | float]:
    """The quartiles or, where the effect may rise and fall, values across the range."""
    formula = population.regression.formula
    shares: Floats | tuple[float, ...] = (0.25, 0.75)
    if Variable(name, "sin") in formula.variables:
        shares = _CYCLE_SHARES
    elif any(smooth.column == name for smooth in formula.smooths) or any(
        Variable(name, power) in formula.variables for power in ("square", "cube")
    ):
        shares = _CURVE_SHARES
    values = np.unique(population.quantiles(name, shares))
    if len(values) == 1:  # As for rain, which is mostly zero.
        values = np.unique([*values, *population.regression.rows[name].agg(["min", "max"])])
    places = max(0, 1 - math.floor(math.log10(np.diff(values).min()))) if len(values) > 1 else 6
    return {f"{round(value, places):z.15g}": value for value in values}
