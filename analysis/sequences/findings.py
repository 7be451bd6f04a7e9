"""Sentences about shares of time."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from analysis.core.results import Contents
from analysis.core.wording import AS_OBSERVED, estimate, listed, percent
from tracks.ethograms.budgets import DENOMINATORS


def describe(contents: Contents) -> Iterator[str]:
    if contents.has("budget") and contents.table("budget")["state"].nunique() > 1:
        first, *others = (
            contents.table("budget").query("group == 'all'").nlargest(3, "share").to_dict("records")
        )
        whole = contents.summary.get("denominator")
        opening = f"Of {DENOMINATORS[whole]}, the most" if whole else "The most"
        sentence = f"{opening} time went to {first['state']}: {percent(first, 'share')}."
        rest = listed([f"{row['state']} ({row['share']:.0%})" for row in others])
        if rest:
            sentence += f" Then came {rest}."
        if "replicates" in first:
            sentence += f" The interval rests on {first['replicates']}."
        yield sentence


def describe_observations(contents: Contents) -> Iterator[str]:
    yield from describe(contents)
    if contents.has("raters"):
        raters = contents.table("raters")
        overlap = np.average(raters["overlap"], weights=raters["either_s"])
        yield f"When one of two raters scored a behaviour, both did for {overlap:.0%} of the time."


def effects(clear: pd.DataFrame) -> Iterator[str]:
    for row in clear.to_dict("records"):
        sides = [f"{row['variable']}={row[side]}" for side in ("level", "versus")]
        where = "" if row["within"] == "all" else f", where {row['within']}"
        size = f"{estimate(row, 'difference', factor=100)} percentage points"
        if row["misfit"] and pd.notna(row["observed"]):
            size = f"{100 * row['observed']:.2g} percentage points {AS_OBSERVED}"
        yield (
            f"The share of {row['state']} is {'higher' if row['difference'] > 0 else 'lower'} at "
            f"{sides[0]} than at {sides[1]}{where}: it differs by {size}, on {row['replicates']}."
        )
