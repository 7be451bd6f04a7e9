"""Answers in seconds and probabilities."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd
import scipy.sparse.csgraph

from analysis.core.arrays import Floats
from analysis.core.intervals import median_and_interval
from analysis.models.survival.answers.curves import ANY_EXIT, Outcomes
from analysis.models.survival.answers.observed import Key, observe
from analysis.models.survival.answers.prediction import Risk, Values
from analysis.models.survival.hazards.mixtures import Outcome

KEYS = ["from", "to", "quantity"]


def answers_of(risk: Risk, outcome: Outcome, competing: bool) -> dict[Key, Floats]:
    """Draws of the mean and median stay, each of shape (draws,), by (state, exit, quantity).

    With `competing` exits, also those over any exit, and each exit's probability.
    """
    draws, exits = {}, list(enumerate(risk.exits["to"]))
    for quantity, (overall, by_exit) in {
        "mean_s": outcome.mean_s(),
        "median_s": outcome.median_s(),
    }.items():
        if competing:
            draws[risk.state, ANY_EXIT, quantity] = overall
        draws |= {(risk.state, to, quantity): by_exit[:, at] for at, to in exits}
    if competing:
        draws |= {(risk.state, to, "probability"): outcome.incidence[:, at, -1] for at, to in exits}
    return draws


def answer_draws(outcomes: Outcomes, competing: bool) -> pd.DataFrame:
    """A row for each draw, and a column for each of the `KEYS`."""
    draws: dict[Key, Floats] = {}
    for risk, outcome in outcomes.items():
        draws |= answers_of(risk, outcome, competing)
    if competing:
        draws |= _implied_budget(draws)
    keys = pd.MultiIndex.from_tuples(draws, names=KEYS)
    return pd.DataFrame(np.transpose(list(draws.values())), columns=keys)


def _implied_budget(draws: Mapping[Key, Floats]) -> dict[Key, Floats]:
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


def answer_table(draws: pd.DataFrame, risks: Iterable[Risk], values: Values) -> pd.DataFrame:
    """`observed` is from the stays that really had these values."""
    seen: dict[Key, float] = {}
    for risk in risks:
        if len(places := risk.having(values)):
            seen |= observe(risk, places).answers(risk.state, risk.exits["to"])
    table = draws.columns.to_frame(index=False).assign(**median_and_interval(draws.to_numpy()))
    return table.assign(observed=[seen.get(key, np.nan) for key in draws.columns])
