"""A comparison's model, held against the shares that were observed."""

import pandas as pd

from analysis.core.suitability import Check
from analysis.core.summaries import Suits
from analysis.core.wording import listed, where

_MOST_LISTED, _NONE, _HARDLY_ANY = 3, 1e-6, 0.005


def never_seen(estimates: pd.DataFrame) -> pd.DataFrame:
    """The missed estimates of groups that never showed a state which others did."""
    shown = estimates.groupby("state")["observed"].transform("max") > _HARDLY_ANY
    return estimates[estimates["misfit"] & (estimates["observed"] < _NONE) & shown]


def check_means(estimates: pd.DataFrame, contrasts: pd.DataFrame) -> Check:
    """A misfit touches the findings if a clear contrast rests on it, or it hides an absence."""
    missed = estimates[estimates["misfit"]]
    if missed.empty:
        return Check(
            "means", "yes", "The estimates agree with the means of the animals' own shares."
        )
    order = (missed["share"] - missed["observed"]).abs().sort_values(ascending=False).index
    examples = [
        f"{row['state']}{_of(row['group'])} ({row['share']:.1%} for an observed "
        f"{row['observed']:.1%})"
        for row in missed.loc[order[:_MOST_LISTED]].to_dict("records")
    ]
    suits: Suits = "partly"
    consequence = "No finding rests on those estimates."
    if len(contrasts) and (contrasts["clear"] & contrasts["misfit"]).any():
        suits, consequence = "no", "Findings that rest on those give the observed difference."
    elif len(never_seen(estimates)):
        suits, consequence = "no", "That may hide an effect, so the findings give what was seen."
    return Check(
        "means",
        suits,
        f"The model misses {len(missed)} of {len(estimates)} means of the animals' own shares: "
        f"{listed(examples)}. {consequence}",
    )


def _of(group: str) -> str:
    return "" if group == "all" else f" {where(group)}"
