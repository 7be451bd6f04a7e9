"""A comparison's model, held against the shares that were observed."""

import pandas as pd

from analysis.core.suitability import Check
from analysis.core.summaries import Suits
from analysis.core.wording import listed

_MOST_LISTED = 3


def check_means(estimates: pd.DataFrame, contrasts: pd.DataFrame) -> Check:
    """A misfit touches the findings if a clear contrast rests on it."""
    missed = estimates[estimates["misfit"]]
    if missed.empty:
        return Check(
            "means", "yes", "The estimates agree with the means of the animals' own shares."
        )
    order = (missed["share"] - missed["observed"]).abs().sort_values(ascending=False).index
    examples = [
        f"{row['state']} at {row['group']} ({row['share']:.1%} for an observed "
        f"{row['observed']:.1%})"
        for row in missed.loc[order[:_MOST_LISTED]].to_dict("records")
    ]
    suits: Suits = "partly"
    consequence = "No finding rests on those estimates."
    if len(contrasts) and (contrasts["clear"] & contrasts["misfit"]).any():
        suits, consequence = "no", "Findings that rest on those give the observed difference."
    return Check(
        "means",
        suits,
        f"The model misses {len(missed)} of {len(estimates)} means of the animals' own shares: "
        f"{listed(examples)}. {consequence}",
    )
