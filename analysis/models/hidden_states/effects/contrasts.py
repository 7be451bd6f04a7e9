"""How switching, the long-run budget and the means differ between values of each covariate."""

import itertools
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
import scipy.special

from analysis.core.intervals import median_and_interval
from analysis.hmm.decoder import Decoded
from analysis.models.hidden_states.checking.notes import unsupported_states
from analysis.models.hidden_states.effects.comparisons import Compared, Comparison
from analysis.models.hidden_states.effects.means import compare_means
from analysis.models.hidden_states.effects.population import Population
from analysis.models.hidden_states.planning import Plan
from analysis.regression.study.search import survive_search

_DRAWS = 1000
_ESTIMATES = ["median", "lower", "upper", "p_greater"]
_COLUMNS = ["setting", "versus", "animals", "from", "to", "quantity", "measure", *_ESTIMATES]


def contrasts_table(decoded: Decoded, plan: Plan, means: Mapping[str, Plan]) -> pd.DataFrame:
    """For the population, in one search. A curve is tried at many values, and is one effect."""
    # All contrasts are of the same draws.
    decoded = replace(
        decoded, parameters=decoded.parameters[:: -(-len(decoded.parameters) // _DRAWS)]
    )
    parts = []
    if names := plan.judging.design.treatments:
        population = Population(decoded.setup.switching, decoded.parameters, _DRAWS)
        parts = [_compare_switching(population, name, decoded.states, plan) for name in names]
    for measure, own in means.items():
        parts += [compare_means(decoded, measure, it, own) for it in own.judging.design.treatments]
    table = pd.concat([part.rows for part in parts], ignore_index=True)
    draws = np.hstack([part.draws for part in parts])
    table["searched"] &= ~table[["from", "to"]].isin(unsupported_states(decoded)).any(axis=1)
    table["clear"] = survive_search(draws, table["searched"].to_numpy(bool))
    sizes = table["median"].mask(table["measure"] == "ratio", np.median(draws, axis=0))
    largest = table.assign(size=sizes.abs().round(9), animals="population").sort_values(
        ["clear", "size"], ascending=False, kind="stable"
    )
    table = largest.drop_duplicates(["effect", "from", "to", "quantity"]).sort_index()
    return table[[*_COLUMNS, "searched", "clear", "replicates"]].reset_index(drop=True)


def _compare_switching(
    population: Population, name: str, states: tuple[str, ...], plan: Plan
) -> Compared:
    comparison = Comparison.of(population.regression, name, plan)
    answers = population.at(name, comparison.values)
    # The matrix without its diagonal, and then the shares.
    answers = answers[..., ~np.eye(len(states) + 1, len(states), dtype=bool)]
    cells = [(*pair, "probability") for pair in itertools.permutations(states, 2)]
    cells += [(state, "any", "share") for state in states]
    differences = comparison.differences(answers)
    table = comparison.rows(cells).assign(
        measure="difference",
        **median_and_interval(differences),
        p_greater=(differences > 0).mean(axis=0),
    )
    if name in plan.judging.aliased:
        table[_ESTIMATES] = np.nan
    return Compared(table, comparison.differences(scipy.special.logit(answers)))
