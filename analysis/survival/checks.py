"""Kaplan-Meier and Aalen-Johansen estimates against what the model predicts for the same stays."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from analysis.intervals import median_and_interval
from analysis.survival.curves import ANY_EXIT
from analysis.survival.observed import aalen_johansen
from analysis.survival.prediction import Risk
from tracks.errors import quoted

_FEWEST_STAYS, _MOST_ANIMALS, _CELLS_FOR_AN_ANIMAL = 10, 200, 40
_POINTS_TO_A_QUARTILE = 4
# A misfit lies outside its interval, and is off by at least this share of the stays.
_MATTERS = 0.05


def predictive_checks(
    risks: Iterable[Risk], competing: bool, seed: int
) -> tuple[pd.DataFrame, list[dict[str, object]]]:
    """At each state's quartiles of duration, for all animals and for each.

    An interval holds 95% of the estimates from as many new stays, were none of them cut off.
    """
    rng, parts = np.random.default_rng([seed, 2]), []
    for risk in risks:
        exits = list(risk.exits["to"])
        quartiles = np.unique(risk.stays["duration_s"].quantile([0.25, 0.5, 0.75]).clip(1e-6))
        edges = np.r_[min(risk.floor_s or np.inf, quartiles[0] / 30), quartiles, 2 * quartiles[-1]]
        ticks = np.arange((len(edges) - 1) * _POINTS_TO_A_QUARTILE + 1) / _POINTS_TO_A_QUARTILE
        grid = np.exp(np.interp(ticks, range(len(edges)), np.log(edges)))
        at = slice(_POINTS_TO_A_QUARTILE, -1, _POINTS_TO_A_QUARTILE)
        targets = [ANY_EXIT, *exits] if competing else exits
        keys = pd.MultiIndex.from_product([targets, quartiles], names=["to", "time_s"]).to_frame(
            index=False
        )
        animals = list(risk.stays.groupby("animal"))[:_MOST_ANIMALS]
        groups = [("all", "all", risk.stays)] + [
            ("animal", *each) for each in animals if len(animals) > 1
        ]
        for group, level, own in groups:
            if len(own) < _FEWEST_STAYS:
                continue
            outcome = risk.expected(
                own.index, grid, _CELLS_FOR_AN_ANIMAL * (100 if group == "all" else 1)
            )
            chances = np.concatenate([outcome.survival[:, None], outcome.incidence], axis=1)
            chances = chances[:, : len(targets), at].clip(0, 1)
            columns = {
                "group": group,
                "level": level,
                "from": risk.state,
                **keys,
                "stays": len(own),
            }
            columns["observed"] = aalen_johansen(own, exits, quartiles)[: len(targets)].ravel()
            shares = rng.binomial(len(own), chances) / len(own)
            parts.append(pd.DataFrame(columns | median_and_interval(shares, "expected")))
    if not parts:
        return pd.DataFrame(), []
    table = pd.concat(parts, ignore_index=True)
    outside = ~table["observed"].between(table["lower"] - 1e-9, table["upper"] + 1e-9)
    table["misfit"] = outside & ((table["observed"] - table["expected"]).abs() >= _MATTERS)
    return table, _findings(table)


def _findings(table: pd.DataFrame) -> list[dict[str, object]]:
    overall, by_animal = (table[table["group"] == group] for group in ("all", "animal"))
    rates = overall.groupby("from")["misfit"].mean()
    states = rates.index[rates > 0.1]
    sentence = (
        f"The model misses the data for {quoted(states)}."
        if len(states)
        else "No misfit was found."
    )
    sentence += (
        " A misfit means that stays do not follow this family, so that its curves and means are "
        "rough. Rank the other families, or give each transition its own shape."
    )
    findings = [{"check": "durations", "misfit": bool(len(states)), "sentence": sentence}]
    if len(by_animal):
        share = by_animal["misfit"].mean()
        sentence = (
            f"{share:.0%} of the animals' own estimates miss their intervals, where up to 5% is "
            "expected. Many more mean that animals differ in ways that the formula denies, such as "
            "in their choices, so that intervals are too narrow."
        )
        findings.append({"check": "animals", "misfit": bool(share > 0.1), "sentence": sentence})
    return findings
