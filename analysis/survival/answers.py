"""Answers in seconds and probabilities, and their contrasts between settings."""

import itertools
from collections.abc import Mapping

import numpy as np
import pandas as pd
import scipy.sparse.csgraph

from analysis.arrays import Floats
from analysis.intervals import median_and_interval
from analysis.survival.curves import ANY_EXIT, Outcomes
from analysis.survival.observed import observed_answers
from analysis.survival.settings import Setting

KEYS = ["from", "to", "quantity"]
_ALL_PAIRS_UP_TO = 5


def answer_draws(outcomes: Outcomes, competing: bool) -> pd.DataFrame:
    """A row for each draw, and a column for each of the `KEYS`."""
    draws: dict[tuple[str, str, str], Floats] = {}
    for risk, outcome in outcomes.items():
        for quantity, (overall, by_exit) in {
            "mean_s": outcome.mean_s(),
            "median_s": outcome.median_s(),
        }.items():
            if competing:
                draws[risk.state, ANY_EXIT, quantity] = overall
            draws |= {
                (risk.state, to, quantity): by_exit[:, at] for at, to in enumerate(risk.exits["to"])
            }
        for at, to in enumerate(risk.exits["to"] if competing else []):
            draws[risk.state, to, "probability"] = outcome.incidence[:, at, -1]
    if competing:
        draws |= _implied_budget(draws)
    return pd.DataFrame(draws).rename_axis(columns=KEYS)


def _implied_budget(
    draws: Mapping[tuple[str, str, str], Floats],
) -> dict[tuple[str, str, str], Floats]:
    """In the long run, a state's share is as its share of the stays times their mean.

    There is no long run if some state is never returned to.
    """
    states = sorted({state for key in draws if key[2] == "probability" for state in key[:2]})
    none = 0 * next(iter(draws.values()))
    chances = np.array([[draws.get((a, b, "probability"), none) for b in states] for a in states]).T
    if scipy.sparse.csgraph.connected_components(chances[0] > 0, connection="strong")[0] > 1:
        return {}
    visits = np.linalg.solve(np.eye(len(states)) - chances + 1, np.ones(len(states)))
    seconds = visits * np.array([draws[state, ANY_EXIT, "mean_s"] for state in states]).T
    shares = seconds / seconds.sum(axis=1, keepdims=True)
    return {(state, ANY_EXIT, "share"): shares[:, at] for at, state in enumerate(states)}


def answer_table(draws: pd.DataFrame, outcomes: Outcomes, setting: Setting) -> pd.DataFrame:
    """`observed` is from the stays that really had this setting."""
    seen: dict[tuple[str, str, str], float] = {}
    for risk in outcomes:
        seen |= observed_answers(risk.state, risk.stays[risk.having(setting.values)])
    table = draws.columns.to_frame(index=False).assign(**median_and_interval(draws.to_numpy()))
    return table.assign(observed=[seen.get(key, np.nan) for key in draws.columns])


def contrast_table(
    draws: Mapping[tuple[str, str], pd.DataFrame], settings: list[Setting]
) -> pd.DataFrame:
    """Ratios of times, and differences of the rest. `draws` is by setting and animals."""
    parts = []
    for _, own in itertools.groupby(settings, key=lambda setting: setting.variable):
        names = [setting.name for setting in own]
        pairs = list(itertools.combinations(names, 2))
        for (base, other), animals in itertools.product(
            pairs if len(names) <= _ALL_PAIRS_UP_TO else pairs[: len(names) - 1],
            dict.fromkeys(key[1] for key in draws),
        ):
            if (base, animals) not in draws or (other, animals) not in draws:
                continue
            new, old = draws[other, animals].align(draws[base, animals], "inner", axis=1)
            if new.empty:
                continue
            table = new.columns.to_frame(index=False)
            ratio = table["quantity"].str.endswith("_s").to_numpy()
            changes = np.where(ratio, new / old, new - old)
            keys = {"setting": other, "versus": base, "animals": animals}
            parts.append(
                pd.DataFrame(keys, table.index)
                .join(table)
                .assign(
                    measure=np.where(ratio, "ratio", "difference"),
                    **median_and_interval(changes),
                    p_greater=(new > old).mean().to_numpy(),
                )
            )
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()
